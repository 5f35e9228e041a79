package yaml

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode"

	lenient "go.yaml.in/yaml/v3"
	"go.yaml.in/yaml/v4"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
)

// parse returns a node for each document. The parser of YAML 1.2 refuses some
// slips that most tools accept, such as "it\'s" and [-], so the older one gets
// a second try. If both fail, the error is the first one's.
func parse(ctx context.Context, text string) ([]*yaml.Node, error) {
	source := withKnownDirectives(text)
	nodes, err := decodeAll[yaml.Node](yaml.NewDecoder(document.Until(ctx, strings.NewReader(source))).Decode)
	if err == nil {
		err = checkDocumentEnds(nodes)
	}
	if err == nil {
		return nodes, nil
	}
	older, olderErr := decodeAll[lenient.Node](lenient.NewDecoder(document.Until(ctx, strings.NewReader(source))).Decode)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case olderErr != nil:
		return nil, document.WithSpaceHint(text, syntaxError(text, err))
	}
	return convertAll(older, map[*lenient.Node]*yaml.Node{}), nil
}

func decodeAll[Node any](decode func(any) error) (nodes []*Node, err error) {
	for {
		node := new(Node)
		if err := decode(node); errors.Is(err, io.EOF) {
			return nodes, nil
		} else if err != nil {
			return nil, err
		}
		nodes = append(nodes, node)
	}
}

// convertAll copies the older parser's nodes, whose kinds and styles have the same numbers.
func convertAll(nodes []*lenient.Node, anchored map[*lenient.Node]*yaml.Node) []*yaml.Node {
	converted := make([]*yaml.Node, len(nodes))
	for i, n := range nodes {
		converted[i] = &yaml.Node{
			Kind: yaml.Kind(n.Kind), Style: yaml.Style(n.Style), Tag: n.Tag, Value: n.Value, Alias: anchored[n.Alias], Line: n.Line, Column: n.Column,
		}
		if n.Anchor != "" {
			anchored[n] = converted[i]
		}
		converted[i].Content = convertAll(n.Content, anchored)
	}
	return converted
}

// checkDocumentEnds catches the parser reading on past the end of a document
// that is one block of text with no indentation.
func checkDocumentEnds(nodes []*yaml.Node) error {
	for _, n := range nodes {
		root := n.Content[0]
		if root.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 {
			continue
		}
		for word := range strings.FieldsSeq(root.Value) {
			if word == "---" || word == "..." {
				return yamlError(root, "this block of text holds %s, which may end the document\nindent the block", word)
			}
		}
	}
	return nil
}

// withKnownDirectives turns into comments the directives that the parser would
// refuse: "%YAML 1.2", and the reserved ones, which a reader is to ignore.
func withKnownDirectives(text string) string {
	if !strings.HasPrefix(text, "%") && !strings.Contains(text, "\n%") {
		return text
	}
	edited, offset, between := []byte(text), 0, true // between documents
	for line := range strings.Lines(text) {
		words := strings.Fields(line[:min(len(line), 80)])
		switch {
		case between && line[0] == '%':
			if words[0] != "%TAG" && (words[0] != "%YAML" || len(words) > 1 && strings.HasPrefix(words[1], "1.")) {
				edited[offset] = '#'
			}
		case len(words) > 0 && words[0][0] != '#':
			between = line[0] == '.' && words[0] == "..."
		}
		offset += len(line)
	}
	return string(edited)
}

func yamlError(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("line %d, column %d: %s", n.Line, n.Column, fmt.Sprintf(format, args...))
}

func syntaxError(text string, err error) error {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return err
	}
	message := failure.Message
	if from := failure.ContextMark; from.Line > 0 && from.Line != failure.Mark.Line {
		message += fmt.Sprintf(", %s that starts on line %d", failure.ContextMsg, from.Line)
	}
	control := strings.IndexFunc(text, func(r rune) bool { return unicode.IsControl(r) && !unicode.IsSpace(r) })
	switch {
	case strings.Contains(message, "control characters") && control >= 0:
		return document.ErrorAt(text, control, message)
	case strings.Contains(message, "max depth"):
		return fmt.Errorf("nested deeper than %d levels", limits.NestingDepth)
	case strings.Contains(message, "cannot start any token") && strings.Contains(text, "\n\t"):
		message += "\nindent with spaces, not tabs"
	case strings.Contains(message, "mapping values are not allowed"):
		message += "\ncheck the indentation, and quote a value that holds \": \""
	}
	if failure.Mark.Line > 0 {
		message = failure.Mark.String() + ": " + message
	}
	return errors.New(message)
}
