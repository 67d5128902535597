package jepsen

// This file pairs the operations of a history, and turns them into events.

import (
	"cmp"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var strayInfo = words.Get("jepsen.info")

// steps are the values of :type.
var steps = []string{":invoke", ":ok", ":fail", ":info"}

// op is what Jepsen calls an operation: an invocation or a completion.
type op struct {
	process, step, f, value, key value

	otherKey value // a key of the map that may name the register, and is not :key
	nanos    int64 // negative if unknown
	logged   bool  // so the time is only that of the logger
}

// record is an event that waits for the end of the history.
type record struct {
	kind  trace.Kind
	line  int32
	nanos int64
	op    *trace.Op
	other *aside
}

// aside is a record that is not a client's.
type aside struct {
	doubt *trace.Doubt
	nemesis
}

// process is a client.
type process struct {
	name  string
	call  *trace.Op // that is open, or nil
	line  int32     // of that call
	nanos int64     // of its latest operation
}

// history is one run, as far as it has been read.
type history struct {
	records   []record
	processes map[string]*process
	calls     int
	model

	nanos   int64 // the latest time
	fell    int32 // the first line of a client whose :time is before that of an earlier line
	untimed int32 // the first line of a client that has no :time
}

func (h *history) doubt(line int32, e trace.Event) {
	h.records = append(h.records, record{kind: trace.Unsure, line: line, nanos: -1, other: &aside{doubt: e.Doubt}})
}

func (h *history) take(l *text.Line, o *op) {
	switch {
	case l.Err() != nil:
	case len(h.records) >= trace.MaxEvents:
		l.Refuse(trace.LimitError(trace.MaxEvents))
	case o.process.is(":nemesis"):
		h.records = append(h.records, record{kind: trace.Note, line: l.Number, nanos: o.nanos, other: &aside{nemesis: readNemesis(o)}})
	case o.process.isNil() || o.process.isCollection():
		l.Refuse(words.Say("jepsen.process", o.process))
	case !slices.ContainsFunc(steps, o.step.is):
		l.Refuse(words.Say("jepsen.type", o.step))
	default:
		h.takeClient(l, o)
	}
}

func (h *history) takeClient(l *text.Line, o *op) {
	p := h.processes[string(o.process.source())]
	if p == nil {
		if p = (&process{name: string(o.process.source())}); h.processes == nil {
			h.processes = map[string]*process{}
		}
		h.processes[p.name] = p
	}
	h.watchTime(l, p, o)
	rec := record{kind: trace.Return, line: l.Number, nanos: o.nanos}
	switch call := p.call; {
	case o.step.is(":invoke") && call != nil:
		l.Refuse(words.Say("jepsen.overlap", o.process, p.line))
	case o.step.is(":invoke"):
		p.call, p.line = h.invocation(l, o), l.Number
		p.call.Client, h.calls = p.name, h.calls+1
		rec.kind, rec.op = trace.Call, p.call
	case call == nil && o.step.is(":info"):
		l.PassOver(strayInfo, nil)
	case call == nil:
		l.Refuse(words.Say("jepsen.no-invoke", o.process))
	default:
		p.call, rec.op = nil, h.completion(l, o, call, p.line)
	}
	if rec.op != nil {
		h.records = append(h.records, rec)
	}
	if why := h.confusion(); why != nil {
		h.doubt(l.Number, trace.NewDoubt(trace.Incomplete, trace.Calls, why.With()))
	}
}

// watchTime notes whether the lines are in the order of their :time.
func (h *history) watchTime(l *text.Line, p *process, o *op) {
	switch {
	case o.logged:
		return
	case o.nanos < 0:
		h.untimed = cmp.Or(h.untimed, l.Number)
	case o.nanos < p.nanos:
		l.Refuse(words.Say("jepsen.process-time", o.process))
	case o.nanos < h.nanos:
		h.fell = cmp.Or(h.fell, l.Number)
	}
	p.nanos, h.nanos = max(p.nanos, o.nanos), max(h.nanos, o.nanos)
	if h.fell != 0 && h.untimed != 0 {
		l.Refuse(words.Say("jepsen.time", h.fell, h.untimed))
	}
}

// emit gives the records in the order of their lines, which is Jepsen's own. Only
// if :time contradicts that does :time decide, and then equal times overlap.
func (h *history) emit(run *text.Run) {
	var latest int64 = -1
	for i := range h.records {
		if rec := &h.records[i]; rec.nanos < 0 {
			rec.nanos = latest
		} else {
			latest = rec.nanos
		}
	}
	if h.fell != 0 {
		slices.SortStableFunc(h.records, func(a, b record) int { return cmp.Compare(a.nanos, b.nanos) })
	}
	var (
		ties   uint32
		faults trace.Faults
	)
	for i, rec := range h.records {
		if i == 0 || rec.nanos != h.records[i-1].nanos || h.fell == 0 {
			ties = 0
		}
		if run.Line.Number = rec.line; rec.nanos >= 0 {
			run.SetTime(float64(rec.nanos) / 1e6)
		}
		switch rec.kind {
		case trace.Note:
			faults = rec.other.emit(run, faults)
		case trace.Unsure:
			run.Emit(trace.Event{Kind: trace.Unsure, Doubt: rec.other.doubt})
		case trace.Call:
			rec.op.Ties = ties
			run.Emit(trace.Event{Kind: trace.Call, Op: rec.op})
		default:
			ties++
			run.Emit(trace.Event{Kind: trace.Return, Op: rec.op})
		}
	}
}
