package xml

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// An expression is a compiled XPath 1.0, which serves one search of one tree.
type expression func(at focus) result

var xpathToken = sync.OnceValue(func() *regexp.Regexp {
	const name = `[\pL_][\pL\pN\pM_.·-]*`
	return regexp.MustCompile(`"[^"]*"|'[^']*'|\d+\.?\d*|\.\d+|` + name + `(?::(?:` + name + `|\*))?|//|::|\.\.|[!<>]=|\S`)
})

// A compiler keeps its first error, and has no more tokens after it.
type compiler struct {
	*search
	tokens []string
	depth  int
}

func (s *search) compile(path string) (expression, error) {
	c := &compiler{search: s, tokens: xpathToken().FindAllString(path, -1)}
	compiled := c.expression()
	if len(c.tokens) > 0 {
		c.refuse("something follows its end")
	}
	return compiled, s.err
}

func (c *compiler) refuse(format string, args ...any) {
	c.fail(fmt.Errorf(format, args...))
	c.tokens = nil
}

func (c *compiler) peek(ahead int) string {
	if ahead < len(c.tokens) {
		return c.tokens[ahead]
	}
	return ""
}

func (c *compiler) next() string {
	token := c.peek(0)
	c.tokens = c.tokens[min(1, len(c.tokens)):]
	return token
}

func (c *compiler) take(token string) bool { return c.peek(0) == token && c.next() != "" }

func (c *compiler) expect(token string) {
	if !c.take(token) {
		c.want(strconv.Quote(token))
	}
}

func (c *compiler) want(what string) {
	if len(c.tokens) == 0 {
		c.refuse("it ends where %s should be", what)
	} else {
		c.refuse("want %s, got %.40q", what, c.peek(0))
	}
}

func (c *compiler) expression() expression {
	if c.depth++; c.depth > limits.XMLDepth {
		c.refuse("it is nested deeper than the limit of %d", limits.XMLDepth)
		return nil
	}
	defer func() { c.depth-- }()
	return c.binary([][]string{{"or"}, {"and"}, {"=", "!="}, {"<", "<=", ">", ">="}, {"+", "-"}, {"*", "div", "mod"}})
}

// binary reads operators by levels, of which the first binds loosest.
func (c *compiler) binary(levels [][]string) expression {
	if len(levels) == 0 {
		return c.signed()
	}
	left := c.binary(levels[1:])
	for slices.Contains(levels[0], c.peek(0)) {
		operator := c.next()
		left = c.operation(operator, left, c.binary(levels[1:]))
	}
	return left
}

func (c *compiler) operation(operator string, left, right expression) expression {
	switch operator {
	case "or":
		return func(at focus) result { return asBoolean(left(at)) || asBoolean(right(at)) }
	case "and":
		return func(at focus) result { return asBoolean(left(at)) && asBoolean(right(at)) }
	case "+":
		return func(at focus) result { return asNumber(left(at)) + asNumber(right(at)) }
	case "-":
		return func(at focus) result { return asNumber(left(at)) - asNumber(right(at)) }
	case "*":
		return func(at focus) result { return asNumber(left(at)) * asNumber(right(at)) }
	case "div":
		return func(at focus) result { return asNumber(left(at)) / asNumber(right(at)) }
	case "mod":
		return func(at focus) result { return math.Mod(asNumber(left(at)), asNumber(right(at))) }
	}
	return func(at focus) result { return c.compare(operator, left(at), right(at)) }
}

func (c *compiler) signed() expression {
	if c.peek(0) != "-" {
		return c.union()
	}
	sign := 1.0
	for c.take("-") {
		sign = -sign
	}
	operand := c.union()
	return func(at focus) result { return sign * asNumber(operand(at)) }
}

