//go:build unix

package console

import "os"

// EnableEscapes has nothing to do: terminals here always act on them.
func EnableEscapes(*os.File) {}
