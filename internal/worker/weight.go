package worker

import (
	"bytes"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/rawjson"
)

// What the parts of JSON take once decoded, checked and handed to the costlier interpreter.
const (
	perByte   = 2
	perItem   = 70
	perMember = 100
	perList   = 120
	perDict   = 600
)

// argumentRoom is what the arguments of all large calls may take together.
func (s *Supervisor) argumentRoom() int64 { return s.options.MaxMemory / 2 }

// lastingWeight is the part of the room whose calls may outlast an ordinary one.
func (s *Supervisor) lastingWeight() (weight int64) {
	if s.arguments == 0 {
		return 0
	}
	for _, w := range s.workers {
		for _, c := range w.calls {
			if c.state == parked || c.timeout > s.options.Timeout {
				weight += c.weight
			}
		}
	}
	return weight
}

// weigh returns about how much memory a call's arguments will take, or 0 if a
// full load of such calls would fit in half of argumentRoom.
func (s *Supervisor) weigh(arguments []byte) int64 {
	if weight := decodedSize(arguments); weight > s.argumentRoom()/2/limits.RunningRequests {
		return weight
	}
	return 0
}

func decodedSize(json []byte) int64 {
	size := perByte * int64(len(json))
	for i := 0; i < len(json); i++ {
		if json[i] != '"' {
			size += punctuation(json[i])
			continue
		}
		text := json[i+1 : i+1+rawjson.StringLength(json[i+1:])]
		i += len(text) + 1
		// A list or a dict that a model has put in a string is decoded too.
		if len(text) <= limits.QuotedValueBytes && opensValue(text) {
			for _, b := range text {
				size += punctuation(b)
			}
		}
	}
	return size
}

// opensValue reports whether a string, as written, starts like a list or a dict.
func opensValue(text []byte) bool {
	text = bytes.TrimLeft(text, ` \nrt`)
	return len(text) > 0 && (text[0] == '[' || text[0] == '{')
}

func punctuation(b byte) int64 {
	switch b {
	case ',':
		return perItem
	case ':':
		return perMember
	case '[':
		return perList
	case '{':
		return perDict
	}
	return 0
}
