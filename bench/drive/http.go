package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os/exec"
	"regexp"
	"sync"
	"sync/atomic"
	"time"
)

const httpConnections = 64

// overHTTP measures calls a second. Each connection has its own session and one call in flight.
func overHTTP(sub subject) trial { return serveHTTP(sub, func(int) string { return "" }) }

// withOAuth is overHTTP where each connection is another caller, with a token of its own.
func withOAuth(sub subject) trial {
	p := newProvider()
	t := serveHTTP(sub.with("--auth-issuer", p.URL, "--auth-audience", audience), func(i int) string {
		return "Authorization: Bearer " + p.token(fmt.Sprint("caller", i)) + "\r\n"
	})
	return trial{t.take, func() {
		t.stop()
		p.Close()
	}}
}

func serveHTTP(sub subject, headers func(connection int) string) trial {
	cmd := exec.Command(sub.argv[0], sub.with("--http", "127.0.0.1:0").argv[1:]...)
	stderr := bufio.NewScanner(must(cmd.StderrPipe()))
	check(cmd.Start())
	var address string
	for address == "" {
		if !stderr.Scan() {
			log.Fatalf("%s printed no URL", sub.name)
		}
		if found := regexp.MustCompile(`http://(127\.0\.0\.1:\d+)/mcp`).FindStringSubmatch(stderr.Text()); found != nil {
			address = found[1]
		}
	}
	clients := make([]*httpClient, httpConnections)
	for i := range clients {
		conn := must(net.Dial("tcp", address))
		clients[i] = &httpClient{conn: conn, replies: bufio.NewReader(conn), host: address, headers: headers(i)}
		clients[i].post([]byte(initialize))
		clients[i].post([]byte(initialized))
	}
	callOn(clients, sub, warmUp)
	return trial{func() float64 { return callOn(clients, sub, 2*turn) }, func() {
		for _, c := range clients {
			_ = c.conn.Close()
		}
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}}
}

func callOn(clients []*httpClient, sub subject, span time.Duration) (perSecond float64) {
	var calls atomic.Int64
	var all sync.WaitGroup
	begin := time.Now()
	for _, c := range clients {
		all.Go(func() {
			for time.Since(begin) < span {
				sub.verify(c.post(hello.appendLine(nil, int(calls.Add(1)))), hello.want)
			}
		})
	}
	all.Wait()
	return float64(calls.Load()) / time.Since(begin).Seconds()
}

// An httpClient is lighter than net/http's, since it shares the cores with the server.
type httpClient struct {
	conn                   net.Conn
	replies                *bufio.Reader
	host, headers, session string
}

func (c *httpClient) post(body []byte) []byte {
	var request bytes.Buffer
	fmt.Fprintf(&request, "POST /mcp HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\n"+
		"Accept: application/json, text/event-stream\r\nMcp-Protocol-Version: 2025-06-18\r\n%s%sContent-Length: %d\r\n\r\n%s",
		c.host, c.headers, c.session, len(body), body)
	must(c.conn.Write(request.Bytes()))
	reply := must(http.ReadResponse(c.replies, nil))
	if id := reply.Header.Get("Mcp-Session-Id"); id != "" && c.session == "" {
		c.session = "Mcp-Session-Id: " + id + "\r\n"
	}
	defer func() { _ = reply.Body.Close() }()
	return must(io.ReadAll(reply.Body))
}
