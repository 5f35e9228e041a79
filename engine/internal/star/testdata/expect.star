def eq(got, want):
    if got != want or type(got) != type(want):
        fail("got %r, want %r" % (got, want))

def fails(fn, want):
    _, err = catch(fn)
    if err == None or want not in err:
        fail("got the error %r, want one with %r" % (err, want))
