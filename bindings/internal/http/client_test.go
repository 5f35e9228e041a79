package http

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mcpscript/mcpscript/bindings/internal/moduletest"
	"github.com/mcpscript/mcpscript/internal/script/builtin"
	"github.com/mcpscript/mcpscript/internal/script/value"
)

func TestAnyMethodAndNoRedirects(t *testing.T) {
	address, base := serve(t, echo)
	s := script(t, address)
	s.Call("request", "propfind", base, option("auth", s.Call("basic", "user", "pass").Value)).Attr("text").IsText("PROPFIND / Basic dXNlcjpwYXNz")
	s.Call("request", "GET / HTTP/1.1", base).Fails("method: want one such as")
	s.Call("head", base).Attr("text").IsText("")
	s.Call("get", base+"/302?to=/x", option("redirects", false)).Attr("status").Is("302")
	s.Call("get", base, option("auth", "a token")).Fails("auth:", "http.bearer")
	s.Call("unquote", "a%20%C3%A9+100%").IsText("a é+100%")
}

func TestAClientsCredentialsGoOnlyToItsOrigin(t *testing.T) {
	address, base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "session", Value: "1", Path: "/"})
		echo(w, r)
		_, _ = fmt.Fprint(w, " ", r.Header.Get("Cookie"))
	})
	otherAddress, other := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = fmt.Fprint(w, "other got:", r.Header.Get("Authorization"), r.Header.Get("X-Key"), r.Header.Get("Cookie"))
	})
	s := script(t, address, otherAddress)
	auth := option("auth", s.Call("bearer", "token\n").Value)
	api := s.Call("client", base+"/v1?v=2", auth, option("headers", dict(`{"X-Key":"key"}`)), option("cookies", true))
	s.Method(api, "get", "/users?a=1").Attr("text").IsText("GET /v1/users?v=2&a=1 Bearer token key ")
	s.Method(api, "get", "users").Attr("text").IsText("GET /v1/users?v=2 Bearer token key session=1")
	s.Method(api, "get", "//"+otherAddress).Attr("text").IsText("GET /v1//" + otherAddress + "?v=2 Bearer token key session=1")
	s.Method(api, "get", other).Attr("text").IsText("other got:")
	s.Method(api, "get", base+"/307?to="+other).Attr("text").IsText("other got:")
	for _, path := range []string{"a/../../admin", "a/..%2F..%2Fadmin", `a\..\admin`, "a/..;/admin", "100%/%2e%2e%5Cadmin"} {
		s.Method(api, "get", path).Fails("could leave")
	}
	s.Method(api, "get", "a..b%2F...?c=../d").Attr("text").IsText("GET /v1/a..b%2F...?v=2&c=../d Bearer token key session=1")

	ungranted := script(t)
	ungranted.Method(ungranted.Call("client", base), "get", "/").Fails("not allowed")
}

func TestWhatIsRetried(t *testing.T) {
	for _, c := range []struct {
		method, trouble, retryAfter string
		requests                    int64
	}{
		{"get", "429", "0", 3}, {"post", "429", "0", 3}, {"get", "503", "0", 3}, {"get", "502", "", 3}, {"get", "lost", "", 3},
		{"post", "503", "0", 1}, {"put", "504", "0", 1}, {"post", "lost", "", 1}, {"get", "500", "0", 1}, {"get", "429", "3600", 1},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			t.Parallel()
			var requests atomic.Int64
			address, base := serve(t, func(w http.ResponseWriter, _ *http.Request) {
				requests.Add(1)
				var status int
				if _, err := fmt.Sscan(c.trouble, &status); err != nil {
					panic(http.ErrAbortHandler)
				}
				w.Header().Set("Retry-After", c.retryAfter)
				w.WriteHeader(status)
			})
			if got := script(t, address).Call(c.method, base, option("retries", 2)); c.trouble == "lost" {
				got.Fails("the connection closed")
			} else {
				got.Attr("status").Is(c.trouble)
			}
			if requests.Load() != c.requests {
				t.Errorf("sent %d requests, want %d", requests.Load(), c.requests)
			}
		})
	}
}

func TestRetryAfterADateIsByTheServersClock(t *testing.T) {
	wait, asked := retryAfter(http.Header{"Date": {"Sun, 06 Nov 1994 08:49:37 GMT"}, "Retry-After": {"Sun, 06 Nov 1994 08:49:44 GMT"}})
	if wait != 7*time.Second || !asked {
		t.Errorf("got %v, %v", wait, asked)
	}
}

