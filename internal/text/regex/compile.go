package regex

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A Pattern is a compiled expression. Goroutines can share one.
type Pattern struct {
	Names []string // of the groups, from group 0; "" for one with only a number
	Flags int      // with those that the pattern sets itself

	code      []instruction
	registers int // two for each group, and one for each loop
	choices   int // how many instructions have a memo
	first     *byteSet
	leading   *class // x in a pattern that starts with x+: if it fails at a place, it does along the rest of that run
	remembers bool   // no backreference makes a place's outcome depend on the way there
}

type opcode uint8

const (
	opMatch opcode = iota
	opText
	opClass
	opRun   // any number of a class, most first
	opSplit // goes on at next, or failing that at other
	opJump
	opSave // the place goes into register other
	opLoop // to next, unless the place is still that in register other
	opAssert
	opDollar
	opSame // the text of group other
	opLook // runs what follows up to its opMatch, from other characters back, and goes on at next
)

type instruction struct {
	op          opcode
	assertion   syntax.Op
	next, other int
	memo        int    // its bit among a place's choices; -1 inside a lookaround
	text        string // of opText; the mark of opLook
	class       *class
	follow      *byteSet // what next can start with
	keepsAll    bool     // of opRun: nothing that it could give back lets the rest go on
}

// Compile reads a pattern.
func Compile(text string, flags int) (*Pattern, error) {
	if len(text) > limits.PatternBytes {
		return nil, fmt.Errorf("the pattern is longer than the limit of %d bytes", limits.PatternBytes)
	}
	expr, flags, err := translate(text, flags, true)
	if err != nil {
		return nil, err
	}
	tree, err := syntax.Parse(expr, syntax.Perl)
	if bad, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, fmt.Errorf("%s in the pattern `%.200s`", bad.Code, text)
	} else if err != nil {
		return nil, err
	}
	c := compiler{Pattern: &Pattern{Flags: flags, remembers: true}, groups: map[int]int{}, classes: map[*syntax.Regexp]*class{}}
	for i, name := range tree.CapNames() {
		if !strings.HasPrefix(name, markPrefix) {
			c.groups[i], c.Names = len(c.Names), append(c.Names, name)
		}
	}
	c.registers = 2 * len(c.Names)
	if c.compile(tree); c.err != nil {
		return nil, fmt.Errorf("%w in the pattern `%.200s`", c.err, text)
	}
	c.add(instruction{op: opMatch})
	for pc, in := range c.code {
		if in.op == opRun || in.op == opSplit {
			follow := c.firstBytes(in.next)
			c.code[pc].follow, c.code[pc].keepsAll = follow, in.op == opRun && !follow.meets(in.class)
		}
	}
	c.first, c.leading = c.firstBytes(0), c.leadingRun()
	return c.Pattern, nil
}

func (c *compiler) leadingRun() *class {
	code := c.code
	for code[0].op == opSave {
		code = code[1:]
	}
	if code[0].op != opClass || code[1].op != opRun || code[0].class != code[1].class || !c.remembers {
		return nil
	}
	return code[0].class
}

type compiler struct {
	*Pattern
	groups  map[int]int               // Python's number for each of the parser's
	classes map[*syntax.Regexp]*class // a counted repeat compiles its body many times
	looking int
	err     error
}

func (c *compiler) add(in instruction) (pc int) {
	if len(c.code) >= limits.PatternSteps {
		c.err = errors.New("too many repeats")
	}
	if in.memo, in.next = -1, len(c.code)+1; c.looking == 0 && (in.op == opRun || in.op == opSplit) {
		in.memo = c.choices
		c.choices++
	}
	c.code = append(c.code, in)
	return len(c.code) - 1
}

// classOf returns nil unless re is one character.
func (c *compiler) classOf(re *syntax.Regexp) *class {
	switch {
	case c.classes[re] != nil:
	case re.Op == syntax.OpCharClass || re.Op == syntax.OpNoMatch:
		c.classes[re] = newClass(re.Rune)
	case re.Op == syntax.OpAnyChar:
		c.classes[re] = newClass([]rune{0, unicode.MaxRune})
	case re.Op == syntax.OpAnyCharNotNL:
		c.classes[re] = newClass([]rune{0, '\n' - 1, '\n' + 1, unicode.MaxRune})
	case re.Op != syntax.OpLiteral || len(re.Rune) != 1:
	case re.Flags&syntax.FoldCase != 0:
		c.classes[re] = foldedClass(re.Rune[0])
	default:
		c.classes[re] = newClass([]rune{re.Rune[0], re.Rune[0]})
	}
	return c.classes[re]
}

func (c *compiler) compile(re *syntax.Regexp) {
	if c.err != nil {
		return
	}
	switch re.Op {
	case syntax.OpEmptyMatch:
	case syntax.OpCharClass, syntax.OpNoMatch, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		c.add(instruction{op: opClass, class: c.classOf(re)})
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 {
			c.add(instruction{op: opText, text: string(re.Rune)})
			break
		}
		for _, r := range re.Rune {
			c.add(instruction{op: opClass, class: foldedClass(r)})
		}
	case syntax.OpConcat:
		for _, sub := range re.Sub {
			c.compile(sub)
		}
	case syntax.OpAlternate:
		c.alternate(re.Sub)
	case syntax.OpCapture:
		c.group(re)
	case syntax.OpStar:
		c.repeat(re, 0, -1)
	case syntax.OpPlus:
		c.repeat(re, 1, -1)
	case syntax.OpQuest:
		c.repeat(re, 0, 1)
	case syntax.OpRepeat:
		c.repeat(re, re.Min, re.Max)
	default:
		c.add(instruction{op: opAssert, assertion: re.Op})
	}
}

