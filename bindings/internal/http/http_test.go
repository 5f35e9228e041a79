package http

import (
	"compress/flate"
	"compress/gzip"
	"compress/zlib"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/zstd"

	"github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/backend"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/grant"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

var option = moduletest.Option

func script(t *testing.T, hosts ...string) moduletest.Script {
	return moduletest.NewScript(t, Module(), backend.Grants{Net: hosts})
}

func serve(t *testing.T, handler http.HandlerFunc) (address, base string) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.Listener.Addr().String(), server.URL
}

// echo describes the request, or redirects when the query has a "to".
func echo(w http.ResponseWriter, r *http.Request) {
	if to := r.URL.Query().Get("to"); to != "" {
		status, _ := strconv.Atoi(strings.TrimPrefix(r.URL.Path, "/"))
		w.Header().Set("Location", to)
		w.WriteHeader(status)
		return
	}
	body, _ := io.ReadAll(r.Body)
	_, _ = fmt.Fprint(w, strings.Join(strings.Fields(strings.Join([]string{
		r.Method, r.RequestURI, r.Header.Get("Content-Type"), r.Header.Get("Authorization"), r.Header.Get("X-Key"), r.Referer(), string(body),
	}, " ")), " "))
}

func dict(text string) value.Value { return value.JSON(text) }

func TestRequests(t *testing.T) {
	address, base := serve(t, echo)
	s := script(t, address)
	s.Call("get", base+"/a b?q=é x#part", option("query", dict(`{"z":"a&b=c","n":[1,2.5],"none":null,"t":true}`))).
		Attr("text").IsText("GET /a%20b?q=%C3%A9%20x&z=a%26b%3Dc&n=1&n=2.5&t=true")
	s.Call("post", base, option("json", dict(`{"b":1,"a":[]}`))).Attr("text").IsText(`POST / application/json {"b":1,"a":[]}`)
	s.Call("put", base, option("form", dict(`{"a":"x y"}`))).Attr("text").IsText("PUT / application/x-www-form-urlencoded a=x+y")
	s.Call("patch", base, option("body", "raw"), option("headers", dict(`{"content-type":"text/csv","x-key":"k\n"}`))).Attr("text").IsText("PATCH / text/csv k raw")
	withUser := s.Call("delete", "http://user:pass@"+address)
	withUser.Attr("text").IsText("DELETE / Basic dXNlcjpwYXNz")
	withUser.Attr("url").IsText(base)

	s.Call("post", base, option("json", 1), option("body", "")).Fails("only one of")
	s.Call("get", base, option("query", dict(`{"a":{"b":1}}`))).Fails("query.a: want a string or a number")
	s.Call("get", base, option("headers", dict(`{"X-Key":"a\r\nHost: b"}`))).Fails("X-Key holds a line break")
	for _, bad := range []string{"example.test/x", "file:///etc/hosts", "http://", ""} {
		s.Call("get", bad).Fails("must start with")
	}
}

func TestAnErrorStatusIsAResponse(t *testing.T) {
	address, base := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header()["X-Many"], w.Header()["Date"] = []string{"a", "caf\xe9"}, nil
		w.Header().Set("Content-Type", "text/html")
		w.WriteHeader(http.StatusNotFound)
		_, _ = fmt.Fprint(w, "gone")
	})
	got := script(t, address).Call("get", base)
	got.Is(`{"status":404,"ok":false,"headers":{"content-length":"4","content-type":"text/html","x-many":"a, café"},"text":"gone","url":"` + base + `"}`)
	r, _ := builtin.As[*response](got.Value)
	if _, err := r.json(nil, struct{}{}); err == nil || !strings.Contains(err.Error(), "not JSON (status 404, text/html") {
		t.Errorf("json(): %v", err)
	}
}

func TestConnectionsAreReused(t *testing.T) {
	address, base := serve(t, func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, r.RemoteAddr) })
	s := script(t, address)
	s.Call("get", base).Attr("text").IsText(s.Call("get", base).Attr("text").Text())
}

func TestHTTPSAndHTTP2(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, r.Proto) }))
	server.EnableHTTP2 = true
	server.StartTLS()
	defer server.Close()
	script(t, "127.0.0.1").Call("get", server.URL).Fails("certificate")

	grants, err := grant.New(grant.Config{Flags: backend.Grants{Net: []string{"127.0.0.1"}}})
	if err != nil {
		t.Fatal(err)
	}
	c := plainClient(&builtin.Script{Grants: grants})
	c.others.direct.TLSClientConfig = &tls.Config{RootCAs: server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs}
	req, _ := requestArgs{URL: server.URL}.request(c, http.MethodGet)
	if r, err := c.fetch(t.Context(), req, nil); err != nil || r.body != "HTTP/2.0" {
		t.Errorf("got %v, %v", r, err)
	}
}

