def same(got, want):
    if repr(got) != repr(want):
        fail("got %r\nwant %r" % (got, want))

def fails(part: str, fn, *args):
    result, error = catch(fn, *args)
    if part not in (error or ""):
        fail("got %r and the error %r\nwant an error with %r" % (result, error, part))

def offer(*checks):
    mcp.allow(net=["127.0.0.1"])
    for check in checks:
        mcp.tool(check)
