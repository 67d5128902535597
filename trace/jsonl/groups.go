// Package jsonl reads and writes traces as JSON Lines, the format that anybody's
// Raft can print (docs/jsonl.md). It turns states into the events that lead from
// one to the next, and judges none of them. Where a line has two readings, it
// takes the one that is kinder to the program, and raises a trace.Doubt.
package jsonl

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/intern"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

// MaxGroups is the most Raft groups that one test may print.
const MaxGroups = 1000

// Reader turns lines into runs, one for each Raft group. A sink takes one run at
// a time, so the first group to print goes straight to it, and the others wait
// in memory until the test ends.
type Reader struct {
	// Stale counts the lines of killed instances, which were skipped.
	Stale int

	sink  trace.Sink
	files []string
	test  string
	name  string        // of the test or subtest under way
	early []trace.Event // doubts about runs that have yet to start

	groups  []*reader
	byGroup map[string]*reader
	// common are the lines about members that are meant for all groups.
	common []commonLine
	// retired has the last term of each instance of the earlier runs.
	retired map[instance]uint64

	f     fields // of the line being read
	inner fields // of an object within it
	given keySet
	buf   []byte
	words intern.Table
	// unknownKeys has those that were met lately.
	unknownKeys map[string]*unknownKey
}

// NewReader returns a Reader that sends the runs of these files to sink.
func NewReader(sink trace.Sink, files []string) *Reader {
	return &Reader{sink: sink, files: files, byGroup: map[string]*reader{}, retired: map[instance]uint64{}}
}

// IsEvent reports whether an object is meant as a line of this format.
func IsEvent(o *fastjson.Object) bool { return o.Get("ev") != nil || text.Member(o, "ev") != nil }

// Heading is what places an event among others. A member that it lacks is nil.
type Heading struct{ Ev, T, Group *fastjson.Value }

// HeadingOf finds those members in any letter case.
func HeadingOf(o *fastjson.Object) (h Heading) {
	o.Visit(func(name []byte, v *fastjson.Value) {
		switch {
		case text.IsNamed(name, "ev"):
			h.Ev = v
		case text.IsNamed(name, "t"):
			h.T = v
		case text.IsNamed(name, "group"):
			h.Group = v
		}
	})
	return h
}

// StartsRun reports whether the event is the first of a run.
func (h Heading) StartsRun() bool { return text.IsNamed(h.Ev.GetStringBytes(), "cluster") }

var lineOfNoGroup = words.Get("doubt.no-group")

// Read takes a line, and reports whether it was an event.
func (d *Reader) Read(l *text.Line) (bool, error) {
	if d.given = d.f.read(l.Object); d.f[keyEv] == nil {
		return false, nil
	}
	k := kindOf(&d.f)
	if k == nil {
		l.Expected("ev", d.f[keyEv], words.Say("expected.either", "state, append, truncate, apply, snapshot, sync, crash, restart, wipe, send, recv, drop, cluster, membership, fault, note, call", "return"))
		return true, l.Err()
	}
	group := d.text(d.f[keyGroup])
	if k.name == "run" {
		// A written run is whole, and its lines name no group.
		if err := d.NextRun(l, d.test); err != nil {
			return true, err
		}
		group = ""
	}
	if group == "" && d.isCommon(l, k) {
		d.keepCommon(l, k)
		return true, l.Err()
	}
	if group == "" && len(d.groups) > 0 && (len(d.groups) > 1 || d.groups[0].group != "") && d.shareOut(l, k) {
		return true, l.Err()
	}
	if r := d.readerOf(l, group); r != nil {
		r.catchUp(l, k)
		r.read(l, k)
	}
	return true, l.Err()
}

// shareOut deals with a line without a group among lines that have one, unless
// those without make up a cluster of their own. It reports whether it has.
func (d *Reader) shareOut(l *text.Line, k *kind) (shared bool) {
	if own := d.byGroup[""]; own != nil && own.voters != 0 || k.ofNode == nil && k.name != "fault" && k.name != "note" {
		return false
	}
	for _, r := range d.groups {
		r.at(l)
		switch name := d.text(d.f[keyNode]); {
		case r.group == "" || k.ofNode != nil && r.run.Find([]byte(name)) == 0:
			continue
		case k.ofNode == nil || k.name == "crash" || k.name == "restart":
			r.read(l, k) // it befalls the whole machine
		default:
			r.doubt(trace.Misleading, trace.AllAspects, lineOfNoGroup, nodeName(name))
		}
		shared = true
	}
	return shared
}

func (d *Reader) readerOf(l *text.Line, group string) *reader {
	if len(d.groups) > 0 && d.groups[0].group == group {
		return d.groups[0]
	}
	if r := d.byGroup[group]; r != nil {
		return r
	}
	if len(d.groups) == MaxGroups {
		l.Refuse(words.Say("jsonl.groups", strconv.Quote(text.Clip(group)), MaxGroups))
		return nil
	}
	r := &reader{Reader: d, group: group, out: d.sink}
	if len(d.groups) > 0 {
		r.out = new(waiting)
	}
	r.start(l)
	d.groups, d.byGroup[group] = append(d.groups, r), r
	return r
}

// waiting is a Sink that keeps the runs of a group.
type waiting []*trace.Trace

func (w *waiting) Begin(h trace.Header) error {
	*w = append(*w, &trace.Trace{Header: h})
	return nil
}

func (w *waiting) Add(e *trace.Event) error { return (*w)[len(*w)-1].Add(e) }

// NextRun ends the runs under way at line l. What follows belongs to the named test.
func (d *Reader) NextRun(l *text.Line, test string) (err error) {
	for _, r := range d.groups {
		r.at(l)
		r.end()
		if runs, waits := r.out.(*waiting); waits {
			for _, run := range *runs {
				err = cmp.Or(err, run.Replay(located{d.sink, d.files}))
			}
		}
	}
	clear(d.byGroup)
	d.groups, d.common, d.early, d.test, d.name = nil, nil, nil, test, test
	return cmp.Or(l.Err(), err)
}

// located is a Sink for events that come after their line has gone. It names that line in an error.
type located struct {
	trace.Sink
	files []string
}

func (s located) Add(e *trace.Event) error {
	if err := s.Sink.Add(e); err != nil {
		return fmt.Errorf("%s:%d: %w", s.files[e.File], e.Line, err)
	}
	return nil
}

// Subtest starts a subtest at line l. A cluster goes on, unless its nodes start afresh.
func (d *Reader) Subtest(l *text.Line, name string) error {
	d.name = name
	for _, r := range d.groups {
		r.at(l)
		s := r.sequel()
		if !s.startsAfresh() && !s.mayStartAfresh() {
			continue
		}
		r.end()
		if r.start(l); !s.startsAfresh() {
			r.open(false)
			r.doubt(trace.Incomplete, trace.Everyone|trace.Votes, subtestAfresh)
		}
	}
	return l.Err()
}

// Doubt adds a doubt to the runs under way, and to the later ones of this test.
func (d *Reader) Doubt(l *text.Line, e trace.Event) error {
	e.File, e.Line = l.File, l.Number
	for _, r := range d.groups {
		if r.at(l); r.begun {
			r.run.Emit(e)
		}
	}
	// The first of each reason is all that a report names.
	for _, earlier := range d.early {
		if earlier.Doubt.Reason == e.Doubt.Reason && earlier.Doubt.About == e.Doubt.About {
			return l.Err()
		}
	}
	d.early = append(d.early, e)
	return l.Err()
}
