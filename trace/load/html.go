package load

// This file takes the trace out of a page that was exported as one HTML file.

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"

	"github.com/raft-playground/raft-playground/trace/words"
)

// An export has pageTitle among its first bytes, and traceElement before its
// trace, which is gzipped and in base64.
const (
	pageTitle    = "<title>Raft Playground</title>"
	traceElement = ` data-file="trace">`
)

func isPage(r *bufio.Reader) bool {
	start, _ := r.Peek(2 << 10) // a shorter input is searched whole
	return bytes.HasPrefix(start, []byte("<!doctype html>")) && bytes.Contains(start, []byte(pageTitle))
}

// packedTrace returns a reader of the trace in an export.
func packedTrace(page *bufio.Reader) (io.Reader, error) {
	for {
		switch tag, err := page.ReadSlice('>'); {
		case bytes.HasSuffix(tag, []byte(traceElement)):
			z, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, elementText{page}))
			if err != nil {
				return nil, words.Say("load.page.damaged")
			}
			return z, nil
		case errors.Is(err, io.EOF):
			return nil, words.Say("load.page.no-run")
		case err != nil && !errors.Is(err, bufio.ErrBufferFull):
			return nil, err
		}
	}
}

// elementText reads as far as the next tag.
type elementText struct{ *bufio.Reader }

func (e elementText) Read(p []byte) (int, error) {
	next, err := e.Peek(min(len(p), e.Size()))
	if end := bytes.IndexByte(next, '<'); end >= 0 {
		next, err = next[:end], io.EOF
	}
	_, _ = e.Discard(len(next)) // they are in the buffer
	return copy(p, next), err
}
