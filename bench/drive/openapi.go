package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// printOpenAPI compares two servers of one OpenAPI document, ours last, from launch
// until the first page of tools has come.
func printOpenAPI(subjects []subject, rounds int) {
	rows := []struct {
		name   string
		target float64
	}{{"Time to the first list, ms", 0.2}, {"CPU time until then, ms", 0.2}, {"Peak memory, MiB", 0.5}}
	figures := make([][3][]float64, len(subjects))
	for range rounds {
		for i, sub := range subjects {
			begin := time.Now()
			s := start(sub)
			for row, figure := range []float64{millisecondsSince(begin), s.cpuMilliseconds(), s.memoryMiB("status", "VmHWM")} {
				figures[i][row] = append(figures[i][row], figure)
			}
			if n := s.countTools(); n != gitHubOperations {
				log.Fatalf("%s lists %d tools, not %d", sub.name, n, gitHubOperations)
			}
			s.stop()
		}
	}
	printHeader("GitHub's API", names(subjects, ""), []string{"Ratio", "Target"})
	for row, r := range rows {
		var medians []float64
		var cells []string
		for i := range subjects {
			medians = append(medians, median(figures[i][row]))
			cells = append(cells, show(medians[i]))
		}
		ratio := medians[len(medians)-1] / slices.Min(medians[:len(medians)-1])
		printRow(r.name, cells, []string{verdict(ratio, ratio > r.target), fmt.Sprint("≤ ", r.target)})
	}
}

const gitHubOperations = 1234

func (s *server) countTools() (n int) {
	for id, params := 2, "{}"; ; id++ {
		must(io.WriteString(s.in, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/list","params":%s}`+"\n", id, params)))
		var page struct {
			Result struct {
				Tools      []struct{}
				NextCursor string
			}
		}
		check(json.Unmarshal(must(s.out.ReadBytes('\n')), &page))
		if n += len(page.Result.Tools); page.Result.NextCursor == "" {
			return n
		}
		params = fmt.Sprintf(`{"cursor":%q}`, page.Result.NextCursor)
	}
}

// cpuMilliseconds adds up the user and system time of the server and its descendants.
func (s *server) cpuMilliseconds() float64 {
	return 10 * ticksOverTree(strconv.Itoa(s.cmd.Process.Pid))
}

func ticksOverTree(pid string) (ticks float64) {
	_, stat, _ := strings.Cut(string(must(os.ReadFile("/proc/"+pid+"/stat"))), ") ")
	for _, field := range strings.Fields(stat)[11:13] {
		ticks += must(strconv.ParseFloat(field, 64))
	}
	for _, child := range childrenOf(pid) {
		ticks += ticksOverTree(child)
	}
	return ticks
}
