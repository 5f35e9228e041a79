// Command everyday compares mcpscript's languages with CPython and Lua 5.1 on
// everyday work, by CPU time, and prints a Markdown table.
//
//	everyday [-rounds 3] [-python python3] [-lua lua5.1] path/to/mcpscript
//
// All four must give the same answer to each job.
package main

import (
	_ "embed"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

var (
	//go:embed work.py
	pythonWork string
	//go:embed work.lua
	luaWork string
)

// target is the most that Starlark's mean may be, as a multiple of CPython's.
const target = 2

// A job is a function of both files. times makes it outweigh a process's start.
type job struct {
	name, title string
	times       int
}

var jobs = []job{
	{"group", "Grouping 2,000 rows", 300},
	{"words", "Counting 5,000 words", 120},
	{"sort", "Sorting 2,000 rows by a key, twice", 40},
	{"calls", "10,000 calls", 120},
	{"json", "2,000 rows to JSON and back", 40},
	{"regex", "A regular expression over 2,000 lines", 60},
}

// An interpreter returns the command that does a job so many times.
type interpreter func(job, times string) *exec.Cmd

func main() {
	rounds := flag.Int("rounds", 3, "turns per interpreter; the median is reported")
	python := flag.String("python", "python3", "the CPython to compare with")
	lua := flag.String("lua", "lua5.1", "the Lua to compare with, which needs cjson")
	flag.Parse()
	if flag.NArg() != 1 || *rounds < 1 {
		log.Fatal("usage: everyday [-rounds 3] [-python python3] [-lua lua5.1] path/to/mcpscript")
	}
	if err := compare(flag.Arg(0), *python, *lua, *rounds); err != nil {
		log.Fatal(err)
	}
}

func compare(mcpscript, python, lua string, rounds int) error {
	dir, err := os.MkdirTemp("", "everyday")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	for name, text := range map[string]string{
		"theirs.py":  pythonWork + "import sys\nprint(run(sys.argv[1], int(sys.argv[2])))\n",
		"ours.star":  pythonWork + "mcp.tool(run)\n",
		"theirs.lua": luaWork + "print(run(arg[1], tonumber(arg[2])))\n",
		"ours.lua":   luaWork + "mcp.tool(run)\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return err
		}
	}
	theirs := func(program, file string) interpreter {
		return func(job, times string) *exec.Cmd { return exec.Command(program, filepath.Join(dir, file), job, times) }
	}
	ours := func(file string) interpreter {
		return func(job, times string) *exec.Cmd {
			return exec.Command(mcpscript, "call", filepath.Join(dir, file), "run", "job="+job, "times="+times)
		}
	}
	return printTable([]interpreter{theirs(python, "theirs.py"), ours("ours.star"), theirs(lua, "theirs.lua"), ours("ours.lua")}, rounds)
}

// printTable takes CPython, Starlark, Lua 5.1 and our Lua, in that order.
func printTable(interpreters []interpreter, rounds int) error {
	starts, err := medians(interpreters, jobs[0].name, 0, 2*rounds+1)
	if err != nil {
		return err
	}
	fmt.Println("| Everyday work, CPU ms | CPython | star | lua5.1 | lua | star ratio | lua ratio |\n|---|--:|--:|--:|--:|--:|--:|")
	starMean, luaMean := 1.0, 1.0
	for _, j := range jobs {
		ms, err := medians(interpreters, j.name, j.times, rounds)
		if err != nil {
			return err
		}
		for i := range ms {
			ms[i] = (ms[i] - starts[i]) / float64(j.times)
		}
		star, lua := ms[1]/ms[0], ms[3]/ms[2]
		fmt.Printf("| %s | %.2f | %.2f | %.2f | %.2f | %.2f | %.2f |\n", j.title, ms[0], ms[1], ms[2], ms[3], star, lua)
		starMean *= math.Pow(star, 1/float64(len(jobs)))
		luaMean *= math.Pow(lua, 1/float64(len(jobs)))
	}
	verdict := fmt.Sprintf("%.2f", starMean)
	if starMean > target {
		verdict = "**" + verdict + "** (missed)"
	}
	fmt.Printf("| Geometric mean; Starlark's target is ≤ %d | | | | | %s | %.2f |\n", target, verdict, luaMean)
	return nil
}

// medians returns each interpreter's milliseconds of CPU, over all its threads and processes.
func medians(interpreters []interpreter, job string, times, rounds int) ([]float64, error) {
	figures := make([][]float64, len(interpreters))
	var wanted string
	for range rounds {
		for i, command := range interpreters {
			cmd := command(job, strconv.Itoa(times))
			cmd.Stderr = os.Stderr
			out, err := cmd.Output()
			if err != nil {
				return nil, fmt.Errorf("%s: %w", cmd, err)
			}
			if answer := strings.TrimSpace(string(out)); i == 0 {
				wanted = answer
			} else if answer != wanted {
				return nil, fmt.Errorf("%s: got %q, but CPython gives %q", cmd, answer, wanted)
			}
			figures[i] = append(figures[i], (cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime()).Seconds()*1000)
		}
	}
	middles := make([]float64, len(figures))
	for i, list := range figures {
		slices.Sort(list)
		middles[i] = list[len(list)/2]
	}
	return middles, nil
}
