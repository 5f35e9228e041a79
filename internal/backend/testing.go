package backend

// A test reaches its runner as a tool reaches its client: by a Question. These
// are the methods. Each one's params are the arguments of the builtin that asks.
const (
	TestDir          = "test/dir"
	TestServe        = "test/serve"
	TestRequest      = "test/request"
	TestSkip         = "test/skip"
	TestOnQuestion   = "test/on_question"
	TestOnHTTP       = "test/on_http"
	TestHTTPRequests = "test/http_requests"
	TestCaller       = "test/caller"
)

// TestCallerKey is the key in "_meta" by which a test tells its server who calls.
const TestCallerKey = "mcpscript/testCaller"

// TestProxyVariable names the variable that sends all of a server's HTTP to a
// test's canned replies. Unlike HTTP_PROXY, it covers loopback too.
const TestProxyVariable = "MCPSCRIPT_TEST_PROXY"

// TestDirVariable names the variable that tells a server the test's temporary
// folder. A ported server grants that folder to the script that it forwards to.
const TestDirVariable = "MCPSCRIPT_TEST_DIR"

// TestUpstreamsVariable names the variable that has a test's stand-ins for other
// servers: a JSON object from a part of a command or URL to the command to run instead.
const TestUpstreamsVariable = "MCPSCRIPT_TEST_UPSTREAMS"
