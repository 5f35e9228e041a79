package grant

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/sys/samepath"
)

// Streams identifies the files that this process's stdin and stdout are redirected to.
func Streams() (ids []string) {
	for _, stream := range []*os.File{os.Stdin, os.Stdout} {
		if info, err := stream.Stat(); err == nil && info.Mode().IsRegular() {
			ids = append(ids, openFileID(stream, info))
		}
	}
	return ids
}

var serverStreams []string

// GuardStreams keeps scripts from opening the server's Streams under any name.
// A worker calls it before it loads them.
func GuardStreams(ids []string) { serverStreams = ids }

// checkSystem refuses the files that are a way into a process, and names that Windows would misread.
func checkSystem(name string, e entry, access Access) error {
	if len(serverStreams) > 0 && e.isRegular() && slices.Contains(serverStreams, fileID(e)) {
		return never(name, "is the server's stdin or stdout")
	}
	if onWindows && access == Write && hasLooseEnd(e.path) {
		return &Refusal{shown(name) + " has a name that ends in a dot or a space, which programs on Windows cannot open\ndrop that character"}
	}
	if samepath.SpeltInside(e.path, "/dev/fd") && e.info != nil && e.info.Mode()&fs.ModeSymlink == 0 {
		return never(name, errDescriptor.Error())
	}
	if e.isRegular() && e.mayBeProcfs() && onProcfs(e.path) && (access == Write || !isHarmlessProcFile(e.path)) {
		return never(name, "gives access to the memory, variables or settings of running programs")
	}
	return nil
}

// hasLooseEnd reports whether a name in path, past the host of a share, ends in a dot or a space.
func hasLooseEnd(path string) bool {
	names := path[len(filepath.VolumeName(path)):] + separator
	return strings.Contains(names, "."+separator) || strings.Contains(names, " "+separator)
}

// mayBeProcfs saves most files a system call: in /proc only the kernel's cores have a size.
func (e entry) mayBeProcfs() bool { return e.info.Size() == 0 || strings.HasSuffix(e.path, "core") }

// isHarmlessProcFile accepts what describes the machine, and a process's statistics.
func isHarmlessProcFile(path string) bool {
	name, dir := filepath.Base(path), filepath.Dir(path)
	isProcess := func(element string) bool { return element != "" && strings.Trim(element, "0123456789") == "" }
	if !slices.ContainsFunc(strings.Split(dir, separator), isProcess) {
		return !slices.Contains([]string{"kcore", "kmsg", "vmcore"}, name)
	}
	return filepath.Base(dir) == "net" || slices.Contains([]string{"stat", "statm", "status", "comm", "mounts", "limits"}, name)
}

// checkOpenable refuses pipes, sockets and devices. Opening one can wait for
// ever, or reach a terminal or another program's input.
func checkOpenable(name string, info fs.FileInfo) error {
	if info != nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeSocket|fs.ModeDevice|fs.ModeCharDevice) != 0 {
		return never(name, "is a pipe, socket or device, not a file")
	}
	return nil
}
