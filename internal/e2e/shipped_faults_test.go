package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpscript/mcpscript/internal/testkit"
)

func TestTheFilesystemServerKeepsHardLinks(t *testing.T) {
	t.Parallel()
	first := testkit.WriteFile(t, "first.txt", "one")
	second := filepath.Join(filepath.Dir(first), "second.txt")
	testkit.Must(t, os.Link(first, second))
	s := testkit.Serve(t, shipped("filesystem.star"), "--", filepath.Dir(first))
	for _, c := range [][3]string{
		{"edit_file", `{"path":"first.txt","edits":[{"oldText":"one","newText":"two"}]}`, "two"},
		{"write_file", `{"path":"first.txt","content":"three"}`, "three"},
	} {
		wantResult(t, s.Call(c[0], c[1]), false, "first.txt")
		if got := testkit.ReadFile(t, second); got != c[2] {
			t.Errorf("after %s the other name has %q", c[0], got)
		}
	}
}

func TestTheTimeServerOnDaysWhenTheClocksChange(t *testing.T) {
	t.Parallel()
	on := func(day string) func(clock string) testkit.Result {
		stopped := fmt.Sprintf("local time = setmetatable({now = function() return time.parse('%sT17:00:00Z') end}, {__index = time})\n", day)
		s := testkit.Serve(t, testkit.WriteFile(t, "time.lua", stopped+testkit.ReadFile(t, shipped("time.lua"))))
		return func(clock string) testkit.Result {
			return s.Call("convert_time", `{"source_timezone":"America/New_York","time":"`+clock+`","target_timezone":"UTC"}`)
		}
	}
	spring, autumn := on("2026-03-08"), on("2026-11-01")
	wantResult(t, spring("02:30"), true, "the clocks skip it")
	wantResult(t, spring("01:59"), false, "T06:59:00+00:00")
	wantResult(t, spring("03:00"), false, "T07:00:00+00:00")
	wantResult(t, autumn("01:30"), false, "T05:30:00+00:00", "01:30 comes twice")
	for _, clock := range []string{"00:59", "02:00"} {
		if got := autumn(clock); got.IsError || strings.Contains(got.Text, "twice") {
			t.Errorf("%s gave %s", clock, got.Text)
		}
	}
}
