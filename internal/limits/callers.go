package limits

import "time"

const (
	// CallerShares is the number of equal shares into which the server's limits on requests,
	// streams, bodies and parked calls are divided. An identified caller may use one share.
	// Past it their request gets 429, or their oldest parked call ends.
	CallerShares = 4

	// CallerSessions is the number of idle sessions of one identified caller. Past
	// it their oldest one ends.
	CallerSessions = 256

	// CallerFileBytes is the size of a file of tokens, a certificate or a key, and
	// of a provider's metadata or keys. A larger one is refused.
	CallerFileBytes = 1 << 20

	// CallerFileAge is the longest time between a change to the file of tokens or to
	// a certificate, and its taking effect.
	CallerFileAge = 100 * time.Millisecond

	// CallerFileSave is how long requests wait for one of those files while it is
	// empty, missing or still changing. Past it the file counts as it is.
	CallerFileSave = 500 * time.Millisecond

	// ProviderWait is the time that an OAuth provider has to send its metadata and
	// keys. Past it, tokens that need them get 503.
	ProviderWait = 5 * time.Second

	// ProviderKeysAge is the age at which a provider's keys are fetched again. They
	// stay in use while the provider is down.
	ProviderKeysAge = 5 * time.Minute

	// ProviderPause is the time between fetches of a provider's keys for tokens that
	// those in use do not prove, after a burst of 5. Such a token waits for the next.
	ProviderPause = 2 * time.Second

	// ProviderClockSkew is how far a provider's clock may be ahead of ours. A token
	// gets no extra time once it has expired.
	ProviderClockSkew = time.Minute

	// CheckedTokens is the number of OAuth tokens that are remembered as checked.
	// Past it some are forgotten, and checked again when they next come.
	CheckedTokens = 4096
)
