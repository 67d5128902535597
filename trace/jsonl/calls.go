package jsonl

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	valueUnseen   = words.Get("doubt.get-value")
	outcomeUnsure = words.Get("doubt.outcome")
	otherCall     = words.Get("doubt.other-call")
	orderUnsure   = words.Get("doubt.call-order")
)

// clients is the calls and returns of a run. From the first that has a time,
// they wait for the end of the run, since a later line may have an earlier time.
// The other events wait with them.
type clients struct {
	open   map[string]*trace.Op
	lines  []clientLine
	others trace.Trace
	// The sink had this many events before, up to this time.
	passed int
	since  trace.Time

	untimed place   // the first line without a time
	stamp   float64 // the latest value of an unknown key that may be a time
}

// clientLine is a call or a return.
type clientLine struct {
	op      *trace.Op
	t       float64 // its own, or else that of the line before
	source  string
	unclear string // the key that leaves its outcome open
	place
	after                    int32 // how many of the other events came before its line
	returns, timed, hasValue bool
	// A return may name its call's op, and have no "ok" but a value that reads as a failure.
	hasOp, valueFails bool
	astray            bool // it does not fit its client's latest call
}

func (r *reader) call() {
	op := r.operation(&r.f)
	switch {
	case op.Kind == trace.OpGet || op.Kind == trace.OpDelete:
		op.Value = ""
	case r.f[keyValue] == nil:
		r.line.Expected("value", nil, words.Say("expected.written"))
	case op.Kind == trace.OpCas && r.f[keyOld] == nil:
		r.line.Expected("old", nil, words.Say("expected.old"))
	}
	r.takeClientLine(clientLine{op: op}, kindNamed([]byte("call")))
}

func (r *reader) finish() {
	f := &r.f
	c := clientLine{op: &trace.Op{Client: r.word("client", f[keyClient]), Value: r.text(f[keyValue])}, returns: true, hasValue: f[keyValue] != nil}
	c.op.Kind, c.hasOp = opNamed(f[keyOp])
	if text.Given(f[keyKey]) {
		c.op.Key = r.word("key", f[keyKey])
	}
	switch {
	case f[keyFailed] != nil && f[keyFailed].Type() == fastjson.TypeTrue:
		c.op.Failed = true
	case f[keyOK] == nil && isFailure(f[keyError], true):
		c.unclear = "error"
	case f[keyOK] == nil && !isZero(f[keyFailed]):
		c.unclear = "failed"
	case f[keyOK] == nil:
		c.valueFails = isFailure(f[keyValue], false)
	case !text.Given(f[keyOK]):
		return // the outcome is unknown, as for a call that never returns
	default:
		c.op.Failed = !r.flag("ok", f[keyOK])
	}
	r.takeClientLine(c, kindNamed([]byte("return")))
}

// isFailure reports whether a value may say that a call did not succeed. That of
// an error does unless it is empty or "OK".
func isFailure(v *fastjson.Value, isError bool) bool {
	if !text.Given(v) {
		return false
	}
	word := bytes.ToLower(v.GetStringBytes())
	if isError {
		return v.Type() == fastjson.TypeTrue || v.Type() == fastjson.TypeObject || v.GetInt() != 0 || len(word) > 0 && string(word) != "ok"
	}
	return v.Type() == fastjson.TypeFalse || hasAny(word, "fail", "err", "timeout", "timed", "unknown", "info", "abort")
}

func (r *reader) takeClientLine(c clientLine, k *kind) {
	cs := &r.clients
	c.place, c.source, c.after = place{r.line.File, r.line.Number}, r.run.Source, int32(r.run.Events-cs.passed)
	c.t, c.timed = text.Number(r.f[keyT])
	if r.given&^k.reads != 0 {
		unread(event{k, &r.f, r.line.Object}, func(name, plainName []byte, v *fastjson.Value) {
			stamp, isNumber := text.Number(v)
			switch {
			case !c.timed && isNumber && isTime(plainName):
				if stamp < cs.stamp {
					r.doubt(trace.Misleading, trace.Calls, keyMayBeField, text.Clip(string(name)), "t")
				}
				cs.stamp = stamp
			case c.returns && r.f[keyOK] == nil && !c.op.Failed && (string(plainName) == "timeout" && v.GetBool() || !isLoggers(plainName) && isFailure(v, false)):
				c.unclear = text.Clip(string(name))
			}
		})
	}
	if !c.timed && cs.untimed.line == 0 {
		cs.untimed = c.place
	}
	switch {
	case r.line.Err() != nil:
	case len(cs.lines) == trace.MaxEvents:
		r.line.Refuse(trace.LimitError(trace.MaxEvents))
	case c.timed:
		r.run.TimeAt(c.t)
		cs.lines = append(cs.lines, c)
	case len(cs.lines) > 0:
		c.t = cs.lines[len(cs.lines)-1].t
		cs.lines = append(cs.lines, c)
	case r.pair(&c):
		r.run.Emit(c.event())
	}
}

