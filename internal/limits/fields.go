package limits

import "time"

// What a script declares for clients.
const (
	// IconBytes is the size of one declaration's icons, with files in base64.
	IconBytes = 256 << 10
	// CacheLife is the longest ttl.
	CacheLife = 365 * 24 * time.Hour
	// ListedResources is how many resources the list function of a template may return.
	ListedResources = 10_000
)
