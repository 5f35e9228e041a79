//go:build unix

package time

import "os"

// systemZones returns what the system calls the machine's zone, or the path of its file.
func systemZones() []string {
	link, _ := os.Readlink("/etc/localtime")
	debian, _ := os.ReadFile("/etc/timezone")
	return []string{os.Getenv("TZ"), link, string(debian)}
}
