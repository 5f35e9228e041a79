//go:build !unix

package stdio

// watchStdout does nothing here: a closed output shows at the next write.
func watchStdout(func()) {}
