package cli

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// A durationFlag is a positive time. A bare number is seconds, as in a script.
type durationFlag time.Duration

func (d *durationFlag) Type() string { return "duration" }

func (d *durationFlag) String() string {
	return strconv.FormatFloat(time.Duration(*d).Seconds(), 'f', -1, 64) + "s"
}

func (d *durationFlag) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if err != nil {
		parsed, err = time.ParseDuration(text + "s")
	}
	if err != nil || parsed <= 0 || parsed > limits.ToolTimeout {
		return fmt.Errorf("want a time such as 500ms, 30s or 5m, above 0 and at most %.0fh", limits.ToolTimeout.Hours())
	}
	*d = durationFlag(parsed)
	return nil
}

// A sizeFlag is a number of bytes.
type sizeFlag int64

func (s *sizeFlag) Type() string { return "size" }

func (s *sizeFlag) String() string {
	n, unit := int64(*s), 0
	for ; n%1024 == 0 && n > 0 && unit < 3; unit++ {
		n /= 1024
	}
	return strconv.FormatInt(n, 10) + [...]string{"", "KiB", "MiB", "GiB"}[unit]
}

func (s *sizeFlag) Set(text string) error {
	number := strings.TrimRight(strings.ToLower(text), "kmgtib ")
	scale := map[string]float64{
		"": 1, "b": 1, "kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
		"k": 1 << 10, "m": 1 << 20, "g": 1 << 30, "t": 1 << 40,
		"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	}[strings.TrimSpace(strings.ToLower(text)[len(number):])]
	n, err := strconv.ParseFloat(number, 64)
	if valid := err == nil && n*scale >= limits.LeastMemoryBytes && n*scale < 1<<60; !valid {
		return errors.New("want a size such as 256MiB or 2GiB, of at least " + strconv.Itoa(limits.LeastMemoryBytes>>20) + "MiB")
	}
	*s = sizeFlag(n * scale)
	return nil
}
