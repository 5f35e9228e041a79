package lua51

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

var (
	programs  = flag.Int("programs", 200, "how many programs of each kind the differential test runs")
	firstSeed = flag.Int("seed", 1, "the seed of the differential test's first program")
)

const (
	batchSize = 100
	separator = "\x01"
)

// referenceMain feeds the programs on stdin to the driver.
const referenceMain = `
local run = dofile("testdata/driver.lua")
for source in io.read("*a"):gmatch("([^\1]*)\1") do io.write(run(source), "\1") end`

func runReference(t *testing.T, sources []string) []string {
	t.Helper()
	var stderr strings.Builder
	reference := exec.CommandContext(t.Context(), testkit.Program(t, "lua5.1"), "-e", referenceMain)
	reference.Stdin = strings.NewReader(strings.Join(sources, separator) + separator)
	reference.Stderr = &stderr
	output, err := reference.Output()
	if err != nil {
		t.Fatalf("lua5.1: %v\n%s", err, &stderr)
	}
	return strings.Split(string(output), separator)
}

func TestSameAsLua51(t *testing.T) {
	t.Run("language", func(t *testing.T) { compareWithReference(t, languageProgram) })
	t.Run("libraries", func(t *testing.T) { compareWithReference(t, libraryProgram) })
}

func compareWithReference(t *testing.T, generate func(dice) string) {
	driver, err := os.ReadFile("testdata/driver.lua")
	if err != nil {
		t.Fatal(err)
	}
	s := newState(t)
	run, err := s.Call(t.Context(), load(t, s, string(driver)))
	if err != nil {
		t.Fatal(err)
	}
	lines, finished := 0, 0
	for first := *firstSeed; first < *firstSeed+*programs && !t.Failed(); first += batchSize {
		sources := make([]string, batchSize)
		for i := range sources {
			sources[i] = generate(dice{rand.New(rand.NewPCG(uint64(first+i), 0))})
		}
		for i, want := range runReference(t, sources)[:batchSize] {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			got, err := s.Call(ctx, run[0], lua.LString(sources[i]))
			cancel()
			if err != nil || joined(got) != want {
				t.Errorf("seed %d: error %v\n%s\n%s", first+i, err, firstDifference(joined(got), want), numbered(sources[i]))
			}
			lines += strings.Count(want, "\n")
			finished += strings.Count(want, `true "finished"`)
		}
	}
	t.Logf("compared %d lines; %d programs ran to their end", lines, finished)
	if !t.Failed() && finished < *programs/2 {
		t.Error("most programs end early, so they test little")
	}
}

func firstDifference(got, want string) string {
	gotLines, wantLines := strings.Split(got+"\n(end)", "\n"), strings.Split(want+"\n(end)", "\n")
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] {
			return fmt.Sprintf("record %d\n got %s\nwant %s", i+1, gotLines[i], wantLines[i])
		}
	}
	return ""
}

func numbered(source string) string {
	var text strings.Builder
	for i, line := range strings.Split(source, "\n") {
		fmt.Fprintf(&text, "%4d %s\n", i+1, line)
	}
	return text.String()
}

type dice struct{ *rand.Rand }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d dice) several(least, most int, separator string, one func() string) string {
	parts := make([]string, least+d.IntN(most-least+1))
	for i := range parts {
		parts[i] = one()
	}
	return strings.Join(parts, separator)
}

// fill replaces each $x in a template with what the letter x stands for.
func fill(template string, expand func(letter byte) string) string {
	var text strings.Builder
	for {
		plain, rest, found := strings.Cut(template, "$")
		text.WriteString(plain)
		if !found {
			return text.String()
		}
		text.WriteString(expand(rest[0]))
		template = rest[1:]
	}
}
