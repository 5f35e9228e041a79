package limits

import "time"

const (
	// HTTPRetries is the most that retries= may be. More is an error.
	HTTPRetries = 10

	// HTTPRetryWait is the longest that http waits before a retry. When Retry-After
	// asks for more, the script gets that response.
	HTTPRetryWait = 30 * time.Second

	// HTTPEventBytes is the longest line or event that on_line= and on_event= take
	// from a stream. A longer one is an error.
	HTTPEventBytes = 8 << 20

	// HTTPWindowBytes is the most memory that a zstd response may ask its reader
	// for. More is an error.
	HTTPWindowBytes = 32 << 20

	// HTTPCodings is how many times over a response may be compressed. More is an
	// error.
	HTTPCodings = 3

	// HTTPPages is how many pages `client.pages` fetches. More is an error.
	HTTPPages = 1000

	// HTTPPagesBytes is the size of all the bodies that `client.pages` returns. More is an
	// error.
	HTTPPagesBytes = 64 << 20

	// OAuthWait is how long http.oauth waits for a token. Past it the requests that
	// need the token are errors, and the next one asks again.
	OAuthWait = 30 * time.Second

	// OAuthMargin is how long before its end a token is renewed, or half of its life
	// if that is less.
	OAuthMargin = 30 * time.Second

	// KeyBytes is the largest certificate file, key or JSON Web Token that http and
	// jwt read. A larger one is an error.
	KeyBytes = 1 << 20

	// JWTLeeway is how far clocks may differ when jwt.verify checks a token's times.
	JWTLeeway = 30 * time.Second
)
