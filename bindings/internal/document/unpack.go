package document

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

// GzipMagic starts all gzip data.
const GzipMagic = "\x1f\x8b\x08"

// ErrUnpacksTooLarge is the error for data that passes limits.UnpackedBytes.
var ErrUnpacksTooLarge = fmt.Errorf("it unpacks to more than the limit of %d MiB", limits.UnpackedBytes>>20)

// Unpack reads all of a decompressor's output, which should be size bytes long.
func Unpack(ctx context.Context, r io.Reader, size uint64) (string, error) {
	if size > limits.UnpackedBytes {
		return "", ErrUnpacksTooLarge
	}
	var data strings.Builder
	data.Grow(int(size))
	_, err := io.Copy(&data, Until(ctx, io.LimitReader(r, int64(size)+1)))
	if err == nil && uint64(data.Len()) != size {
		err = io.ErrUnexpectedEOF
	}
	return data.String(), Damaged(ctx, err)
}

// Damaged words a decompressor's error, which may be nil.
func Damaged(ctx context.Context, err error) error {
	switch {
	case err == nil || ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the data is cut short\ndownload or copy the file again")
	}
	return fmt.Errorf("the data is damaged: %w", err)
}

// WrongFormat is the error for data that starts with these bytes, and is not what was wanted.
func WrongFormat(start, wanted, wayOut string) error {
	if name, instead := textfile.Format(start); name != "" {
		return fmt.Errorf("this is %s, not %s\n%s", name, wanted, instead)
	} else if start == "" {
		return fmt.Errorf("this is empty, not %s", wanted)
	}
	return fmt.Errorf("this is not %s: it starts with %.20q\n%s", wanted, start, wayOut)
}
