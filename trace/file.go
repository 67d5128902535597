package trace

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/raft-playground/raft-playground/trace/words"
)

// A trace file is a sequence of msgpack arrays: a header, the events, and a
// trailer that holds their number and a checksum of all the bytes before it.
const (
	// Version is the newest version of the file and link formats.
	Version = 1
	// MaxEvents is the most events that one run may have.
	MaxEvents = 20_000_000

	magic       = "raft-trace"
	trailerKind = 0
)

// IsFile reports whether input that starts with these bytes, 16 or more unless
// it is shorter, is meant as a trace file. It tolerates a damaged start, so
// that Read gets to name the damage.
func IsFile(start []byte) bool {
	const array16, array32 = 0xdc, 0xdd
	return len(start) > 0 && (start[0]&0xf0 == 0x90 || start[0] == array16 || start[0] == array32) ||
		len(start) > 1 && bytes.HasPrefix(start[1:], []byte("\xaa"+magic))
}

// record is an event as the file has it. Time and cause are given as distances,
// which are small, and a message under way by its ID.
type record struct {
	Event
	kind     uint64 // wider than Kind, since it may be one of a later release
	elapsed  Time
	distance int
	message  uint64
	origin   *origin
}

func (r *record) layout(c *codec) {
	number(c, &r.elapsed)
	number(c, &r.distance)
	number(c, &r.Node)
	if r.aboutFlight() {
		number(c, &r.message)
	}
	r.Event.layout(c)
	// After the items of an unknown kind, nothing tells where the origin stands.
	if r.Kind != 0 && c.goesOn(r.origin != nil || r.hasLaterItems()) {
		optional(c, &r.origin, (*origin).layout)
		r.laterLayout(c)
	}
}

// aboutFlight reports whether e concerns a message that is already under way.
func (e *Event) aboutFlight() bool {
	return e.Kind == Deliver || e.Kind == Drop || e.Kind == Hold || e.Kind == Release
}

// flights are the messages under way, by ID.
type flights map[uint64]*Message

// follow takes a record, and gives one about a message under way that message.
func (f flights) follow(r *record) error {
	switch {
	case r.Kind == Send || r.Kind == Duplicate:
		before := len(f)
		if f[r.Msg.ID] = r.Msg; len(f) == before {
			return words.Say("file.message-twice", r.Msg.ID)
		}
	case r.aboutFlight():
		if r.Msg = f[r.message]; r.Msg == nil {
			return words.Say("file.no-message", r.message)
		}
		if r.Kind == Deliver || r.Kind == Drop {
			delete(f, r.message)
		}
	}
	return nil
}

// Writer is a Sink that writes one run as a trace file. It refuses what Read
// would refuse, or read as something else.
type Writer struct {
	w       io.Writer
	c       *codec
	sum     uint32
	begun   bool
	flights flights
	events  int
	time    Time
	line    int32
	record  record
}

// NewWriter returns a Writer. The file is complete only after Close.
func NewWriter(w io.Writer) *Writer {
	return &Writer{w: w, c: newEncoder(new(bytes.Buffer)), flights: flights{}}
}

// Begin implements Sink.
func (w *Writer) Begin(h Header) error {
	if w.begun {
		return errors.New("a trace file contains one run, and this is a second run")
	}
	w.begun, h.Files = true, shortNames(h.Files)
	return w.c.top(func() {
		w.c.text(new(magic))
		number(w.c, new(Version))
		h.layout(w.c)
	})
}

// Add implements Sink.
func (w *Writer) Add(e *Event) error {
	if w.events++; w.events > MaxEvents {
		return LimitError(MaxEvents)
	}
	r := &w.record
	*r = record{Event: *e, elapsed: e.Time - w.time}
	w.time = e.Time
	if e.Cause != 0 {
		r.distance = w.events - e.Cause
	}
	if e.aboutFlight() {
		r.message = e.Msg.ID
	}
	if e.Line != 0 || e.Source != "" {
		r.origin, w.line = &origin{e.Line - w.line, e.File, e.Source}, e.Line
	}
	switch {
	case e.Kind == trailerKind || e.Kind >= Kinds:
		w.c.fail(fmt.Errorf("%d is not a kind of event", e.Kind))
	case r.elapsed < 0 || e.Time > maxNumber:
		w.c.fail(errors.New("its time decreases, or is out of range"))
	case e.Cause < 0 || e.Cause >= w.events:
		w.c.fail(errors.New("its cause is not an earlier event"))
	default:
		w.c.fail(w.flights.follow(r))
	}
	if err := w.c.top(func() { number(w.c, &r.Kind); r.layout(w.c) }); err != nil {
		return fmt.Errorf("event %d cannot be written: %w", w.events, err)
	}
	if w.c.out.Len() < 64<<10 {
		return nil
	}
	return w.flush()
}

// Close writes the trailer.
func (w *Writer) Close() error {
	if w.events == 0 {
		return errors.New("the run has no events")
	}
	if err := w.flush(); err != nil {
		return err
	}
	if err := w.c.top(func() { number(w.c, new(trailerKind)); number(w.c, &w.events); number(w.c, &w.sum) }); err != nil {
		return err
	}
	return w.flush()
}

func (w *Writer) flush() error {
	w.sum = crc32.Update(w.sum, crc32.IEEETable, w.c.out.Bytes())
	_, err := w.c.out.WriteTo(w.w)
	return err
}

// Write writes the run as a trace file.
func (t *Trace) Write(out io.Writer) error {
	w := NewWriter(out)
	if err := t.Replay(w); err != nil {
		return err
	}
	return w.Close()
}
