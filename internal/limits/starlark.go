package limits

const (
	// StarlarkCallDepth is how deeply Starlark functions may call each other.
	// Past it the call ends with a recursion error that catch cannot swallow.
	StarlarkCallDepth = 10_000

	// StarlarkFormatWidth is the largest width or precision that Starlark's
	// format accepts. A larger one is an error.
	StarlarkFormatWidth = 10_000
)
