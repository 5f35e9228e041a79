package pyfmt

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
)

// oracle answers each line of "operation, type, value, argument" as Python does.
const oracle = `
import sys
if sys.version_info < (3, 11): sys.exit("too old")
for line in sys.stdin:
    op, kind, text, arg = line.rstrip("\n").split("\t")
    value = {"int": int, "float": float, "str": str}[kind](text)
    try:
        print(format(value, arg) if op == "format" else round(value, int(arg)))
    except ValueError:
        print("error")
`

func TestAgreesWithPython(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var questions, answers []string
	for range 20_000 {
		question, answer := randomCase(r)
		questions, answers = append(questions, question), append(answers, answer)
	}
	python := exec.CommandContext(t.Context(), "python3", "-X", "utf8", "-c", oracle)
	python.Stdin = strings.NewReader(strings.Join(questions, "\n"))
	out, err := python.Output()
	if err != nil && len(out) == 0 && os.Getenv("MCPSCRIPT_TEST_ALL") == "" {
		t.Skip("needs python3, 3.11 or later:", err)
	} else if err != nil {
		t.Fatal(err)
	}
	wants, wrong := strings.Split(strings.ReplaceAll(string(out), "\r", ""), "\n"), 0
	for i, got := range answers {
		if got != wants[i] {
			t.Errorf("%q: got %q, want %q", questions[i], got, wants[i])
			if wrong++; wrong == 20 {
				t.FailNow()
			}
		}
	}
}

func randomCase(r *rand.Rand) (question, answer string) {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	maybe := func(choices ...string) string { return pick("", "", pick(choices...)) }
	specText := maybe("<", ">", "^", "=", "*^", "0=", "é>") + maybe("+", "-", " ") + maybe("", "z") + maybe("", "#") +
		maybe("0") + maybe("1", "8", "13") + maybe(",", "_") + maybe(".0", ".1", ".2", ".5", ".20", ".") +
		pick("", "", "f", "d", pick(strings.Split("beEFgGosxX%q", "")...))
	n := big.NewInt((r.Int64() - r.Int64()) >> r.IntN(64))
	f := float64(r.IntN(4000)-2000) * math.Pow10(r.IntN(26)-9) / 8
	if r.IntN(10) == 0 {
		f, _ = strconv.ParseFloat(pick("inf", "-inf", "nan", "-0", "0", "0.5", "2.675", "9.9999999", "1e16", "-1e-7"), 64)
	}
	floatText, decimals := strconv.FormatFloat(f, 'g', -1, 64), r.IntN(14)-7
	spec, parseErr := Parse(specText)
	var err error
	switch r.IntN(8) {
	case 0:
		return fmt.Sprintf("round\tint\t%d\t%d", n, decimals), RoundInt(n, decimals).String()
	case 1:
		answer, _ = Spec{precision: -1}.Float(RoundFloat(f, decimals))
		return fmt.Sprintf("round\tfloat\t%s\t%d", floatText, decimals), answer
	case 2:
		question = "str\tgrüße"
		answer, err = spec.String("grüße")
	case 3, 4:
		question = "int\t" + n.String()
		answer, err = spec.Int(n)
	default:
		question = "float\t" + floatText
		answer, err = spec.Float(f)
	}
	if err != nil || parseErr != nil {
		answer = "error"
	}
	return "format\t" + question + "\t" + specText, answer
}