// pair matches a return with its client's latest call, or fails.
func (r *reader) pair(c *clientLine) bool {
	cs := &r.clients
	if cs.open == nil {
		cs.open = map[string]*trace.Op{}
	}
	call := cs.open[c.op.Client]
	switch {
	case !c.returns:
		cs.open[c.op.Client] = c.op
		return true
	case call == nil:
		r.line.RefuseAt(r.files[c.file], c.line, words.Say("jsonl.no-call", strconv.Quote(text.Clip(c.op.Client))))
		return false
	case c.hasOp && c.op.Kind != call.Kind || c.op.Key != "" && c.op.Key != call.Key:
		c.astray = true
		return true
	case c.valueFails && call.Kind != trace.OpGet && (c.op.Value != call.Value || call.Kind == trace.OpCas && c.op.Value == "false"):
		c.unclear = "value"
	}
	cs.open[c.op.Client], c.op.Key, c.op.Kind = nil, call.Key, call.Kind
	if call.Kind != trace.OpGet {
		c.op.Value, c.op.Old = call.Value, call.Old
	}
	return true
}

// event is the line as an event. A return that cannot be understood leaves its call open.
func (c *clientLine) event() (e trace.Event) {
	switch {
	case !c.returns:
		e = trace.Event{Kind: trace.Call, Op: c.op}
	case c.astray:
		e = trace.NewDoubt(trace.Misleading, trace.Calls, otherCall.With(text.Clip(c.op.Client)))
	case c.unclear != "":
		e = trace.NewDoubt(trace.Incomplete, trace.Calls, outcomeUnsure.With(text.Clip(c.op.Client), c.unclear))
	case c.op.Kind == trace.OpGet && !c.hasValue && !c.op.Failed:
		e = trace.NewDoubt(trace.Incomplete, trace.Calls, valueUnseen.With(text.Clip(c.op.Client)))
	default:
		e = trace.Event{Kind: trace.Return, Op: c.op}
	}
	e.File, e.Line, e.Source = c.file, c.line, c.source
	return e
}

// pass gives the sink an event, or keeps it while calls are waiting.
func (r *reader) pass(e *trace.Event) error {
	if len(r.clients.lines) > 0 {
		return r.clients.others.Add(e)
	}
	r.clients.passed, r.clients.since = r.clients.passed+1, e.Time
	return r.out.Add(e)
}

// flushCalls puts the calls and returns in the order of their times, and gives
// them to the sink among the other events.
func (r *reader) flushCalls() {
	cs := &r.clients
	if len(cs.lines) == 0 {
		return
	}
	byTime := func(a, b clientLine) int { return cmp.Compare(a.t, b.t) }
	inOrder := slices.IsSortedFunc(cs.lines, byTime)
	if !inOrder {
		slices.SortStableFunc(cs.lines, byTime)
	}
	if r.run.Nodes() == 0 {
		r.run.RestartClock(cs.lines[0].t)
	}
	m := callMerger{clients: cs, sink: located{r.out, r.files}, err: r.begin(), now: cs.since}
	if !inOrder && cs.untimed.line != 0 {
		e := trace.NewDoubt(trace.Misleading, trace.Calls, orderUnsure.With())
		e.File, e.Line = cs.untimed.file, cs.untimed.line
		m.insert(&e)
	}
	// If a return has no call, others may be matched with wrong ones.
	for i := range cs.lines {
		if !r.pair(&cs.lines[i]) {
			cs.lines = nil
			break
		}
	}
	var ties uint32
	for i := range cs.lines {
		c := &cs.lines[i]
		e, now := c.event(), r.run.TimeAt(c.t)
		if i == 0 || !c.timed || c.t != cs.lines[i-1].t {
			ties = 0
		}
		if e.Kind == trace.Call {
			e.Op.Ties = ties
		} else if e.Kind == trace.Return && c.timed {
			ties++
		}
		after := int(c.after)
		if !inOrder {
			after = sort.Search(cs.others.Len(), func(n int) bool { return cs.others.TimeOf(n+1) > now })
		}
		m.passOthers(after)
		e.Time = now
		m.insert(&e)
	}
	if m.passOthers(cs.others.Len()); m.err != nil {
		r.line.Fail(m.err)
	}
}

// callMerger gives a sink the events that have waited, with calls inserted.
type callMerger struct {
	*clients
	sink trace.Sink
	err  error
	now  trace.Time
	done int // of the others
	// inserted has, for each inserted event, how many of the others came before it.
	inserted []int32
}

func (m *callMerger) add(e *trace.Event) {
	if m.now = max(m.now, e.Time); m.err == nil {
		e.Time = m.now
		m.err = m.sink.Add(e)
	}
}

func (m *callMerger) insert(e *trace.Event) {
	m.inserted = append(m.inserted, int32(m.done))
	m.add(e)
}

func (m *callMerger) passOthers(through int) {
	for n, e := range m.others.Range(m.done+1, min(through, m.others.Len())) {
		if e.Cause > m.passed {
			earlier, _ := slices.BinarySearch(m.inserted, int32(e.Cause-m.passed))
			e.Cause += earlier
		}
		m.add(e)
		m.done = n
	}
}