func TestGzipAndTheSizeLimit(t *testing.T) {
	address, base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/declared" {
			w.Header().Set("Content-Length", strconv.Itoa(limits.HTTPBodyBytes+1))
			return
		}
		w.Header().Set("Content-Encoding", "gzip")
		zip, _ := gzip.NewWriterLevel(w, gzip.BestSpeed)
		defer func() { _ = zip.Close() }()
		_, err := io.WriteString(zip, "small")
		for block := make([]byte, 1<<20); err == nil && r.URL.Path == "/endless"; {
			_, err = zip.Write(block)
		}
	})
	s := script(t, address)
	s.Call("get", base).Attr("text").IsText("small")
	s.Call("get", base, option("headers", dict(`{"Accept-Encoding":"gzip, deflate"}`))).Attr("text").IsText("small")
	s.Call("get", base+"/endless").Fails("too large", "32 MiB")
	s.Call("get", base+"/declared").Fails("too large")
}

func TestOtherCompressions(t *testing.T) {
	address, base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", r.URL.Path[1:])
		var zip io.WriteCloser = zlib.NewWriter(w)
		switch r.RequestURI {
		case "/deflate?bare":
			zip, _ = flate.NewWriter(w, flate.BestSpeed)
		case "/br":
			zip = brotli.NewWriter(w)
		case "/zstd":
			zip, _ = zstd.NewWriter(w)
		}
		_, _ = io.WriteString(zip, "small")
		_ = zip.Close()
	})
	s := script(t, address)
	s.Call("get", base+"/deflate").Attr("text").IsText("small")
	s.Call("get", base+"/deflate?bare").Attr("text").IsText("small")
	s.Call("get", base+"/br").Attr("text").IsText("small")
	s.Call("get", base+"/zstd").Attr("text").IsText("small")
}

func TestCompressionsOnTopOfEachOther(t *testing.T) {
	address, base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Content-Encoding"] = r.URL.Query()["as"]
		outer := brotli.NewWriter(w)
		inner := zlib.NewWriter(outer)
		_, _ = io.WriteString(inner, "small")
		_, _ = inner.Close(), outer.Close()
	})
	s := script(t, address)
	s.Call("get", base+"?as=deflate,+BR").Attr("text").IsText("small")
	s.Call("get", base+"?as=deflate&as=identity&as=br").Attr("text").IsText("small")
	s.Call("get", base+"?as="+strings.Repeat("br,", limits.HTTPCodings+1)).Fails("compressed more than")
}

func TestAPathKeepsItsEscapes(t *testing.T) {
	address, base := serve(t, echo)
	s := script(t, address)
	for path, want := range map[string]string{
		"/a%2Fb/é x": "/a%2Fb/%C3%A9%20x", "/100%/%41?q=5%#50%": "/100%25/%41?q=5%", "/f(x)|y//z": "/f(x)%7Cy//z",
	} {
		s.Call("get", base+path).Attr("text").IsText("GET " + want)
		s.Call("get", base+"/302?to="+url.QueryEscape(path)).Attr("text").IsText("GET " + want)
	}
	s.Call("parse_url", "https://example.test/100%/é#5%").Attr("path").IsText("/100%/é")
}

func TestCharsets(t *testing.T) {
	for _, c := range []struct{ contentType, body, want string }{
		{"text/plain", "café", "café"},
		{"text/plain", "caf\xe9", "café"},
		{"text/plain; charset=ISO-8859-1", "caf\xe9 \x80", "café €"},
		{"text/plain; charset=iso-8859-1", "\ufeffcafé", "café"},
		{`text/plain; charset="Shift_JIS"`, "\x93\xfa\x96\x7b", "日本"},
		{"text/plain; charset=nonsense", "café", "café"},
		{"application/json", "\xff\xfe[\x00]\x00", "[]"},
		{"text/html", "<meta charset=koi8-r>\xc4\xc1", "<meta charset=koi8-r>да"},
		{"text/xml", "<?xml encoding='windows-1251'?>\xe4\xe0", "<?xml encoding='windows-1251'?>да"},
	} {
		if got := decode(c.body, c.contentType); got != c.want {
			t.Errorf("%q as %s: got %q, want %q", c.body, c.contentType, got, c.want)
		}
	}
}

func TestRedirects(t *testing.T) {
	address, base := serve(t, echo)
	otherAddress, other := serve(t, echo)
	s := script(t, address, otherAddress)
	post := func(status, to string) moduletest.Outcome {
		return s.Call("post", "http://user:pass@"+address+"/"+status+"?to="+url.QueryEscape(to), option("json", 1), option("headers", dict(`{"X-Key":"k"}`)))
	}
	post("302", "/next").Attr("text").IsText("GET /next Basic dXNlcjpwYXNz k")
	post("307", "/next").Attr("text").IsText("POST /next application/json Basic dXNlcjpwYXNz k 1")
	post("303", other+"/next").Attr("text").IsText("GET /next")
	post("308", other+"/next").Attr("text").IsText("POST /next application/json 1")
	post("301", other+"/302?to="+base+"/back").Attr("text").IsText("GET /back")
	post("302", other+"/next").Attr("url").IsText(other + "/next")
	post("302", "file:///etc/hosts").Fails("it redirects, but the URL must start with")
	post("302", "#again").Fails("more than 10 redirects")
}

