package backend

// A Use is what one of our own commands loads scripts for. It is set through
// functions, so that it is no part of the Config that Go programs see.
type Use uint8

// The uses.
const (
	ForHosts Use = iota
	// ForCall has a person who sees each failure, so stderr gets only its traceback.
	ForCall
	// ForDev is ForCall, with warnings of what Strict would fail the load for.
	ForDev
	// ForRepl serves Evaluate and CompleteName, in the globals of the one script.
	ForRepl
	// ForCompletion carries on past a builtin that fails while loading. Nothing may be run then.
	ForCompletion
)

// UseOf returns what c loads scripts for.
func UseOf(c *Config) Use { return c.use }

// SetUse says what c loads scripts for.
func SetUse(c *Config, use Use) { c.use = use }
