package archive

import (
	"archive/tar"
	"bufio"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/mcpscript/mcpscript/bindings/internal/document"
	"github.com/mcpscript/mcpscript/internal/limits"
	"github.com/mcpscript/mcpscript/internal/text/textfile"
)

const tarBlock = 512

var errTarTooLarge = fmt.Errorf("it unpacks to more than the limit of %d GiB\nunpack it to a .tar file first", limits.TarScanBytes>>30)

// isTar goes by the first block: a header, or the zeros of an empty archive.
func isTar(start string) bool {
	const magicAt = 257
	return len(start) == tarBlock && (strings.HasPrefix(start[magicAt:], "ustar") || strings.Trim(start, "\x00") == "")
}

func visitPackedTar(ctx context.Context, file io.Reader, visit func(member) error) error {
	unpacked, err := gzip.NewReader(file)
	if err != nil {
		return document.Damaged(ctx, err)
	}
	limited := &io.LimitedReader{R: document.Until(ctx, unpacked), N: limits.TarScanBytes}
	data := bufio.NewReader(limited)
	if start, err := data.Peek(tarBlock); err != nil && err != io.EOF {
		return document.Damaged(ctx, err)
	} else if !isTar(string(start)) {
		return errors.New("this is one gzip file, not an archive\nread it with fs.lines or gzip.decode")
	}
	if err = visitTar(ctx, data, true, visit); err == nil {
		// The checksum comes last. Padding after it looks like a bad header.
		if _, err = io.Copy(io.Discard, data); errors.Is(err, gzip.ErrHeader) {
			err = nil
		}
		err = document.Damaged(ctx, err)
	}
	if limited.N == 0 {
		return errTarTooLarge
	}
	return err
}

func visitTar(ctx context.Context, data io.Reader, packed bool, visit func(member) error) error {
	archive := tar.NewReader(data)
	var size int64
	names := 0
	for range limits.ArchiveMembers + 1 {
		header, err := archive.Next()
		if err == io.EOF {
			return nil
		} else if header == nil || ctx.Err() != nil {
			return document.Damaged(ctx, err)
		}
		if size += min(header.Size, limits.TarScanBytes+1); packed && size > limits.TarScanBytes {
			return errTarTooLarge
		}
		// Each name may be 1 MiB long, and pack to nearly nothing.
		if names += len(header.Name); names > limits.BuiltTextBytes {
			return fmt.Errorf("its names are longer than the limit of %d MiB in all", limits.BuiltTextBytes>>20)
		}
		if header.Typeflag == tar.TypeDir || header.Typeflag == tar.TypeXGlobalHeader {
			continue
		}
		isFile := header.Typeflag != tar.TypeLink && header.FileInfo().Mode().IsRegular()
		read := func() (string, error) { return document.Unpack(ctx, archive, uint64(header.Size)) }
		if err := visit(member{textfile.DecodeString(strings.Clone(header.Name)), isFile, read}); err != nil {
			return err
		}
	}
	return errTooManyMembers
}