func TestEachHopNeedsAGrant(t *testing.T) {
	var hits atomic.Int64
	address, base := serve(t, echo)
	privateAddress, private := serve(t, func(http.ResponseWriter, *http.Request) { hits.Add(1) })
	_, port, _ := net.SplitHostPort(privateAddress)
	for _, s := range []moduletest.Script{script(t, address), script(t, address, "*")} {
		for _, target := range []string{private, "http://localhost:" + port, "http://[::ffff:127.0.0.1]:" + port, "http://" + address + "@" + privateAddress} {
			s.Call("get", target).Fails("is not allowed", "--allow-net")
			s.Call("get", base+"/302?to="+url.QueryEscape(target)).Fails(base+" redirects, and", "--allow-net")
		}
	}
	if hits.Load() != 0 {
		t.Errorf("%d requests reached a server with no grant", hits.Load())
	}
}

func TestErrorsKeepSecrets(t *testing.T) {
	address, _ := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Query().Get("do") {
		case "hang":
			<-r.Context().Done()
		case "drop":
			panic(http.ErrAbortHandler)
		case "loop":
			http.Redirect(w, r, r.RequestURI, http.StatusFound)
		default:
			w.Header().Set("Location", "http://a:SECRET/")
			w.WriteHeader(http.StatusFound)
		}
	})
	s := script(t, address)
	target := "http://me:SECRET@" + address + "/SECRET?key=SECRET&do="
	for want, got := range map[string]moduletest.Outcome{
		address + ": timed out after 50ms":  s.Call("get", target+"hang", option("timeout", 0.05)),
		address + ": the connection closed": s.Call("get", target+"drop"),
		"redirects":                         s.Call("get", target+"loop"),
		"invalid URL":                       s.Call("get", target),
		"not allowed":                       script(t).Call("get", target),
		"not valid":                         s.Call("get", "http://me:SECRET/x@"+address),
		"line break":                        s.Call("get", target, option("headers", dict(`{"X-Key":"SECRET\nx"}`))),
		"header's name":                     s.Call("get", target, option("headers", dict(`{"Authorization: SECRET":""}`))),
	} {
		if got.Fails(want); got.Err != nil && strings.Contains(got.Err.Error(), "SECRET") {
			t.Errorf("a secret is in %q", got.Err)
		}
	}
}

func TestCancellationEndsAStalledBody(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	address, base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, "start")
		w.(http.Flusher).Flush()
		cancel()
		<-r.Context().Done()
	})
	script(t, address).CallContext(ctx, "get", base).Fails("canceled")
}

func TestASwitchOfProtocolsDoesNotHoldTheCall(t *testing.T) {
	address, base := serve(t, func(w http.ResponseWriter, _ *http.Request) {
		conn, _, _ := http.NewResponseController(w).Hijack()
		defer func() { _ = conn.Close() }()
		_, _ = fmt.Fprint(conn, "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: other\r\n\r\n")
		_, _ = io.Copy(io.Discard, conn)
	})
	script(t, address).Call("get", base).Attr("status").Is("101")
}

func TestProxyVariables(t *testing.T) {
	_, proxy := serve(t, echo)
	t.Setenv("HTTP_PROXY", proxy)
	t.Setenv("http_proxy", proxy)
	t.Setenv("NO_PROXY", "skipped.test")
	t.Setenv("no_proxy", "skipped.test")
	s := script(t, "api.test")
	s.Call("get", "http://api.test/x", option("headers", dict(`{"Host":"other.test"}`))).Attr("text").IsText("GET http://api.test/x")
	s.Call("get", "http://other.test/x").Fails("other.test is not allowed")
	s.Call("get", proxy).Fails("is not allowed")
	script(t, "*").Call("get", "http://intranet/").Fails("a wildcard does not reach")
}

func TestURLs(t *testing.T) {
	s := script(t)
	s.Call("quote", "a b/é?~").IsText("a%20b%2F%C3%A9%3F~")
	s.Call("quote", "a b/c", "/").IsText("a%20b/c")
	s.Call("parse_url", "https://me:pw@Example.com/a%20b?x=1&y=a+b&x=2#top").Is(`{"scheme":"https","host":"example.com","port":443,` +
		`"path":"/a b","query":"x=1&y=a+b&x=2","params":{"x":"2","y":"a b"},"fragment":"top","origin":"https://Example.com"}`)
}

func TestQuotedTextCannotClimbAPath(t *testing.T) {
	address, base := serve(t, echo)
	s := script(t, address)
	s.Call("quote", "..").IsText("%2E%2E")
	s.Call("quote", "a/./b../...", "/").IsText("a/%2E/b../...")
	for _, path := range []string{"/users/%2E%2E/keys", "/users/%2e", "/users/.%2E?x"} {
		s.Call("get", base+path).Fails("http.quote")
	}
	s.Call("get", base+"/a/..%2Fb?q=%2E%2E").Attr("text").IsText("GET /a/..%2Fb?q=%2E%2E")
}
