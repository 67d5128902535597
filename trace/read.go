package trace

import (
	"errors"
	"hash/crc32"
	"io"
	"strconv"

	"github.com/raft-playground/raft-playground/trace/words"
)

// Read streams a trace file into sink. The checksum comes last, so nothing
// that sink has received may be trusted unless Read returns nil.
//
// An event of a kind from a later release arrives as an empty Note, so that
// events keep their numbers.
func Read(in io.Reader, sink Sink) error {
	src := &summingReader{r: in, buf: make([]byte, 0, 32<<10)}
	if src.atEnd() && errors.Is(src.err, io.EOF) {
		return words.Say("file.empty")
	}
	r := reader{src: src, c: newDecoder(src), flights: flights{}}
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
	src     *summingReader
	c       *codec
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
	err := r.c.top(func() {
		if code := r.c.peek(); code != 0xa0|byte(len(magic)) {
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
	r.src.mark()
	rec := &r.record
	*rec = record{}
	err := r.c.top(func() {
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
	case sum != r.src.sumToMark():
		return words.Say("file.checksum")
	case events != r.events:
		return words.Say("file.count", r.events, events)
	case !r.src.atEnd():
		return words.Say("file.extra")
	case !errors.Is(r.src.err, io.EOF):
		return r.explain(words.Say("file.at.trailer"), r.src.err)
	case events == 0:
		return words.Say("file.no-events")
	}
	return nil
}

func (r *reader) explain(where words.Phrase, err error) error {
	switch {
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return words.Say("file.cut", where)
	case errors.Is(err, r.src.err):
		return err
	}
	return words.Say("file.damaged", where, err)
}

// summingReader is a buffered reader that knows the checksum of the bytes
// before a mark. Reading ahead through a hash could not leave out the trailer.
type summingReader struct {
	r      io.Reader
	err    error
	buf    []byte
	next   int    // the first byte of buf not yet read
	marked int    // the mark's place in buf, or -1 if it lies before
	sum    uint32 // of all bytes before buf
	atMark uint32 // of all bytes before a mark that lies before buf
}

func (s *summingReader) mark() { s.marked = s.next }

func (s *summingReader) sumToMark() uint32 {
	if s.marked < 0 {
		return s.atMark
	}
	return crc32.Update(s.sum, crc32.IEEETable, s.buf[:s.marked])
}

// atEnd refills an exhausted buffer, and reports whether no byte is left.
func (s *summingReader) atEnd() bool {
	for s.next == len(s.buf) && s.err == nil {
		s.atMark, s.marked = s.sumToMark(), -1
		s.sum = crc32.Update(s.sum, crc32.IEEETable, s.buf)
		var n int
		n, s.err = s.r.Read(s.buf[:cap(s.buf)])
		s.buf, s.next = s.buf[:n], 0
	}
	return s.next == len(s.buf)
}

func (s *summingReader) Read(p []byte) (int, error) {
	if s.atEnd() {
		return 0, s.err
	}
	n := copy(p, s.buf[s.next:])
	s.next += n
	return n, nil
}

func (s *summingReader) ReadByte() (byte, error) {
	if s.next == len(s.buf) && s.atEnd() {
		return 0, s.err
	}
	s.next++
	return s.buf[s.next-1], nil
}

// UnreadByte is valid right after a successful ReadByte, as msgpack uses it.
func (s *summingReader) UnreadByte() error {
	s.next--
	return nil
}
