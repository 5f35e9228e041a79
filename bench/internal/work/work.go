// Package work is what the Go peers and the driver have in common.
package work

import (
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"strconv"
)

// A Row is one record of the rows tool.
type Row struct {
	ID    int      `json:"id"`
	Name  string   `json:"name"`
	Score float64  `json:"score"`
	Tags  []string `json:"tags"`
}

// Rows is the body of the rows tool.
func Rows(n int) []Row {
	rows := make([]Row, n)
	for i := range rows {
		rows[i] = Row{i, "item " + strconv.Itoa(i), float64(i) + 0.5, []string{"a", "b"}}
	}
	return rows
}

// Compute is the body of the compute tool.
func Compute(n int) string {
	total := 0
	for i := range n {
		total = (total + i*i) % 1000003
	}
	return "total " + strconv.Itoa(total)
}

// ServeHTTPIfAsked never returns when the arguments are "--http ADDR".
func ServeHTTPIfAsked(handler func() http.Handler) {
	if len(os.Args) != 3 || os.Args[1] != "--http" {
		return
	}
	listener, err := net.Listen("tcp", os.Args[2])
	if err != nil {
		log.Fatal(err)
	}
	fmt.Fprintf(os.Stderr, "http://%s/mcp\n", listener.Addr())
	log.Fatal(http.Serve(listener, handler()))
}
