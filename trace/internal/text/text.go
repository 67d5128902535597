// Package text is what the importers of JSON traces share: finding the objects
// among a program's other output, reading their fields with errors that name the
// line, and numbering the nodes and messages of a run. It knows no rule of Raft.
package text

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"

	"github.com/valyala/fastjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Limits on an input, and on one line of it.
const (
	MaxLines   = 50_000_000
	MaxLine    = 4 << 20 // bytes
	MaxNesting = fastjson.MaxDepth
)

// Line is one line of input. It is valid until the next is scanned.
type Line struct {
	Name         string // of the file
	File, Number int32
	Text         []byte
	// Object is the JSON object on the line, or nil if it has none.
	Object *fastjson.Object
	// Ahead yields the lines with an Object that follow this one within its test,
	// and after them those of the other files of a merge. It uses none of them up,
	// and leaves this line's Object valid. It may end early, to bound time and memory.
	Ahead iter.Seq[*Line]
	// Omissions collects what is passed over.
	Omissions *Omissions

	err error
}

// Scanner reads text a line at a time.
type Scanner struct {
	Line
	lines  *bufio.Scanner
	source *failing
	parser fastjson.Parser
	lookahead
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

// NewScanner reads r, which is the file with that name and index.
func NewScanner(name string, file int, r io.Reader, omissions *Omissions) *Scanner {
	source := &failing{Reader: r}
	lines := bufio.NewScanner(transform.NewReader(source, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(make([]byte, 64<<10), MaxLine+len("\r\n"))
	s := &Scanner{Line: Line{Name: name, File: int32(file), Omissions: omissions}, lines: lines, source: source}
	s.Ahead = s.Upcoming
	return s
}

var (
	// eventKey marks a line as meant to be an event, of JSON Lines or of etcd.
	eventKey    = regexp.MustCompile(`(?i)"(ev|nid)"\s*:|"tag"\s*:\s*"trace"|^\{\s*"(t|node)"\s*:|^\{\s*"(ev?"?)?$`)
	objectStart = regexp.MustCompile(`\{\s*"`)
	// nativeEvent is an event as Python, Go or JavaScript prints it without JSON.
	nativeEvent = regexp.MustCompile(`(?i)\{\s*'?ev'?\s*:|[{,]\s*'ev'\s*:`)
)

// Scan moves to the next line. It returns io.EOF after the last.
func (s *Scanner) Scan() error {
	s.Number++
	s.Object, s.err = nil, nil
	var err error
	more := len(s.queue) > 0
	if more {
		s.Text = s.dequeue()
	} else {
		more = s.lines.Scan()
		s.Text, err = s.lines.Bytes(), s.lines.Err()
	}
	switch {
	case errors.Is(err, bufio.ErrTooLong) || len(s.Text) > MaxLine:
		return s.Errorf("the line is longer than the limit of %d bytes: print changes rather than whole logs", MaxLine)
	case !more && err != nil:
		return fmt.Errorf("%s: %w", s.Name, err)
	case !more:
		return io.EOF
	case s.Number > MaxLines:
		return s.Errorf("the input has more than the limit of %d lines", MaxLines)
	case len(s.Text) == 0:
		return nil
	}
	err = s.parse(&s.parser)
	if cause := s.source.err; err != nil && cause != nil && !errors.Is(cause, io.EOF) {
		return fmt.Errorf("%s: %w", s.Name, cause)
	}
	return err
}

// parse finds the object after whatever a logger has put before it.
func (l *Line) parse(parser *fastjson.Parser) error {
	const tries = 4
	rest := l.Text
	for range tries {
		if !bytes.HasPrefix(rest, []byte(`{"`)) {
			at := objectStart.FindIndex(rest)
			if at == nil {
				break
			}
			rest = rest[at[0]:]
		}
		end := bytes.LastIndexByte(rest, '}') + 1
		if end == 0 || end < len(rest) && eventKey.Match(rest[end:]) {
			end = len(rest)
		}
		v, err := parser.ParseBytes(rest[:end])
		if err == nil {
			l.Object = v.GetObject()
			return nil
		}
		// What did not parse may be part of the prefix, unless it is an event.
		next := len(rest)
		if at := objectStart.FindIndex(rest[1:]); at != nil {
			next = at[0] + 1
		}
		if prefixCloses := bytes.IndexByte(rest[:next], '}') >= 0; eventKey.Match(rest[:next]) || !prefixCloses && eventKey.Match(rest) {
			return l.invalid(err)
		}
		rest = rest[next:]
	}
	if at := bytes.IndexByte(l.Text, '{'); at >= 0 && nativeEvent.Match(l.Text[at:]) {
		return l.Errorf("the line starts as an event but is not JSON, in which keys and strings have double quotes: print it with a JSON encoder")
	}
	if bytes.HasPrefix(bytes.TrimSpace(l.Text), []byte(`"ev":`)) {
		return l.Errorf("the event is spread over several lines: print each object on one line, without indenting it")
	}
	return nil
}

func (l *Line) invalid(err error) error {
	reason := err.Error()
	if strings.Contains(reason, "too big depth") {
		return l.Errorf("values nest deeper than the limit of %d", MaxNesting)
	}
	if bytes.Contains(l.Text, []byte("}\r")) {
		return l.Errorf("lines end in a carriage return alone: end each with a newline")
	}
	reason, _, _ = strings.Cut(reason, "; unparsed tail")
	for strings.HasPrefix(reason, "cannot parse ") && strings.Contains(reason, ": ") {
		_, reason, _ = strings.Cut(reason, ": ")
	}
	return l.Errorf("the line starts as an event but is not valid JSON (%s): if it is cut short or mixed with other output, write each line with one call", Clip(reason))
}

// Test returns the name of the test if the line is where go test starts one.
func (l *Line) Test() (name string, found bool) {
	rest, found := bytes.CutPrefix(bytes.TrimLeft(l.Text, " \t\x16"), []byte("=== RUN"))
	return string(bytes.TrimSpace(rest)), found
}
