package text

// This file cuts the input into lines. The elements of a JSON array and the
// output within the records of go test -json count as lines too, and keep the
// number that they have in the file.

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/raft-playground/raft-playground/trace/gotest"
	"github.com/raft-playground/raft-playground/trace/words"
)

const space = " \t\r\n"

var errOpenArray = words.Say("line.open-array")

// lineReader yields the lines of one input.
type lineReader struct {
	name    string
	source  *failing
	scanner *bufio.Scanner
	records gotest.Records
	err     error // why there are no more

	// last is the number of the latest line, and coming that of the next byte.
	last, coming int32
	// ending is the byte that ended the first line.
	ending         byte
	begun, inArray bool
}

// failing remembers why a reader stopped.
type failing struct {
	io.Reader
	err error
}

func (f *failing) Read(p []byte) (n int, err error) {
	n, f.err = f.Reader.Read(p)
	return n, f.err
}

func newLineReader(name string, in io.Reader) *lineReader {
	r := &lineReader{name: name, source: &failing{Reader: in}, coming: 1}
	r.scanner = bufio.NewScanner(asUTF8(r.source))
	r.scanner.Buffer(make([]byte, 64<<10), MaxLine+len("\r\n"))
	r.scanner.Split(r.split)
	return r
}

// asUTF8 drops a byte-order mark, and decodes UTF-16 if that calls for it.
func asUTF8(r io.Reader) io.Reader {
	const lowestMark = 0xef
	peeker := bufio.NewReaderSize(r, 16) // a larger read goes past its buffer
	if start, _ := peeker.Peek(1); len(start) == 1 && start[0] < lowestMark {
		return peeker
	}
	return transform.NewReader(peeker, unicode.BOMOverride(transform.Nop))
}

// next returns a line, which is valid until the next call, or io.EOF.
func (r *lineReader) next() (gotest.Line, error) {
	for {
		l, found := r.records.Next()
		switch {
		case found:
		case r.err != nil:
			return l, r.err
		case !r.scanner.Scan():
			r.stop(r.scanner.Err())
			continue
		default:
			if l = (gotest.Line{Number: r.last, Text: r.scanner.Bytes()}); r.records.Take(l) {
				continue
			}
		}
		switch {
		case len(l.Text) > MaxLine:
			r.records, r.err = gotest.Records{}, r.tooLong(l.Number)
		case l.Number > MaxLines:
			r.err = words.Say("line.many", r.name, l.Number, MaxLines)
		default:
			return l, nil
		}
	}
}

func (r *lineReader) stop(err error) {
	switch r.records.Close(); {
	case err == nil:
		r.err = io.EOF
	case errors.Is(err, bufio.ErrTooLong):
		r.err = r.tooLong(r.coming)
	case errors.Is(err, errOpenArray):
		r.err = fmt.Errorf("%s:%d: %w", r.name, r.last, err)
	default:
		r.err = fmt.Errorf("%s: %w", r.name, err)
	}
}

func (r *lineReader) tooLong(number int32) error {
	return words.Say("line.long", r.name, number, MaxLine)
}

// split is a bufio.SplitFunc.
func (r *lineReader) split(data []byte, atEOF bool) (advance int, token []byte, err error) {
	switch {
	case r.inArray:
		return r.splitElement(data, 0, atEOF)
	case r.begun:
		return r.splitLine(data, atEOF)
	}
	if rest, found := bytes.CutPrefix(bytes.TrimLeft(data, " \t"), []byte("[")); found {
		inner, opens := bytes.CutPrefix(bytes.TrimLeft(rest, space), []byte("{"))
		if inner = bytes.TrimLeft(inner, space); len(inner) == 0 && !atEOF {
			return 0, nil, nil
		} else if opens && bytes.HasPrefix(inner, []byte(`"`)) {
			return r.splitElement(data, len(data)-len(rest), atEOF)
		}
	}
	advance, token, err = r.splitLine(data, atEOF)
	r.begun = len(bytes.TrimSpace(token)) > 0
	return advance, token, err
}

// splitLine takes a carriage return alone for the end of a line only if the
// first line ends so. Elsewhere it is a program redrawing its progress.
func (r *lineReader) splitLine(data []byte, atEOF bool) (advance int, token []byte, err error) {
	if r.ending == '\n' {
		advance, token, err = bufio.ScanLines(data, atEOF)
	} else {
		switch end := bytes.IndexAny(data, "\r\n"); {
		case end < 0:
			advance, token, err = bufio.ScanLines(data, atEOF)
		case data[end] == '\r' && end+1 == len(data) && !atEOF:
		default:
			if advance, token = end+1, data[:end]; bytes.HasPrefix(data[end:], []byte("\r\n")) {
				advance++
			}
			if r.ending == 0 {
				r.ending = data[advance-1]
			}
		}
	}
	if advance > 0 {
		r.last, r.coming = r.coming, r.coming+1
	}
	return advance, token, err
}

// splitElement returns the next object of an array. What follows the last one is lines again.
func (r *lineReader) splitElement(data []byte, from int, atEOF bool) (advance int, token []byte, err error) {
	rest := bytes.TrimLeft(data[from:], space+",")
	size, inArray := 0, len(rest) > 0 && rest[0] == '{'
	switch {
	case inArray:
		if size = objectSize(rest); size == 0 && !atEOF {
			return 0, nil, nil
		} else if size == 0 {
			size = len(rest)
		}
		token = rest[:size]
	case len(rest) == 0 && atEOF:
		return 0, nil, errOpenArray
	case len(rest) == 0:
		return 0, nil, nil
	case rest[0] == ']':
		size, token = 1, rest[:0]
	default:
		token = rest[:0]
	}
	advance = len(data) - len(rest) + size
	r.last = r.coming + int32(bytes.Count(data[:advance-size], []byte("\n")))
	r.coming = r.last + int32(bytes.Count(token, []byte("\n")))
	r.begun, r.inArray = true, inArray
	return advance, token, nil
}
