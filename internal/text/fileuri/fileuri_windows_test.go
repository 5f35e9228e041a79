package fileuri

import "testing"

func TestDrivesAndShares(t *testing.T) {
	for uri, want := range map[string]string{
		"file:///C:/my%20work":           `C:\my work`,
		"file:///c%3A/work":              `c:\work`,
		"file://C:/work":                 `C:\work`,
		"file://c%3a/work":               `c:\work`,
		`file://C:\work\C#`:              `C:\work\C#`,
		"file://localhost/C:/work":       `C:\work`,
		"file://wsl.localhost/Debian/me": `\\wsl.localhost\Debian\me`,
		"file:////nas/share/a":           `\\nas\share\a`,
		From(`\\nas\share\a b`):          `\\nas\share\a b`,
	} {
		if got := Path(uri); got != want {
			t.Errorf("%s: got %q, want %q", uri, got, want)
		}
	}
}
