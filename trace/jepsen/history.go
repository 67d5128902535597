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
	nanos  int64 // its own, or else that of the record before; negative if there is none
	line   int32
	aside  int32 // its place among the asides, for a Note or an Unsure
	kind   trace.Kind
	op     trace.OpKind
	failed bool
}

// aside is a record that is not a client's.
type aside struct {
	doubt *trace.Doubt
	nemesis
}

// process is a client.
type process struct {
	name  string
	call  trace.Op // its latest
	open  bool
	line  int32 // of that call
	nanos int64 // of its latest operation
}

// history is one run, as far as it has been read.
type history struct {
	records   text.Backlog[record]
	asides    []aside
	stamp     int64 // of the last record, if stamped
	stamped   bool
	processes map[string]*process
	calls     int
	model

	nanos   int64 // the latest time
	fell    int32 // the first line of a client whose :time is before that of an earlier line
	untimed int32 // the first line of a client that has no :time
}

func (h *history) doubt(line int32, e trace.Event) {
	h.addAside(record{kind: trace.Unsure, line: line, nanos: -1}, aside{doubt: e.Doubt})
}

func (h *history) addAside(rec record, a aside) {
	rec.aside, h.asides = int32(len(h.asides)), append(h.asides, a)
	h.add(rec, new(trace.Op))
}

func (h *history) add(rec record, op *trace.Op) {
	if rec.nanos >= 0 {
		h.stamp, h.stamped = rec.nanos, true
	} else if rec.nanos = -1; h.stamped {
		rec.nanos = h.stamp
	}
	rec.op, rec.failed = op.Kind, op.Failed
	h.records.Add(&rec, &text.Texts{op.Client, op.Key, op.Value, op.Old})
}

func (h *history) take(l *text.Line, o *op) {
	switch {
	case l.Err() != nil:
	case h.records.Len() >= trace.MaxEvents:
		l.Refuse(trace.LimitError(trace.MaxEvents))
	case o.process.is(":nemesis"):
		h.addAside(record{kind: trace.Note, line: l.Number, nanos: o.nanos}, aside{nemesis: readNemesis(o)})
	case o.process.isNil() || o.process.isCollection():
		l.Refuse(words.Say("jepsen.process", o.process))
	case !slices.Contains(steps, string(o.step.source())):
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
	switch invokes := o.step.is(":invoke"); {
	case invokes && p.open:
		l.Refuse(words.Say("jepsen.overlap", o.process, p.line))
	case invokes:
		p.call, p.open, p.line, h.calls = trace.Op{Client: p.name}, true, l.Number, h.calls+1
		h.invocation(l, o, &p.call)
		h.add(record{kind: trace.Call, line: l.Number, nanos: o.nanos}, &p.call)
	case !p.open && o.step.is(":info"):
		l.PassOver(strayInfo, nil)
	case !p.open:
		l.Refuse(words.Say("jepsen.no-invoke", o.process))
	default:
		result := trace.Op{Client: p.name, Failed: o.step.is(":fail")}
		// After an :info, the outcome is unknown.
		if p.open, result.Value = false, h.completion(l, o, &p.call, p.line); !o.step.is(":info") {
			h.add(record{kind: trace.Return, line: l.Number, nanos: o.nanos}, &result)
		}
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
	if h.fell != 0 {
		h.records.Sort(func(a, b *record) int { return cmp.Compare(a.nanos, b.nanos) })
	}
	var (
		ties   uint32
		before int64
		faults trace.Faults
	)
	for rec, texts := range h.records.Drain() {
		if rec.nanos != before || h.fell == 0 {
			ties, before = 0, rec.nanos
		}
		if run.Line.Number = rec.line; rec.nanos >= 0 {
			run.SetTime(float64(rec.nanos) / 1e6)
		}
		switch rec.kind {
		case trace.Note:
			faults = h.asides[rec.aside].emit(run, faults)
		case trace.Unsure:
			run.Emit(trace.Event{Kind: trace.Unsure, Doubt: h.asides[rec.aside].doubt})
		case trace.Call:
			op := &trace.Op{Client: texts[0], Key: texts[1], Value: texts[2], Old: texts[3], Kind: rec.op, Once: true, Ties: ties}
			run.Emit(trace.Event{Kind: trace.Call, Op: op})
		default:
			ties++
			run.Emit(trace.Event{Kind: trace.Return, Op: &trace.Op{Client: texts[0], Value: texts[2], Failed: rec.failed}})
		}
	}
}
