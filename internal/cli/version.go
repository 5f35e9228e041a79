package cli

import (
	"cmp"
	"runtime/debug"
)

// A release build sets these with -ldflags -X.
var releaseVersion, releaseCommit string

// version returns the version, with the commit when it is known.
func version() string {
	name, commit := releaseVersion, releaseCommit
	if info, ok := debug.ReadBuildInfo(); ok {
		name = cmp.Or(name, info.Main.Version)
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				commit = cmp.Or(commit, setting.Value)
			}
		}
	}
	if name = cmp.Or(name, "(devel)"); commit == "" {
		return name
	}
	return name + " (commit " + commit[:min(len(commit), 12)] + ")"
}
