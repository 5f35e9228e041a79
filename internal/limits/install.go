package limits

import "time"

const (
	// HostConfigBytes is the largest host config that install and uninstall
	// edit. A larger one is left untouched.
	HostConfigBytes = 64 << 20

	// HostConfigWait is how long install and uninstall wait for another
	// program that is changing the same config. Past it they fail and leave
	// the config untouched.
	HostConfigWait = 10 * time.Second
)
