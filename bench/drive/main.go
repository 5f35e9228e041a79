// Command drive measures MCP servers side by side, taking turns between them,
// and prints Markdown tables.
//
//	drive [-rounds 5] [-only start,rtt,growth] [-over pipes] name='command args' ...
//
// Every server offers echo(text), rows(n), wait(n) and compute(n), and every
// reply is checked. The names star, lua, gosdk, mcpgo and floor have a meaning;
// any other is one more peer.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
)

func main() {
	rounds := flag.Int("rounds", 5, "turns per server; the median is reported")
	only := flag.String("only", "", "comma-separated measures, or growth")
	over := flag.String("over", "", "sockets or pipes; both by default")
	asJSON := flag.String("json", "", "print only the figures of this measure, as JSON")
	openAPI := flag.Bool("openapi", false, "compare servers of GitHub's OpenAPI document instead, ours last")
	flag.Parse()
	var subjects []subject
	for _, arg := range flag.Args() {
		name, command, _ := strings.Cut(arg, "=")
		subjects = append(subjects, subject{name, strings.Fields(command), *over == pipes.String()})
	}
	if *openAPI {
		printOpenAPI(subjects, *rounds)
		return
	}
	wanted := func(name string) bool { return *only == "" || slices.Contains(strings.Split(*only, ","), name) }
	if i := slices.IndexFunc(measures(), func(m measure) bool { return m.name == *asJSON }); i >= 0 {
		check(json.NewEncoder(os.Stdout).Encode(measures()[i].take(subjects, *rounds)))
		return
	}
	ours := slices.DeleteFunc(slices.Clone(subjects), func(s subject) bool { return !s.isOurs() })
	for _, c := range []connection{sockets, pipes} {
		if *over == "" || *over == c.String() {
			printTable(c, slices.DeleteFunc(measures(), func(m measure) bool { return !wanted(m.name) || m.once && c == pipes }), subjects, ours, *rounds)
		}
	}
	if wanted("growth") {
		printHeader("Ten times the", names(ours, " time"), names(ours, " memory"), []string{"Target"})
		for _, g := range growths() {
			printGrowth(g, ours, *rounds)
		}
	}
}

func names(subjects []subject, suffix string) (list []string) {
	for _, s := range subjects {
		list = append(list, s.name+suffix)
	}
	return list
}

func printRow(first string, rest ...[]string) {
	fmt.Println("|", strings.Join(append([]string{first}, slices.Concat(rest...)...), " | "), "|")
}

func printHeader(first string, rest ...[]string) {
	fmt.Println()
	printRow(first, rest...)
	fmt.Println("|---|" + strings.Repeat("--:|", len(slices.Concat(rest...))))
}

func printTable(c connection, rows []measure, subjects, ours []subject, rounds int) {
	if len(rows) == 0 {
		return
	}
	subjects = slices.Clone(subjects)
	for i := range subjects {
		subjects[i].over = c
	}
	printHeader("On "+c.String(), names(subjects, ""), names(ours, " ratio"), []string{"Target"})
	for _, m := range rows {
		printMeasure(m, subjects, rounds)
	}
}

func printMeasure(m measure, subjects []subject, rounds int) {
	results := m.take(subjects, rounds)
	cells := make([]string, len(subjects))
	var ratios []string
	for i, s := range subjects {
		if results[i].Figure > 0 {
			cells[i] = show(results[i].Figure)
		}
		if !s.isOurs() {
			continue
		}
		switch ratio := m.ratio(subjects, results, i); {
		case ratio == 0:
			ratios = append(ratios, "")
		case m.higherIsBetter:
			ratios = append(ratios, verdict(ratio, ratio < m.target))
		default:
			ratios = append(ratios, verdict(ratio, m.target > 0 && ratio > m.target))
		}
	}
	target := fmt.Sprint("≤ ", m.target)
	if m.target == 0 {
		target = ""
	} else if m.higherIsBetter {
		target = fmt.Sprint("≥ ", m.target)
	}
	printRow("`"+m.name+"`, "+m.unit, cells, ratios, []string{target})
}

func printGrowth(g growth, ours []subject, rounds int) {
	var times, memories []string
	for _, s := range ours {
		var time, memory []float64
		for range rounds {
			smallTime, smallMemory := g.run(s, g.size)
			largeTime, largeMemory := g.run(s, 10*g.size)
			time, memory = append(time, largeTime/smallTime), append(memory, largeMemory/smallMemory)
		}
		times = append(times, verdict(median(time), median(time) > growthTarget))
		memories = append(memories, verdict(median(memory), median(memory) > growthTarget))
	}
	printRow(fmt.Sprintf("%s: %d to %d", g.name, g.size, 10*g.size), times, memories, []string{fmt.Sprint("≤ ", growthTarget)})
}

func verdict(ratio float64, missed bool) string {
	if missed {
		return fmt.Sprintf("**%.2f** (missed)", ratio)
	}
	return fmt.Sprintf("%.2f", ratio)
}

// show writes three significant digits, and all the digits before the point.
func show(figure float64) string {
	return fmt.Sprintf("%.*f", max(0, 2-int(math.Floor(math.Log10(figure)))), figure)
}
