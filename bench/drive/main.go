// Command drive measures MCP servers side by side, taking turns between them,
// and prints Markdown tables.
//
//	drive [-rounds 5] [-only start,rtt,growth] name='command args' ...
//
// Every server offers echo(text), rows(n), wait(n) and compute(n), and every
// reply is checked. The names star, lua, gosdk, mcpgo and floor have a meaning;
// any other is one more peer.
package main

import (
	"flag"
	"fmt"
	"math"
	"slices"
	"strings"
)

func main() {
	rounds := flag.Int("rounds", 5, "turns per server; the median is reported")
	only := flag.String("only", "", "comma-separated measures, or growth")
	once := flag.String("once", "", "print one figure of this measure for the first server")
	openAPI := flag.Bool("openapi", false, "compare servers of GitHub's OpenAPI document instead, ours last")
	flag.Parse()
	var subjects []subject
	for _, arg := range flag.Args() {
		name, command, _ := strings.Cut(arg, "=")
		subjects = append(subjects, subject{name, strings.Fields(command)})
	}
	if *openAPI {
		printOpenAPI(subjects, *rounds)
		return
	}
	wanted := func(name string) bool { return *only == "" || slices.Contains(strings.Split(*only, ","), name) }
	if i := slices.IndexFunc(measures(), func(m measure) bool { return m.name == *once }); i >= 0 {
		fmt.Println(measures()[i].run(subjects[0]))
		return
	}
	ours := slices.DeleteFunc(slices.Clone(subjects), func(s subject) bool { return !s.isOurs() })
	printHeader("Measure", names(subjects, ""), names(ours, " ratio"), []string{"Target"})
	for _, m := range measures() {
		if wanted(m.name) {
			printMeasure(m, subjects, *rounds)
		}
	}
	if wanted("growth") {
		fmt.Println()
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
	printRow(first, rest...)
	fmt.Println("|---|" + strings.Repeat("--:|", len(slices.Concat(rest...))))
}

func printMeasure(m measure, subjects []subject, rounds int) {
	figures := make([][]float64, len(subjects))
	for range rounds {
		for i, s := range subjects {
			if m.skips == nil || !m.skips(s) {
				figures[i] = append(figures[i], m.take(s))
			}
		}
	}
	cells := make([]string, len(subjects))
	var rivals, ours []float64
	for i, s := range subjects {
		if figures[i] == nil {
			continue
		}
		figure := median(figures[i])
		if cells[i] = show(figure); s.isOurs() {
			ours = append(ours, figure)
		} else if m.rivals(s) {
			rivals = append(rivals, figure)
		}
	}
	ratios := make([]string, len(ours))
	for i, figure := range ours {
		if rivals != nil && m.higherIsBetter {
			ratio := figure / slices.Max(rivals)
			ratios[i] = verdict(ratio, ratio < m.target)
		} else if rivals != nil {
			ratio := figure / slices.Min(rivals)
			ratios[i] = verdict(ratio, m.target > 0 && ratio > m.target)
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