func bodies(t *testing.T, pages moduletest.Outcome) (all string) {
	t.Helper()
	if pages.Err != nil {
		t.Fatal(pages.Err)
	}
	for _, page := range pages.Value.(value.List) {
		r, _ := builtin.As[*response](page)
		all += r.body
	}
	return all
}

func TestPages(t *testing.T) {
	site := map[string]string{
		"/link": "1", "/link?p=2": "2", "/broken": "1",
		"/url": `{"@odata.nextLink":"/url?p=2"}`, "/url?p=2": `{}`,
		"/cursor?n=5": `{"meta":{"next":"a&b"}}`, "/cursor?n=5&after=a%26b": `{"meta":{"next":null}}`,
		"/last": `{"data":[{"id":1},{"id":2}]}`, "/last?id=2": `{"data":[]}`,
		"/loop": `{"next":"x"}`, "/loop?next=x": `{"next":"x"}`,
	}
	address, base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.RawQuery == "" {
			w.Header().Set("Link", `<?p=9>; title="a, rel=next"; rel="last", <?p=2>; rel="next"`)
		}
		if site[r.RequestURI] == "" {
			w.WriteHeader(http.StatusNotFound)
		}
		_, _ = fmt.Fprint(w, site[r.RequestURI])
	})
	s := script(t, address)
	api := s.Call("client", base)
	for want, args := range map[string][]any{
		"12":                          {"/link"},
		"1":                           {"/link", option("limit", 1)},
		site["/url"] + "{}":           {"/url", option("cursor", "@odata.nextLink")},
		site["/last"] + `{"data":[]}`: {"/last", option("cursor", "data.-1.id")},
		site["/cursor?n=5"] + `{"meta":{"next":null}}`: {"/cursor?n=5", option("cursor", "meta.next"), option("param", "after")},
	} {
		if got := bodies(t, s.Method(api, "pages", args...)); got != want {
			t.Errorf("%v: got %s, want %s", args, got, want)
		}
	}
	s.Method(api, "pages", "/broken").Fails("answered 404 for page 2")
	s.Method(api, "pages", "/loop", option("cursor", "next")).Fails("leads back")
}

func TestAnOAuthTokenIsRenewedBeforeItExpires(t *testing.T) {
	var issued atomic.Int64
	address, base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path != "/token":
			echo(w, r)
		case r.PostFormValue("client_secret") != "right": // this provider takes it only in the body
			http.Error(w, `{"error":"invalid_client","error_description":"who?"}`, http.StatusUnauthorized)
		default:
			_, _ = fmt.Fprintf(w, `{"access_token":"t%d","expires_in":%q}`, issued.Add(1), r.FormValue("life"))
		}
	})
	s := script(t, address)
	get := func(secret, life string) moduletest.Outcome {
		auth := s.Call("oauth", base+"/token", "me", option("client_secret", secret), option("form", dict(`{"life":"`+life+`"}`)))
		return s.Call("get", base, option("auth", auth.Value))
	}
	for i, life := range []string{"3600", "3600", "0.001", "0.001"} {
		get("right", life).Attr("text").IsText(fmt.Sprint("GET / Bearer t", max(i, 1)))
		time.Sleep(2 * time.Millisecond)
	}
	get("wrong", "1").Fails("cannot get an OAuth token", "401", "invalid_client: who?")
}

func TestUploads(t *testing.T) {
	address, base := serve(t, func(w http.ResponseWriter, r *http.Request) {
		parts := []string{r.FormValue("note")}
		for _, file := range r.MultipartForm.File["f"] {
			parts = append(parts, fmt.Sprint(file.Filename, " ", file.Size, " ", file.Header.Get("Content-Type")))
		}
		_, _ = fmt.Fprint(w, strings.Join(parts, ", "))
	})
	s := script(t, address)
	s.Call("post", base, option("form", dict(`{"note":"hi"}`)), option("files", dict(`{"f":[["a \"é\".png","123"],["b","","text/csv"]]}`))).
		Attr("text").IsText(`hi, a "é".png 3 image/png, b 0 text/csv`)
	s.Call("post", base, option("files", dict(`{"f":["a\r\nX: y","1"]}`))).Fails("files.f", "line break")
	s.Call("post", base, option("files", dict(`{"f":"data"}`))).Fails("files.f", "name and its data")
}
