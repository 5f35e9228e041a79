SITE = "https://example.com"

def site(robots: str = ""):
    test.on_http(SITE + "/*", body="<html><h1>Café</h1><a href='/menu'>Menu</a></html>", headers={"Content-Type": "text/html"})
    test.on_http(SITE + "/robots.txt", body=robots)

def test_a_page_becomes_markdown():
    site()
    test.equal(test.call("fetch", {"url": SITE + "/"}).text, f"Contents of {SITE}/:\n# Café\n\n[Menu]({SITE}/menu)")

def test_a_long_page_comes_in_parts():
    site()
    part = test.call("fetch", {"url": SITE + "/", "start_index": 2, "max_length": 4}).text
    test.contains(part, ":\nCafé\n")
    test.contains(part, "start_index of 6")

def test_robots_txt_binds_the_model_but_not_the_user():
    site("User-agent: *\nDisallow: /\n\nUser-agent: ModelContextProtocol\nDisallow: /search?\nDisallow: /caf%C3%A9")
    test.call("fetch", {"url": SITE + "/search"})
    for path in ["/search?q=1", "/café"]:
        test.contains(test.fails("fetch", {"url": SITE + path}).text, "robots.txt")
        test.contains(test.prompt("fetch", {"url": SITE + path})[0]["content"]["text"], "# Café")

def test_a_rule_matches_however_it_is_escaped():
    site("User-agent: *\nDisallow: /privé\nDisallow: /%7Eada\nDisallow: /th%c3%a9\nDisallow: /*?q=é$")
    for path in ["/privé", "/priv%C3%A9", "/~ada", "/thé", "/a?q=%C3%A9"]:
        test.contains(test.fails("fetch", {"url": SITE + path}).text, "robots.txt")
    test.call("fetch", {"url": SITE + "/100%?q=éa"})

def test_what_has_no_text_says_so():
    site()
    test.on_http(SITE + "/app", body="<html><script>start()</script></html>")
    test.on_http(SITE + "/paper", body="%PDF-1.4\n", headers={"Content-Type": "application/pdf"})
    test.contains(test.call("fetch", {"url": SITE + "/app"}).text, "no text")
    test.contains(test.fails("fetch", {"url": SITE + "/paper"}).text, "application/pdf")
    test.contains(test.fails("fetch", {"url": "example.com"}).text, "must start with https://")

def test_a_site_that_guards_its_robots_txt_is_closed():
    test.on_http(SITE + "/robots.txt", status=403)
    test.contains(test.fails("fetch", {"url": SITE + "/"}).text, "robots.txt")

def test_the_user_agent_in_either_form():
    site()
    for args in [["--user-agent=Mine 1"], ["--user-agent", "Mine 1", "--ignore-robots-txt"]]:
        test.serve(args=args)
        test.call("fetch", {"url": SITE + "/"})
        test.equal(test.http_requests()[-1]["headers"]["user-agent"], "Mine 1")

def test_a_robots_txt_that_fails_closes_the_site_and_a_missing_one_opens_it():
    site()
    test.on_http(SITE + "/robots.txt", status=503)
    test.contains(test.fails("fetch", {"url": SITE + "/"}).text, "robots.txt answered 503")
    test.equal(len(test.http_requests()), 1)
    test.on_http(SITE + "/robots.txt", status=404)
    test.contains(test.call("fetch", {"url": SITE + "/"}).text, "# Café")

def test_a_redirect_is_named_and_obeys_robots_txt():
    site("User-agent: *\nDisallow: /private")
    for path, target in {"/old": "new", "/door": "/private", "/loop": "/loop"}.items():
        test.on_http(SITE + path, status=302, headers={"Location": target})
    test.contains(test.call("fetch", {"url": SITE + "/old"}).text, f"Contents of {SITE}/new:")
    test.contains(test.fails("fetch", {"url": SITE + "/door"}).text, "robots.txt")
    test.ok(all(request["url"] != SITE + "/private" for request in test.http_requests()))
    test.contains(test.fails("fetch", {"url": SITE + "/loop"}).text, "redirects")

def test_a_streamed_article_is_read():
    site()
    test.on_http(SITE + "/news", body="""<html><main><!--$?--><template id="B:0"></template>Loading<!--/$--></main>
        <div hidden id="S:0"><h1>Port</h1>It is open.</div><script>$RC("B:0","S:0")</script>""")
    test.equal(test.call("fetch", {"url": SITE + "/news"}).text, f"Contents of {SITE}/news:\n# Port\n\nIt is open.")
