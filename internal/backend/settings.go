package backend

import "time"

// A Setting is a variable that a script asks for with mcp.setting. It never
// holds the value.
type Setting struct {
	Name, Description string
	Default           string // "" for a secret, whatever the script says
	Required          bool   // it has no default
	Secret, Folder    bool
	Set               bool // the variable had a value when the script loaded
	HasSecretDefault  bool `json:",omitempty"` // so the script's text holds a secret
}

// LackingSuffix ends the warning of a setting that has no value.
const LackingSuffix = ", so every call fails"

// A Timer is work that the server asks for by itself, with RunTimer. Each
// request's Arguments are the Result of the last one that succeeded, so that a
// little state outlasts the worker.
type Timer struct {
	Name  string
	Every time.Duration // 0 means once for each worker, when it has taken over
}

// TestSettingsVariable names the variable that lists, with commas, the settings
// which a test has given. Where it is set, no other setting has a value.
const TestSettingsVariable = "MCPSCRIPT_TEST_SETTINGS"
