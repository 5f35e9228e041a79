package limits

import "time"

// NestingDepth is how deeply lists and objects may nest, in a message or in a
// script's value. A deeper one is an error.
const NestingDepth = 512

// IntegerDigits is the longest integer in JSON. A longer one is an error,
// because reading it takes quadratic time.
const IntegerDigits = 4300

// ScriptBytes is the largest script or library file. A larger one does not load.
const ScriptBytes = 8 << 20

// ParallelWidth is how many items `parallel` runs at once unless its `limit=`
// says otherwise. The rest wait their turn.
const ParallelWidth = 32

// ParallelMaxWidth is the largest `limit=` of `parallel`. A larger one is an error.
const ParallelMaxWidth = 1024

// ParallelDepth is how deeply calls of `parallel` may nest. A deeper one fails
// the call as runaway recursion.
const ParallelDepth = 16

// PrintLineBytes is the longest unfinished line that a script's output holds
// back. A longer one is written in pieces.
const PrintLineBytes = 64 << 10

// CompletionValues is the most values in one completion, as the protocol
// requires. The answer says that there are more.
const CompletionValues = 100

// ToolTimeout is the longest `timeout=` of a tool. A longer one does not load.
const ToolTimeout = 30 * 24 * time.Hour

// LeastMemoryBytes is the lowest --max-memory, since an idle worker needs about
// half of it. A lower one is refused.
const LeastMemoryBytes = 32 << 20

// GarbageBytes is how much garbage a worker lets pile up on a small heap, or an
// eighth of the memory limit if that is less. The server allows half as much. Past
// it Go collects, and gives the memory back once the process is quiet.
const GarbageBytes = 32 << 20
