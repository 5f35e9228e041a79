package pysrc

import (
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"go.starlark.net/syntax"
)

func (p *parser) number() syntax.Expr {
	t := p.tok
	literal := &syntax.Literal{Token: syntax.INT, TokenPos: p.next(), Raw: t.text}
	hasBase := len(t.text) > 1 && strings.ContainsRune("xXoObB", rune(t.text[1]))
	if !hasBase && strings.ContainsAny(t.text, ".eE") {
		f, err := strconv.ParseFloat(t.text, 64)
		if err != nil {
			p.fail(literal.TokenPos, "syntax error: invalid float literal", "")
		}
		literal.Token, literal.Value = syntax.FLOAT, f
		return literal
	}
	if !hasBase && t.text[0] == '0' && strings.Trim(t.text, "0_") != "" {
		p.fail(literal.TokenPos, "syntax error: a number cannot start with 0", "remove the zero, or write 0o"+t.text[1:]+" for octal")
	}
	if small, err := strconv.ParseInt(t.text, 0, 64); err == nil {
		literal.Value = small
	} else if large, ok := new(big.Int).SetString(t.text, 0); ok {
		literal.Value = large
	} else {
		p.fail(literal.TokenPos, "syntax error: invalid int literal", "")
	}
	return literal
}

// strings parses literals that stand side by side, as one.
func (p *parser) strings() syntax.Expr {
	literal := &syntax.Literal{Token: syntax.STRING, TokenPos: p.pos(), Raw: p.tok.text}
	var parts []Part
	for first := true; p.tok.kind == quoted || p.tok.kind == fOpen; first = false {
		text := p.tok.text
		n := strings.IndexAny(text, `"'`)
		raw, isBytes := strings.ContainsAny(text[:n], "rR"), strings.ContainsAny(text[:n], "bB")
		if first && isBytes {
			literal.Token = syntax.BYTES
		} else if isBytes != (literal.Token == syntax.BYTES) {
			p.fail(p.pos(), "syntax error: bytes and a string cannot be joined", "put the comma that is missing between them")
		}
		if p.tok.kind == fOpen {
			p.next()
			parts = p.fParts(parts, raw)
		} else {
			quote := len(quoteOf(text[n:]))
			parts = append(parts, Part{Text: p.unescape(text[n+quote:len(text)-quote], raw, isBytes)})
		}
		p.next()
	}
	if parts = joinTexts(parts); len(parts) == 1 && parts[0].X == nil {
		literal.Value = parts[0].Text
		return literal
	}
	return &FString{literal, parts}
}

func joinTexts(parts []Part) []Part {
	if len(parts) == 1 {
		return parts
	}
	var joined []Part
	var text strings.Builder
	for _, part := range parts {
		if text.WriteString(part.Text); part.X == nil {
			continue
		}
		if text.Len() > 0 {
			joined = append(joined, Part{Text: text.String()})
		}
		text.Reset()
		joined = append(joined, part)
	}
	if text.Len() > 0 || joined == nil {
		joined = append(joined, Part{Text: text.String()})
	}
	return joined
}

// fParts parses text and fields in turn. Text, which may be empty, comes first and last.
func (p *parser) fParts(parts []Part, raw bool) []Part {
	for {
		text := strings.ReplaceAll(strings.ReplaceAll(p.tok.text, "{{", "{"), "}}", "}")
		parts = append(parts, Part{Text: p.unescape(text, raw, false)})
		if p.next(); !p.at("{") {
			return parts
		}
		start := p.tok.offset + 1
		field := Part{Pos: p.next(), X: p.expressions()}
		echoes := p.accept("=")
		if echoes {
			parts = append(parts, Part{Text: p.src[start : start+len(strings.TrimSuffix(p.src[start:p.tok.offset], "!"))]})
		}
		if p.tok.kind == conversion {
			field.Conversion = p.tok.text[0]
			p.next()
		}
		if p.accept(":") {
			field.Spec = joinTexts(p.fParts(nil, raw))
		} else if echoes && field.Conversion == 0 {
			field.Conversion = 'r'
		}
		p.expect("}")
		parts = append(parts, field)
	}
}

// unescape reads the inside of the current token. As in Python, an unknown escape keeps its backslash.
func (p *parser) unescape(text string, raw, isBytes bool) string {
	if raw || !strings.Contains(text, `\`) {
		return text
	}
	out := make([]byte, 0, len(text))
	for {
		before, rest, found := strings.Cut(text, `\`)
		if out = append(out, before...); !found {
			return string(out)
		}
		if rest == "" {
			return string(out) + `\`
		}
		text = rest[1:]
		if i := strings.IndexByte(`abfnrtv\'"`, rest[0]); i >= 0 {
			out = append(out, "\a\b\f\n\r\t\v\\'\""[i])
			continue
		}
		switch c := rest[0]; {
		case c == '\n':
		case c == 'x' || c == 'u' || c == 'U' || '0' <= c && c <= '7':
			code, size := p.characterCode(rest)
			if text = rest[size:]; !isBytes || c == 'u' || c == 'U' {
				out = utf8.AppendRune(out, code)
			} else if out = append(out, byte(code)); code > 255 {
				p.fail(p.pos(), `syntax error: invalid escape sequence \`+rest[:size], "")
			}
		case c == 'N' && strings.HasPrefix(text, "{"):
			p.fail(p.pos(), `Starlark has no \N{name} escape`, `write the character itself, or its code, as in "\u00e9"`)
		default:
			out = append(out, '\\', c)
		}
	}
}

// characterCode reads the x41, u0041, U00000041 or 101 that escape starts with.
func (p *parser) characterCode(escape string) (code rune, size int) {
	start, base := 1, 16
	switch escape[0] {
	case 'x':
		size = 3
	case 'u':
		size = 5
	case 'U':
		size = 9
	default:
		start, base, size = 0, 8, min(3, span(escape, func(r rune) bool { return '0' <= r && r <= '7' }))
	}
	written := escape[:min(size, len(escape))]
	n, err := strconv.ParseUint(written[start:], base, 31)
	if err != nil || len(written) < size || !utf8.ValidRune(rune(n)) {
		p.fail(p.pos(), `syntax error: invalid escape sequence \`+strings.ToValidUTF8(written, ""), `double the backslash, or write a raw string, as in r"C:\users"`)
	}
	return rune(n), size
}
