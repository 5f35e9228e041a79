package openapi

import (
	"bytes"
	"fmt"
	"io"
	"net/http"

	"github.com/mcpscript/mcpscript/internal/limits"
)

// ReadAll reads a file of a document. size is what to expect, or less than 1 if that is unknown.
func ReadAll(location string, file io.Reader, size int64) ([]byte, error) {
	var data bytes.Buffer
	if size <= limits.OpenAPIBytes {
		data.Grow(int(max(size, 0)) + bytes.MinRead)
		if _, err := data.ReadFrom(io.LimitReader(file, limits.OpenAPIBytes+1)); err != nil {
			return nil, fmt.Errorf("%s: %w", Shown(location), err)
		}
	}
	if max(size, int64(data.Len())) > limits.OpenAPIBytes {
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", Shown(location), limits.OpenAPIBytes>>20)
	}
	return data.Bytes(), nil
}

// ReadResponse is ReadAll for a file on the web. It closes the body.
func ReadResponse(location string, resp *http.Response) ([]byte, error) {
	defer func() { _ = resp.Body.Close() }()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %d %s\ncheck the URL, or save the document beside the script", Shown(location), resp.StatusCode, http.StatusText(resp.StatusCode))
	}
	return ReadAll(location, resp.Body, resp.ContentLength)
}
