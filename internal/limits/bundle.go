package limits

// BundleBytes is the size of the data files that a bundle includes, together, and
// of each runtime. Past it nothing is written.
const BundleBytes = 512 << 20

// BundleFiles is how many data files a bundle includes. Past it nothing is written.
const BundleFiles = 10_000
