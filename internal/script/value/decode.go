package value

import (
	"bytes"
	"fmt"
	"strconv"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// JSON is a Value held as JSON text. Walk checks the text as it goes; a syntax
// error wraps a *rawjson.SyntaxError.
type JSON []byte

func (j JSON) Kind() Kind {
	s := rawjson.Scan(j)
	switch s.Peek() {
	case '{':
		return KindDict
	case '[':
		return KindList
	case '"':
		return KindString
	case 't', 'f':
		return KindBool
	case 'n':
		return KindNull
	}
	if bytes.ContainsAny(j, ".eE") {
		return KindFloat
	}
	return KindInt
}

func (j JSON) Walk(sink Sink) error {
	s := rawjson.Scan(j)
	if err := walkJSON(&s, sink); err != nil {
		return err
	}
	return s.End()
}

func walkJSON(s *rawjson.Scanner, sink Sink) error {
	switch s.Peek() {
	case '{':
		return walkObject(s, sink)
	case '[':
		return walkArray(s, sink)
	case '"':
		text, err := s.String()
		if err != nil {
			return err
		}
		return sink.String(text)
	}
	token, err := s.Skip()
	switch {
	case err != nil:
		return err
	case token[0] == 'n':
		return sink.Null()
	case token[0] == 't', token[0] == 'f':
		return sink.Bool(token[0] == 't')
	}
	return walkNumber(token, sink)
}

func walkObject(s *rawjson.Scanner, sink Sink) error {
	if err := sink.BeginDict(0); err != nil {
		return err
	}
	err := s.Object(func(name []byte) error {
		key := string(name)
		if err := sink.Key(key); err != nil {
			return err
		}
		if err := walkJSON(s, sink); err != nil {
			return AtKey(err, key)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return sink.EndDict()
}

func walkArray(s *rawjson.Scanner, sink Sink) error {
	if err := sink.BeginList(0); err != nil {
		return err
	}
	i := 0
	err := s.Array(func() error {
		if err := walkJSON(s, sink); err != nil {
			return AtIndex(err, i)
		}
		i++
		return nil
	})
	if err != nil {
		return err
	}
	return sink.EndList()
}

func walkNumber(token []byte, sink Sink) error {
	if bytes.ContainsAny(token, ".eE") {
		f, err := strconv.ParseFloat(string(token), 64)
		if err != nil {
			return fmt.Errorf("the number %.40s is out of range", token)
		}
		return sink.Float(f)
	}
	if len(token) > limits.IntegerDigits {
		return fmt.Errorf("an integer of more than %d digits; send it as a string", limits.IntegerDigits)
	}
	if n, err := strconv.ParseInt(string(token), 10, 64); err == nil {
		return sink.Int(n)
	}
	return sink.BigInt(string(token))
}
