package trace

import (
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"strconv"

	"github.com/raft-playground/raft-playground/trace/words"
)

// Read streams a trace file into sink. The checksum comes last, so nothing
// that sink has received may be trusted unless Read returns nil.
//
// An event of a kind from a later release arrives as an empty Note, so that
// events keep their numbers.
func Read(in io.Reader, sink Sink) error {
	r := reader{source: in, c: newDecoder(make([]byte, 0, 32<<10)), flights: flights{}}
	if r.atEnd() && errors.Is(r.ended, io.EOF) {
		return words.Say("file.empty")
	}
	h, err := r.header()
	if err != nil {
		return err
	}

	// Damage may first show as an event that the sink refuses. The checksum
	// names the real cause, so the file is read to its end either way.
	refused := sink.Begin(h)
	for {
		e, err := r.event()
		switch {
		case err != nil:
			return err
		case e == nil:
			return refused
		case refused == nil:
			refused = sink.Add(e)
		}
	}
}

type reader struct {
	source io.Reader
	ended  error  // why the source has no more
	c      *codec // holds a window of the source
	start  int    // of the latest array in that window
	sum    uint32 // of the bytes before the window

	flights flights
	events  int
	time    Time
	line    int32
	record  record
}

func (r *reader) header() (Header, error) {
	var (
		h       Header
		mark    string
		version uint64
	)
	err := r.array(func() {
		if rest := r.c.in[r.c.at:]; len(rest) == 0 || rest[0] != 0xa0|byte(len(magic)) {
			return
		}
		r.c.text(&mark)
		if number(r.c, &version); version == Version {
			h.layout(r.c)
		}
	})
	switch {
	case mark == magic && version > Version:
		return h, newerVersion(words.Say("kind.file"), version)
	case err != nil:
		return h, r.explain(words.Say("file.at.header"), err)
	case mark != magic || version == 0:
		return h, words.Say("file.magic", strconv.Quote(magic))
	}
	return h, nil
}

func newerVersion(what words.Phrase, version uint64) error {
	return words.Say("file.newer", what, version, Version)
}

// event returns the next event, or nil after a trailer that is right.
func (r *reader) event() (*Event, error) {
	var trailer struct {
		events int
		sum    uint32
	}
	rec := &r.record
	err := r.array(func() {
		*rec = record{}
		switch number(r.c, &rec.kind); {
		case rec.kind == trailerKind:
			number(r.c, &trailer.events)
			number(r.c, &trailer.sum)
		case rec.kind < uint64(Kinds):
			rec.Kind = Kind(rec.kind)
			fallthrough
		default:
			rec.layout(r.c)
		}
	})
	if err == nil && rec.kind == trailerKind {
		return nil, r.finish(trailer.events, trailer.sum)
	}
	if err == nil {
		err = r.resolve(rec)
	}
	if err != nil {
		return nil, r.explain(words.Say("file.at.event", r.events+1), err)
	}
	if r.events++; r.events > MaxEvents {
		return nil, LimitError(MaxEvents)
	}
	return &rec.Event, nil
}

// resolve turns a record's distances and message ID back into what they mean.
func (r *reader) resolve(rec *record) error {
	if r.time += rec.elapsed; r.time > maxNumber {
		return words.Say("file.time")
	}
	rec.Time = r.time
	if rec.distance > r.events {
		return words.Say("file.cause")
	}
	if rec.distance != 0 {
		rec.Cause = r.events + 1 - rec.distance
	}
	if o := rec.origin; o != nil {
		if r.line += o.lines; r.line < 0 {
			return words.Say("file.line")
		}
		rec.File, rec.Line, rec.Source = o.file, r.line, o.source
	}
	if rec.Kind == 0 {
		rec.Kind = Note
	}
	return r.flights.follow(rec)
}

func (r *reader) finish(events int, sum uint32) error {
	switch {
	case sum != r.sumToStart():
		return words.Say("file.checksum")
	case events != r.events:
		return words.Say("file.count", r.events, events)
	case !r.atEnd():
		return words.Say("file.extra")
	case !errors.Is(r.ended, io.EOF):
		return r.explain(words.Say("file.at.trailer"), r.ended)
	case events == 0:
		return words.Say("file.no-events")
	}
	return nil
}

func (r *reader) explain(where words.Phrase, err error) error {
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return words.Say("file.cut", where)
	case errors.Is(err, r.ended):
		return err
	}
	return words.Say("file.damaged", where, err)
}

// array reads an array of the file. If the window ends within it, that moves on,
// and items starts over.
func (r *reader) array(items func()) error {
	for r.start = r.c.at; ; r.c.at, r.c.err = r.start, nil {
		if err := r.c.top(items); err == nil || !errors.Is(err, io.ErrUnexpectedEOF) {
			return err
		}
		if !r.slide() {
			return r.ended
		}
	}
}

// slide drops the window's bytes before start, and reports whether it could add any.
// It at least doubles those that stay, so a long array is not read many times.
func (r *reader) slide() bool {
	if r.ended != nil {
		return false
	}
	r.sum = r.sumToStart()
	kept := len(r.c.in) - r.start
	in := slices.Grow(append(r.c.in[:0], r.c.in[r.start:]...), kept+1)
	for len(in) <= 2*kept && r.ended == nil {
		var n int
		n, r.ended = r.source.Read(in[len(in):cap(in)])
		in = in[:len(in)+n]
	}
	r.c.in, r.c.at, r.start = in, r.c.at-r.start, 0
	return len(in) > kept
}

func (r *reader) sumToStart() uint32 { return crc32.Update(r.sum, crc32.IEEETable, r.c.in[:r.start]) }

func (r *reader) atEnd() bool { return r.c.at == len(r.c.in) && !r.slide() }
