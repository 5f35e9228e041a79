package limits

import "time"

// DevHistoryCalls is how many calls the history of dev keeps. The oldest go first.
const DevHistoryCalls = 200

// DevHistoryBytes is how much the history of dev keeps. The oldest calls go first.
const DevHistoryBytes = 64 << 20

// DevRunningCalls is how many calls the page of dev may run at once. Another is refused.
const DevRunningCalls = 32

// DevLines is how many printed lines, and how many messages, dev keeps of one
// call. The page says how many earlier ones it left out.
const DevLines = 1000

// DevLineBytes is how much of one printed line or message the page of dev shows.
const DevLineBytes = 32 << 10

// DevHeaderWait is how long dev waits for the headers of a request.
const DevHeaderWait = 30 * time.Second

// ReplValueBytes is how much of a value repl shows. Printing it shows the rest.
const ReplValueBytes = 64 << 10

// CompletionWait is how long a script may take to load when a shell completes the
// names of its tools. Past it nothing is offered.
const CompletionWait = 5 * time.Second
