package suggest

import (
	"slices"
	"strings"
)

// habits has a line for each of our names, followed by what other libraries and programs call it.
const habits = `encode dumps dump stringify b64encode
decode loads load parse safe_load b64decode
now time
format strftime
parse strptime
status status_code
code returncode
bytes content
exec execute
open connect
query params
body data
separator delimiter sep
zone tz timezone
warning warn
read read_text read_file readfile
write write_text write_file writefile
list listdir readdir
remove delete unlink
move rename
mkdir makedirs
serve run start
install add`

// usual returns the known name for what is called name elsewhere, or "".
func usual(name string, known []string) string {
	for line := range strings.Lines(habits) {
		if names := strings.Fields(line); slices.Contains(names[1:], name) && slices.Contains(known, names[0]) {
			return names[0]
		}
	}
	return ""
}
