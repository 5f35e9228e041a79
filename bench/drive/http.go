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

// httpCalls returns the calls a second over the given number of connections,
// each with its own session and one call in flight.
func httpCalls(sub subject, connections int) float64 {
	cmd := exec.Command(sub.argv[0], sub.with("--http", "127.0.0.1:0").argv[1:]...)
	stderr := bufio.NewScanner(must(cmd.StderrPipe()))
	check(cmd.Start())
	defer func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	}()
	var address string
	for address == "" {
		if !stderr.Scan() {
			log.Fatalf("%s printed no URL", sub.name)
		}
		address = regexp.MustCompile(`127\.0\.0\.1:\d+`).FindString(stderr.Text())
	}
	clients := make([]*httpClient, connections)
	for i := range clients {
		conn := must(net.Dial("tcp", address))
		defer func() { _ = conn.Close() }()
		clients[i] = &httpClient{conn: conn, replies: bufio.NewReader(conn), host: address}
		clients[i].post([]byte(initialize))
		clients[i].post([]byte(initialized))
	}
	var calls atomic.Int64
	var all sync.WaitGroup
	begin := time.Now()
	for _, c := range clients {
		all.Go(func() {
			for time.Since(begin) < 2*time.Second {
				sub.verify(c.post(hello.line(int(calls.Add(1)))), hello.want)
			}
		})
	}
	all.Wait()
	return float64(calls.Load()) / time.Since(begin).Seconds()
}

// An httpClient is lighter than net/http's, since it shares the cores with the server.
type httpClient struct {
	conn          net.Conn
	replies       *bufio.Reader
	host, session string
}

func (c *httpClient) post(body []byte) []byte {
	var request bytes.Buffer
	fmt.Fprintf(&request, "POST /mcp HTTP/1.1\r\nHost: %s\r\nContent-Type: application/json\r\n"+
		"Accept: application/json, text/event-stream\r\nMcp-Protocol-Version: 2025-06-18\r\n%sContent-Length: %d\r\n\r\n%s",
		c.host, c.session, len(body), body)
	must(c.conn.Write(request.Bytes()))
	reply := must(http.ReadResponse(c.replies, nil))
	if id := reply.Header.Get("Mcp-Session-Id"); id != "" && c.session == "" {
		c.session = "Mcp-Session-Id: " + id + "\r\n"
	}
	defer func() { _ = reply.Body.Close() }()
	return must(io.ReadAll(reply.Body))
}
