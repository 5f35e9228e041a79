package limits

// DecodeBytes is the longest text that `json.decode` and `csv.decode` read. A
// longer one is an error.
const DecodeBytes = 128 << 20

// DocumentBytes is the longest YAML, TOML or HTML text that is read: these are
// held as a tree, many times their size. A longer one is an error.
const DocumentBytes = 8 << 20

// BuiltTextBytes is the longest text that an encoder, `re.sub` or a function of
// `strings` builds. A longer one is an error.
const BuiltTextBytes = 64 << 20

// TimeFormatBytes is the longest `fmt` of `time.format`. A longer one is an error.
const TimeFormatBytes = 4 << 10
