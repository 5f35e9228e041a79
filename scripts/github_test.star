def test_repository():
    test.on_http("https://api.github.com/repos/golang/go", json={"id": 1, "full_name": "golang/go", "stargazers_count": 5})
    repo = test.call("repository", {"owner": "golang", "name": "go"}).structured
    test.equal(repo["stargazers_count"], 5)
    test.ok("id" not in repo)

def test_a_name_stays_one_element_of_the_path():
    test.on_http("https://api.github.com/*", status=404, json={"message": "Not Found"})
    test.contains(test.fails("repository", {"owner": "a", "name": "../../user"}).text, "GitHub answered 404")
    test.equal(test.http_requests()[0]["url"], "https://api.github.com/repos/a/..%2F..%2Fuser")
