package main

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"time"
)

// A subject is a server to measure.
type subject struct {
	name string
	argv []string
	over connection
}

func (s subject) isOurs() bool  { return s.name == "star" || s.name == "lua" }
func (s subject) isGo() bool    { return s.name == "gosdk" || s.name == "mcpgo" }
func (s subject) isFloor() bool { return s.name == "floor" }
func (s subject) isPeer() bool  { return !s.isOurs() && !s.isFloor() }

func (s subject) with(args ...string) subject {
	s.argv = slices.Concat(s.argv, args)
	return s
}

// A server is a running subject.
type server struct {
	subject
	cmd        *exec.Cmd
	in, stdout *os.File
	out        *bufio.Reader
	request    []byte
	lastID     int
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

const (
	initialize  = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"drive","version":"1"}}}`
	initialized = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
)

const longestReply = 16 << 20

// buffers are used again, so that no start pays for one.
var buffers []*bufio.Reader

// start returns once the server has listed its tools.
func start(sub subject) *server {
	cmd := exec.Command(sub.argv[0], sub.argv[1:]...)
	in, theirIn := sub.over.open(false)
	out, theirOut := sub.over.open(true)
	cmd.Stdin, cmd.Stdout = theirIn, theirOut
	check(cmd.Start())
	check(errors.Join(theirIn.Close(), theirOut.Close()))
	if len(buffers) == 0 {
		buffers = append(buffers, bufio.NewReaderSize(nil, longestReply))
	}
	s := &server{subject: sub, cmd: cmd, in: in, stdout: out, out: buffers[0]}
	buffers = buffers[1:]
	s.out.Reset(out)
	must(io.WriteString(s.in, initialize+"\n"))
	s.expect("")
	must(io.WriteString(s.in, initialized+"\n"+`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`+"\n"))
	s.expect("")
	return s
}

func (s *server) stop() {
	_ = s.in.Close()
	t := time.AfterFunc(3*time.Second, func() { _ = s.cmd.Process.Kill() })
	_ = s.cmd.Wait()
	t.Stop()
	_ = s.stdout.Close()
	buffers = append(buffers, s.out)
}

// expect reads the next response and verifies it.
func (s *server) expect(want string) { s.verify(s.next(), want) }

// next returns the next response, which lasts until the one after.
func (s *server) next() []byte {
	for {
		line := must(s.out.ReadSlice('\n'))
		if !bytes.Contains(line[:min(len(line), 60)], []byte(`"notifications/`)) {
			return line
		}
	}
}

// verify ends the run unless reply is a success that holds want.
func (s subject) verify(reply []byte, want string) {
	if s.isFloor() {
		return
	}
	if !bytes.Contains(reply, []byte(`"result"`)) || !bytes.Contains(reply, []byte(want)) || bytes.Contains(reply, []byte(`"isError":true`)) {
		log.Fatalf("%s: wrong reply: %.300s", s.name, reply)
	}
}

// A job is a call, and what its reply must hold.
type job struct{ tool, args, want string }

func (j job) appendLine(dst []byte, id int) []byte {
	dst = strconv.AppendInt(append(dst, `{"jsonrpc":"2.0","id":`...), int64(id+2), 10)
	dst = append(append(dst, `,"method":"tools/call","params":{"name":"`...), j.tool...)
	return append(append(append(dst, `","arguments":`...), j.args...), "}}\n"...)
}

// serial returns the median milliseconds of at least n calls, sent for at least span.
func (s *server) serial(n int, span time.Duration, j job) float64 {
	var times []float64
	for begin := time.Now(); len(times) < n || time.Since(begin) < span; {
		times = append(times, s.call(j))
	}
	return median(times)
}

// call returns the milliseconds until the whole reply has come.
func (s *server) call(j job) float64 {
	s.lastID++
	s.request = j.appendLine(s.request[:0], s.lastID)
	begin := time.Now()
	must(s.in.Write(s.request))
	reply := s.next()
	elapsed := millisecondsSince(begin)
	s.verify(reply, j.want)
	return elapsed
}

// window keeps width calls in flight for the given time and returns calls per second.
// It replaces the calls whose replies came together with one write.
func (s *server) window(width int, span time.Duration, j job) float64 {
	begin, n := time.Now(), 0
	for inFlight := 0; inFlight > 0 || n == 0 || time.Since(begin) < span; {
		if n == 0 || time.Since(begin) < span {
			for s.request = s.request[:0]; inFlight < width; inFlight++ {
				s.lastID++
				s.request = j.appendLine(s.request, s.lastID)
			}
			must(s.in.Write(s.request))
		}
		for more := inFlight > 0; more; more = inFlight > 0 && s.out.Buffered() > 0 {
			s.expect(j.want)
			inFlight, n = inFlight-1, n+1
		}
	}
	return float64(n) / time.Since(begin).Seconds()
}

// memoryMiB adds up a field of a file in /proc, over the server and its descendants.
func (s *server) memoryMiB(file, field string) float64 {
	return sumOverTree(strconv.Itoa(s.cmd.Process.Pid), file, field) / 1024
}

func sumOverTree(pid, file, field string) (sum float64) {
	text, _ := os.ReadFile("/proc/" + pid + "/" + file)
	if _, rest, ok := strings.Cut(string(text), "\n"+field+":"); ok {
		sum = must(strconv.ParseFloat(strings.Fields(rest)[0], 64))
	}
	for _, child := range childrenOf(pid) {
		sum += sumOverTree(child, file, field)
	}
	return sum
}

func childrenOf(pid string) (pids []string) {
	tasks, _ := os.ReadDir("/proc/" + pid + "/task")
	for _, t := range tasks {
		children, _ := os.ReadFile("/proc/" + pid + "/task/" + t.Name() + "/children")
		pids = append(pids, strings.Fields(string(children))...)
	}
	return pids
}

func millisecondsSince(t time.Time) float64 { return time.Since(t).Seconds() * 1000 }

func median(figures []float64) float64 {
	slices.Sort(figures)
	return figures[len(figures)/2]
}