func (c *compiler) union() expression {
	parts := []expression{c.path()}
	for c.take("|") {
		parts = append(parts, c.path())
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return func(at focus) result {
		var all nodeSet
		for _, part := range parts {
			all = append(all, c.asNodes(part(at))...).sorted()
		}
		return all
	}
}

func (c *compiler) path() expression {
	if first := c.peek(0); first == "/" || first == "//" {
		var steps []step
		if after := c.peek(1); first == "/" && !isName(after) && !slices.Contains([]string{"*", "@", ".", ".."}, after) {
			c.next()
		} else {
			steps = c.steps()
		}
		// In a predicate it would otherwise be found anew for every node.
		found := sync.OnceValue(func() nodeSet { return c.follow(nodeSet{c.tree.document}, steps) })
		return func(focus) result { return found() }
	}
	start := c.primary()
	if start == nil {
		steps := append([]step{c.step()}, c.steps()...)
		return func(at focus) result { return c.follow(nodeSet{at.node}, steps) }
	}
	predicates, steps := c.predicates(), c.steps()
	if predicates == nil && steps == nil {
		return start
	}
	return func(at focus) result { return c.follow(c.filter(c.asNodes(start(at)), predicates), steps) }
}

// primary returns nil where a step comes instead.
func (c *compiler) primary() expression {
	token := c.peek(0)
	switch number := parseNumber(token); {
	case c.take("("):
		defer c.expect(")")
		return c.expression()
	case len(token) > 1 && (token[0] == '"' || token[0] == '\''):
		c.next()
		return func(focus) result { return token[1 : len(token)-1] }
	case !math.IsNaN(number):
		c.next()
		return func(focus) result { return number }
	case isName(token) && c.peek(1) == "(" && !isKindTest(token):
		return c.call()
	}
	return nil
}

func (c *compiler) call() expression {
	name := c.next()
	c.expect("(")
	var arguments []expression
	for more := c.peek(0) != ")"; more; more = c.take(",") {
		arguments = append(arguments, c.expression())
	}
	c.expect(")")
	f, known := c.function(name)
	if !known {
		c.refuse("XPath 1.0 has no function %.40q", name)
	} else if len(arguments) < f.fewest || len(arguments) > f.most {
		c.refuse("%s does not take %d arguments", name, len(arguments))
	}
	if len(arguments) == 0 { // most functions then take the node that they are at
		arguments = append(arguments, func(at focus) result { return nodeSet{at.node} })
	}
	return func(at focus) result {
		values := make([]result, len(arguments))
		for i, argument := range arguments {
			values[i] = argument(at)
		}
		return f.run(at, values)
	}
}

// steps reads those that each come after a slash.
func (c *compiler) steps() (steps []step) {
	for c.peek(0) == "/" || c.peek(0) == "//" {
		if c.next() == "//" {
			steps = append(steps, step{axis: axisNamed("descendant-or-self"), test: anyNode})
		}
		steps = append(steps, c.step())
	}
	return steps
}

func (c *compiler) step() (s step) {
	name, kind := "child", elementNode
	switch {
	case c.take("."):
		return step{axis: axisNamed("self"), test: anyNode, predicates: c.predicates()}
	case c.take(".."):
		return step{axis: axisNamed("parent"), test: anyNode, predicates: c.predicates()}
	case c.take("@"):
		name = "attribute"
	case c.peek(1) == "::":
		name = c.next()
		c.next()
	}
	if s.axis = axisNamed(name); s.axis == nil {
		c.refuse("there is no axis %.40q", name)
	} else if name == "attribute" {
		kind = attributeNode
	}
	s.test = c.nodeTest(kind)
	if c.peek(0) == "[" && c.peek(2) == "]" {
		s.enough, _ = strconv.Atoi(c.peek(1)) // 0 for any other predicate
	}
	s.predicates = c.predicates()
	return s
}

// nodeTest lets a plain name match in any namespace. So does one whose prefix
// the text lacks, so that soap:Body finds s:Body.
func (c *compiler) nodeTest(kind nodeKind) func(*node) bool {
	if c.peek(0) != "*" && !isName(c.peek(0)) {
		c.want("a name")
		return nil
	}
	name := c.next()
	if isKindTest(name) && c.take("(") {
		c.expect(")")
		return func(n *node) bool { return name == "node" || name == "text" && n.kind == textNode }
	}
	prefix, local, hasPrefix := strings.Cut(name, ":")
	if !hasPrefix {
		return func(n *node) bool { return n.kind == kind && (name == "*" || n.name.Local == name) }
	}
	namespace, known := c.tree.prefixes[prefix]
	if !known {
		namespace = prefix
	}
	return func(n *node) bool {
		return n.kind == kind && (local == "*" || n.name.Local == local) && (!known && local != "*" || n.namespace() == namespace)
	}
}

func (c *compiler) predicates() (all []expression) {
	for c.take("[") {
		all = append(all, c.expression())
		c.expect("]")
	}
	return all
}

func anyNode(*node) bool { return true }

func isKindTest(name string) bool {
	return name == "node" || name == "text" || name == "comment" || name == "processing-instruction"
}

func isName(token string) bool {
	first, _ := utf8.DecodeRuneInString(token)
	return first == '_' || unicode.IsLetter(first)
}
