package limits

import "time"

// OpenAPIBytes is the size of an OpenAPI document. Past it the script does not load.
const OpenAPIBytes = 64 << 20

// OpenAPIFetchWait is how long init waits for an OpenAPI document on the web. Past it nothing is written.
const OpenAPIFetchWait = time.Minute

// OpenAPIFiles is how many other files an OpenAPI document may refer to. Past it
// the operations that need more are skipped.
const OpenAPIFiles = 2000

// OpenAPIDepth is how many of an OpenAPI document's $refs and schemas may lead to
// one another. Past it a schema allows anything.
const OpenAPIDepth = 64

// OpenAPISchemaDepth is how many levels of properties and items an operation's
// arguments show. Deeper ones allow anything.
const OpenAPISchemaDepth = 6

// OpenAPISchemaBytes is the size of an operation's input schema. Past it fewer
// levels are shown, down to the arguments themselves.
const OpenAPISchemaBytes = 16 << 10

// OpenAPISchemas is how many schemas an operation's arguments may be made of.
// Past it fewer levels are shown, and at last the operation is skipped.
const OpenAPISchemas = 5000

// OpenAPIOptions is how many options of an enum an operation shows. With more,
// it shows none and allows any.
const OpenAPIOptions = 300

// OpenAPIToolTextBytes is the size of an operation's description. The rest is cut.
const OpenAPIToolTextBytes = 1 << 10

// OpenAPIArgumentTextBytes is the size of the description of an operation's
// argument. The rest is cut.
const OpenAPIArgumentTextBytes = 512

// OpenAPIReplyBytes is how much of an API's text a tool of mcp.openapi returns.
// The rest is cut, with a note.
const OpenAPIReplyBytes = 64 << 10

// OpenAPIBinaryBytes is the size of an image or other binary reply that a tool of
// mcp.openapi returns. Of a larger one it gives only the type and the size.
const OpenAPIBinaryBytes = 4 << 20

// MountWait is how long loading waits for the servers that it mounts, or half of
// --timeout if that is less. Past it the scripts are served without them, and their
// tools come when they do.
const MountWait = 10 * time.Second

// UpstreamStartWait is how long a server of mcp.connect has to start and list what
// it has. Past it the server is ended, and the calls that wait for it fail.
const UpstreamStartWait = 2 * time.Minute

// UpstreamRetryWait is the longest pause between attempts to reach a mounted server
// that has never answered, or to hear of its changes again. The first pause is a second.
const UpstreamRetryWait = time.Minute

// UpstreamDepth is how many servers may start one another in a chain. Past it
// mcp.connect fails.
const UpstreamDepth = 4

// UpstreamSubscriptions is how many of a mounted server's resources are watched
// for changes. Clients hear nothing of the others.
const UpstreamSubscriptions = 100

// SearchResults is how many tools search_tools returns. The rest are left out.
const SearchResults = 5

// SearchWords is how many words of a query search_tools reads. The rest are ignored.
const SearchWords = 64

// LargeListTokens is about how many tokens the list of tools may cost a model.
// Past it check suggests search or a filter.
const LargeListTokens = 10_000