func (c *compiler) alternate(options []*syntax.Regexp) {
	var jumps []int
	for _, option := range options[:len(options)-1] {
		split := c.add(instruction{op: opSplit})
		c.compile(option)
		jumps = append(jumps, c.add(instruction{op: opJump}))
		c.code[split].other = len(c.code)
	}
	c.compile(options[len(options)-1])
	for _, jump := range jumps {
		c.code[jump].next = len(c.code)
	}
}

// repeat takes -1 for no most.
func (c *compiler) repeat(re *syntax.Regexp, least, most int) {
	body, greedy := re.Sub[0], re.Flags&syntax.NonGreedy == 0
	for range least {
		c.compile(body)
	}
	var splits []int
	switch {
	case most >= 0:
		for range most - least {
			splits = append(splits, c.add(instruction{op: opSplit}))
			c.compile(body)
		}
	case greedy && c.classOf(body) != nil:
		c.add(instruction{op: opRun, class: c.classOf(body)})
	default:
		start := c.registers
		c.registers++
		splits = []int{c.add(instruction{op: opSplit})}
		c.add(instruction{op: opSave, other: start})
		c.compile(body)
		back := c.add(instruction{op: opLoop, other: start})
		c.code[back].next = splits[0]
	}
	for _, pc := range splits {
		split := &c.code[pc]
		if split.other = len(c.code); !greedy {
			split.next, split.other = split.other, split.next
		}
	}
}

func (c *compiler) group(re *syntax.Regexp) {
	mark, marked := strings.CutPrefix(re.Name, markPrefix)
	switch name, isSame := strings.CutPrefix(mark, markSame); {
	case !marked:
		c.add(instruction{op: opSave, other: 2 * c.groups[re.Cap]})
		c.compile(re.Sub[0])
		c.add(instruction{op: opSave, other: 2*c.groups[re.Cap] + 1})
	case mark == markDollar:
		c.add(instruction{op: opDollar})
	case isSame:
		group := c.Group(name)
		if c.remembers = false; group <= 0 {
			c.err = fmt.Errorf("no group %s", name)
		}
		c.add(instruction{op: opSame, other: group})
	default:
		look := c.add(instruction{op: opLook, text: mark})
		if mark == markBehind || mark == markNotBehind {
			c.code[look].other = c.fixedWidth(re.Sub[0])
		}
		c.looking++
		c.compile(re.Sub[0])
		c.looking--
		end := c.add(instruction{op: opMatch})
		c.code[look].next = end + 1
	}
}

// Group returns the number of the group with a name, or with a number in digits, or -1.
func (p *Pattern) Group(name string) int {
	if n, err := strconv.ParseUint(name, 10, 31); err == nil && int(n) < len(p.Names) {
		return int(n)
	} else if name == "" {
		return -1
	}
	return slices.Index(p.Names, name)
}

// fixedWidth counts the characters that a lookbehind matches.
func (c *compiler) fixedWidth(re *syntax.Regexp) (width int) {
	fixed := true
	switch re.Op {
	case syntax.OpLiteral:
		width = len(re.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		width = 1
	case syntax.OpStar, syntax.OpPlus, syntax.OpQuest, syntax.OpRepeat:
		width, fixed = re.Min*c.fixedWidth(re.Sub[0]), re.Op == syntax.OpRepeat && re.Min == re.Max
	case syntax.OpAlternate:
		width = c.fixedWidth(re.Sub[0])
		fixed = !slices.ContainsFunc(re.Sub[1:], func(sub *syntax.Regexp) bool { return c.fixedWidth(sub) != width })
	case syntax.OpCapture, syntax.OpConcat:
		if strings.HasPrefix(re.Name, markPrefix) && re.Name != markPrefix+markAtomic {
			fixed = !strings.HasPrefix(re.Name, markPrefix+markSame)
			break
		}
		for _, sub := range re.Sub {
			width += c.fixedWidth(sub)
		}
	}
	if !fixed {
		c.err = errors.New("a lookbehind of no fixed width")
	}
	return width
}

// firstBytes returns what a match from pc can start with, or nil if that is not plain from the next few instructions.
func (p *Pattern) firstBytes(pc int) *byteSet {
	const furthest = 64
	set := new(byteSet)
	for todo, steps := []int{pc}, 0; len(todo) > 0; steps++ {
		pc, todo = todo[0], todo[1:]
		switch in := &p.code[pc]; {
		case steps == furthest || in.op == opMatch || in.op == opSame || in.op == opLook && in.text == markAtomic:
			return nil
		case in.op == opText:
			set[in.text[0]] = true
		case in.op == opClass:
			set.addClass(in.class)
		case in.op == opRun:
			set.addClass(in.class)
			todo = append(todo, in.next)
		case in.op == opSplit:
			todo = append(todo, in.next, in.other)
		case in.op == opLoop:
			todo = append(todo, in.next, pc+1)
		default:
			todo = append(todo, in.next)
		}
	}
	return set
}
