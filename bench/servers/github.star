mcp.allow(net = ["api.github.com"], read = [mcp.args[0]])
mcp.openapi(mcp.args[0])
