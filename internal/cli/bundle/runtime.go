package bundle

import (
	"bytes"
	_ "embed"
	"fmt"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
)

//go:embed start.sh
var starter string

const starterEntry = "runtime/start.sh"

// A Runtime is an executable of this program, for any platform.
type Runtime struct {
	Path              string
	system, processor string // as Go names them
	content           []byte
}

// Platform is as in "linux/amd64".
func (r Runtime) Platform() string { return r.system + "/" + r.processor }

// Size is in bytes.
func (r Runtime) Size() int { return len(r.content) }

func (r Runtime) entry() string {
	entry := "runtime/" + r.system + "-" + r.processor + "/mcpscript"
	if r.system == "windows" {
		entry += ".exe"
	}
	return entry
}

// ReadRuntimes returns the runtimes in the order of their platforms.
func ReadRuntimes(paths []string) (runtimes []Runtime, omitted []Omission, err error) {
	for _, path := range paths {
		r, err := readRuntime(path)
		if err != nil {
			return nil, nil, err
		}
		if i := indexOf(runtimes, r.Platform()); i >= 0 {
			return nil, nil, fmt.Errorf("%s and %s are both for %s\ngive one --runtime for each platform", runtimes[i].Path, path, r.Platform())
		}
		runtimes = append(runtimes, r)
	}
	if i := indexOf(runtimes, "windows/arm64"); i >= 0 && indexOf(runtimes, "windows/amd64") >= 0 {
		omitted = []Omission{{runtimes[i].Path, "a bundle has one runtime for Windows, which on arm64 runs the one for amd64"}}
		runtimes = slices.Delete(runtimes, i, i+1)
	}
	slices.SortFunc(runtimes, func(a, b Runtime) int { return strings.Compare(a.Platform(), b.Platform()) })
	return runtimes, omitted, nil
}

func indexOf(runtimes []Runtime, platform string) int {
	return slices.IndexFunc(runtimes, func(r Runtime) bool { return r.Platform() == platform })
}

// readRuntime goes by the build's description, which Go puts in an executable as
// text. debug/buildinfo would link in a reader for every executable format.
func readRuntime(path string) (Runtime, error) {
	content, err := readFile(path, limits.BundleBytes)
	if err != nil {
		return Runtime{}, err
	}
	own, ok := debug.ReadBuildInfo()
	if !ok {
		return Runtime{}, fmt.Errorf("%s cannot be checked, since this program was not built as a Go module", path)
	}
	_, description, same := bytes.Cut(content, []byte("path\t"+own.Path+"\n"))
	if !same {
		return Runtime{}, fmt.Errorf("%s is not an executable of %s\nif it is a release's archive, unpack it and give the executable", path, own.Path)
	}
	if !bytes.Contains(content, []byte(ServeCommand)) {
		return Runtime{}, fmt.Errorf("%s is of a version that cannot serve a bundle\ngive one of the same version as this", path)
	}
	setting := func(name string) string {
		_, rest, _ := bytes.Cut(description, []byte("build\t"+name+"="))
		value, _, _ := bytes.Cut(rest, []byte("\n"))
		return string(value)
	}
	r := Runtime{Path: path, system: setting("GOOS"), processor: setting("GOARCH"), content: content}
	if !slices.Contains([]string{"darwin", "linux", "windows"}, r.system) || r.processor != "amd64" && r.processor != "arm64" {
		return Runtime{}, fmt.Errorf("%s is for %.40s\na bundle is for Linux, macOS or Windows, on amd64 or arm64", path, r.Platform())
	}
	return r, nil
}
