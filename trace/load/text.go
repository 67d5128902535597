package load

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/etcd"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/jsonl"
)

// importer reads one format of text.
type importer interface {
	Read(*text.Line) (isEvent bool, err error)
	// NextRun ends the runs under way, and gives the sink all that is left of them.
	// What follows belongs to the named test.
	NextRun(l *text.Line, test string) error
	// Subtest says that a subtest starts, which may go on with the same cluster.
	Subtest(l *text.Line, test string) error
	// Doubt adds an event from trace.NewDoubt to the runs under way, at the line.
	// If there are none, it goes to the next one of the same test.
	Doubt(l *text.Line, e trace.Event) error
}

// textReader feeds lines to the importer that the first event calls for.
type textReader struct {
	Info
	sink     trace.Sink
	files    []string
	importer importer
	events   int    // that the sink has received and that show a node or a client at work
	test     string // the name of the run to come, until there is an importer
	start    []byte // the first of the text, in case it is a link
}

func (t *textReader) Begin(h trace.Header) error { return t.sink.Begin(h) }

func (t *textReader) Add(e *trace.Event) error {
	if e.Kind != trace.Boot && e.Kind != trace.Cluster && e.Kind != trace.Note && e.Kind != trace.Fault {
		t.events++
	}
	return t.sink.Add(e)
}

func readText(sources []*source, sink trace.Sink, opts Options) (Info, error) {
	t := &textReader{sink: sink}
	var scanners []*text.Scanner
	for i, src := range sources {
		t.files, t.Gzipped = append(t.files, src.Name), t.Gzipped || src.gzipped
		scanners = append(scanners, text.NewScanner(src.Name, i, src, &t.Omissions))
	}
	var err error
	if len(scanners) == 1 {
		err = t.readAll(scanners[0])
	} else {
		err = t.merge(scanners)
	}
	// An importer may still hold events from before an error.
	if t.importer != nil {
		if last := t.importer.NextRun(&text.Line{Name: t.files[0], Number: scanners[0].Number}, ""); err == nil {
			err = last
		}
	}
	if r, ok := t.importer.(*jsonl.Reader); ok {
		t.Stale = r.Stale
	}
	t.Sound = !slices.ContainsFunc(sources, func(s *source) bool { return s.damage != nil })

	name := strings.Join(t.files, ", ")
	switch link := string(t.start); {
	case err != nil || t.events > 0:
		return t.Info, err
	case len(sources) == 1 && trace.IsLink(link) && t.importer == nil:
		run, at, err := Link(link, opts)
		if err == nil {
			err = run.Replay(sink)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", name, err)
		}
		return Info{Format: FormatLink, Gzipped: t.Gzipped, At: at, Sound: true}, err
	case t.importer != nil:
		return t.Info, fmt.Errorf(`%s: no events in %d lines show what a node or a client did, so there is nothing to check: print "state" lines too`, name, t.Lines)
	}
	return t.Info, fmt.Errorf(`%s: no events in %d lines: expected a trace file, a share link, an etcd trace, or JSON Lines such as {"ev":"state","node":0,"term":1}`, name, t.Lines)
}

func (t *textReader) readAll(s *text.Scanner) error {
	for {
		if err := s.Scan(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := t.take(&s.Line); err != nil {
			return err
		}
	}
}

func (t *textReader) take(l *text.Line) error {
	t.Lines++
	if taken, err := t.takeHistory(l); taken {
		return err
	}
	if l.Object != nil && t.importer == nil {
		if err := t.choose(l); err != nil {
			return err
		}
	}
	if l.Object != nil && t.importer != nil {
		if isEvent, err := t.importer.Read(l); isEvent {
			return err
		}
	}
	if name, starts := l.Test(); starts && len(t.files) == 1 {
		if t.test = name; t.importer != nil {
			return t.importer.NextRun(l, name)
		}
	} else if line := bytes.TrimSpace(l.Text); len(line) > 0 {
		t.Skipped++
		if t.importer == nil && len(t.start) <= 2*trace.MaxLink {
			t.start = append(t.start, line...)
		}
	}
	return nil
}

func (t *textReader) choose(l *text.Line) error {
	switch {
	case jsonl.IsEvent(l.Object):
		t.Format, t.importer = FormatJSONL, jsonl.NewReader(t, t.files)
	case etcd.IsEvent(l.Object):
		t.Format, t.importer = FormatEtcd, etcd.NewReader(t, t.files)
	default:
		return nil
	}
	return t.importer.NextRun(l, t.test)
}

// head is the next event of one of the inputs that are being merged.
type head struct {
	*text.Scanner
	time    float64
	cluster bool
}

func (t *textReader) merge(scanners []*text.Scanner) error {
	var heads []*head
	for _, s := range scanners {
		h := &head{Scanner: s}
		if err := t.advance(h); errors.Is(err, io.EOF) {
			return fmt.Errorf("%s: no events in %d lines, so there is nothing to merge", s.Name, s.Number-1)
		} else if err != nil {
			return err
		}
		heads = append(heads, h)
	}
	for clustered := false; len(heads) > 0; {
		first := 0
		for i, h := range heads {
			if h.time < heads[first].time {
				first = i
			}
		}
		// Each file may say who the voters are, and still there is one run.
		h := heads[first]
		if h.cluster && clustered {
			t.Lines++
		} else if err := t.take(&h.Line); err != nil {
			return err
		}
		clustered = true
		if err := t.advance(h); errors.Is(err, io.EOF) {
			heads = slices.Delete(heads, first, first+1)
		} else if err != nil {
			return err
		} else if h.cluster {
			return h.Errorf("a second run starts here, and merged files can hold only one")
		}
	}
	return nil
}

// advance moves a head to its next event.
func (t *textReader) advance(h *head) error {
	for {
		if err := h.Scan(); err != nil {
			return err
		}
		var timed bool
		switch o := h.Object; {
		case o != nil && jsonl.IsEvent(o):
			h.time, timed = jsonl.Time(o)
			if h.cluster = jsonl.StartsRun(o); h.cluster {
				h.time, timed = math.Inf(-1), true
			}
		case o != nil && etcd.IsEvent(o):
			h.time, timed = etcd.Time(o)
		default:
			if err := t.take(&h.Line); err != nil {
				return err
			}
			continue
		}
		if !timed {
			return h.Errorf(`the event has no time, and merging orders by it: give every line "t", in milliseconds on one clock`)
		}
		return nil
	}
}
