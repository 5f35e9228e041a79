package limits

// StarlarkNesting is how deeply brackets and blocks may nest in a Starlark
// source. Deeper is a syntax error.
const StarlarkNesting = 1000

// StarlarkTypeParts is how many parts the type of a Starlark tool's parameters
// may have, with each record and alias written out. More stop the script from loading.
const StarlarkTypeParts = 10_000
