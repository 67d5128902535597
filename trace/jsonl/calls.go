package jsonl

import (
	"bytes"
	"cmp"
	"slices"
	"sort"
	"strconv"
	"strings"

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
	latest map[string]*latestCall
	lines  text.Backlog[clientFacts]
	others trace.Trace
	// The sink had this many events before, up to this time.
	passed int
	since  trace.Time

	earliest, last float64 // the times of the lines
	unsorted       bool    // they fall somewhere

	untimed place   // the first line without a time
	stamp   float64 // the latest value of an unknown key that may be a time
}

// latestCall is that of one client.
type latestCall struct {
	open            bool
	kind            trace.OpKind
	key, value, old string
}

// clientLine is a call or a return.
type clientLine struct {
	clientFacts
	client, key, value, old string
	source                  string
	unclear                 string // the key that leaves its outcome open
}

// clientFacts is a clientLine without its texts.
type clientFacts struct {
	t float64 // its own, or else that of the line before
	place
	after                            int32 // how many of the other events came before its line
	kind                             trace.OpKind
	returns, timed, hasValue, failed bool
	// A return may name its call's op. Without "ok", its value may be false, or a word for a failure.
	hasOp, valueFails, valueMayFail bool
	astray                          bool // it does not fit its client's latest call
}

func (c *clientLine) hold(in *text.Backlog[clientFacts]) {
	in.Add(&c.clientFacts, &text.Texts{c.client, c.key, c.value, c.old, c.source, c.unclear})
}

func (c *clientLine) restore(facts *clientFacts, t *text.Texts) {
	c.clientFacts, c.client, c.key, c.value, c.old, c.source, c.unclear = *facts, t[0], t[1], t[2], t[3], t[4], t[5]
}

func (r *reader) call() {
	var op trace.Op
	r.operation(&op, &r.f)
	switch {
	case op.Kind == trace.OpGet || op.Kind == trace.OpDelete:
		op.Value = ""
	case r.f[keyValue] == nil:
		r.line.Expected("value", nil, words.Say("expected.written"))
	case op.Kind == trace.OpCas && r.f[keyOld] == nil:
		r.line.Expected("old", nil, words.Say("expected.old"))
	}
	r.takeClientLine(&clientLine{clientFacts: clientFacts{kind: op.Kind}, client: op.Client, key: op.Key, value: op.Value, old: op.Old})
}

func (r *reader) finish() {
	f := &r.f
	c := &clientLine{client: r.word("client", f[keyClient]), value: r.text(f[keyValue])}
	if c.returns, c.hasValue = true, f[keyValue] != nil; f[keyOp] != nil {
		c.kind, c.hasOp = opNamed(f[keyOp])
	}
	if text.Given(f[keyKey]) {
		c.key = r.word("key", f[keyKey])
	}
	switch {
	case f[keyFailed] != nil && f[keyFailed].Type() == fastjson.TypeTrue:
		c.failed = true
	case f[keyOK] == nil && isError(f[keyError]):
		c.unclear = "error"
	case f[keyOK] == nil && !isZero(f[keyFailed]):
		c.unclear = "failed"
	case f[keyOK] == nil:
		v := f[keyValue]
		c.valueFails = v != nil && v.Type() == fastjson.TypeFalse
		c.valueMayFail = v != nil && v.Type() == fastjson.TypeString
	case !text.Given(f[keyOK]):
		return // the outcome is unknown, as for a call that never returns
	default:
		c.failed = !r.flag("ok", f[keyOK])
	}
	r.takeClientLine(c)
}

// isError reports whether the value of "error" is one. It is unless it is empty or "OK".
func isError(v *fastjson.Value) bool {
	word := v.GetStringBytes()
	return v != nil && (v.Type() == fastjson.TypeTrue || v.Type() == fastjson.TypeObject || v.GetInt() != 0 || len(word) > 0 && !bytes.EqualFold(word, []byte("ok")))
}

// isFailure reports whether any other value may say that a call did not succeed.
func isFailure(v *fastjson.Value) bool {
	return v.Type() == fastjson.TypeFalse || readsAsFailure(string(v.GetStringBytes()))
}

func readsAsFailure(value string) bool {
	return len(value) >= len("err") && hasAny(strings.ToLower(value), "fail", "err", "timeout", "timed", "unknown", "info", "abort")
}

func (r *reader) takeClientLine(c *clientLine) {
	cs := &r.clients
	c.place, c.source, c.after = place{r.line.File, r.line.Number}, r.run.Source, int32(r.run.Events-cs.passed)
	c.t, c.timed = text.Number(r.f[keyT])
	if r.given&^r.kind.reads != 0 {
		r.unread(event{r.kind, &r.f, r.line.Object}, func(key *unknownKey, v *fastjson.Value) {
			stamp, isNumber := text.Number(v)
			switch {
			case !c.timed && isNumber && key.isTime:
				if stamp < cs.stamp {
					r.doubt(trace.Misleading, trace.Calls, keyMayBeField, text.Clip(key.name), "t")
				}
				cs.stamp = stamp
			case c.returns && r.f[keyOK] == nil && !c.failed && (key.plain == "timeout" && v.GetBool() || !key.isLoggers && isFailure(v)):
				c.unclear = text.Clip(key.name)
			}
		})
	}
	if !c.timed && cs.untimed.line == 0 {
		cs.untimed = c.place
	}
	switch {
	case r.line.Err() != nil:
	case cs.lines.Len() == trace.MaxEvents:
		r.line.Refuse(trace.LimitError(trace.MaxEvents))
	case c.timed:
		if r.run.TimeAt(c.t); cs.lines.Len() == 0 {
			cs.earliest, cs.last = c.t, c.t
		}
		cs.unsorted, cs.earliest, cs.last = cs.unsorted || c.t < cs.last, min(cs.earliest, c.t), c.t
		c.hold(&cs.lines)
	case cs.lines.Len() > 0:
		c.t = cs.last
		c.hold(&cs.lines)
	case r.pair(c):
		r.run.Emit(c.event())
	}
}

// pair matches a return with its client's latest call, or fails.
func (r *reader) pair(c *clientLine) bool {
	call := r.clients.latest[c.client]
	if call == nil {
		call = new(latestCall)
		r.clients.latest[c.client] = call
	}
	switch {
	case !c.returns:
		call.open, call.kind, call.key, call.value, call.old = true, c.kind, c.key, c.value, c.old
		return true
	case !call.open:
		r.line.RefuseAt(r.files[c.file], c.line, words.Say("jsonl.no-call", strconv.Quote(text.Clip(c.client))))
		return false
	case c.hasOp && c.kind != call.kind || c.key != "" && c.key != call.key:
		c.astray = true
		return true
	case call.kind == trace.OpGet:
	case c.value == call.value && (call.kind != trace.OpCas || c.value != "false"):
	case c.valueFails || c.valueMayFail && readsAsFailure(c.value):
		c.unclear = "value"
	}
	call.open, c.key, c.kind = false, call.key, call.kind
	if call.kind != trace.OpGet {
		c.value, c.old = call.value, call.old
	}
	return true
}

// event is the line as an event. A return that cannot be understood leaves its call open.
func (c *clientLine) event() (e trace.Event) {
	switch {
	case c.astray:
		e = trace.NewDoubt(trace.Misleading, trace.Calls, otherCall.With(text.Clip(c.client)))
	case c.unclear != "":
		e = trace.NewDoubt(trace.Incomplete, trace.Calls, outcomeUnsure.With(text.Clip(c.client), c.unclear))
	case c.returns && c.kind == trace.OpGet && !c.hasValue && !c.failed:
		e = trace.NewDoubt(trace.Incomplete, trace.Calls, valueUnseen.With(text.Clip(c.client)))
	default:
		e.Kind, e.Op = trace.Call, &trace.Op{Client: c.client, Kind: c.kind, Failed: c.failed, Key: c.key, Value: c.value, Old: c.old}
		if c.returns {
			e.Kind = trace.Return
		}
	}
	e.File, e.Line, e.Source = c.file, c.line, c.source
	return e
}

// pass gives the sink an event, or keeps it while calls are waiting.
func (r *reader) pass(e *trace.Event) error {
	if r.clients.lines.Len() > 0 {
		return r.clients.others.Add(e)
	}
	r.clients.passed, r.clients.since = r.clients.passed+1, e.Time
	return r.out.Add(e)
}

// allPair reports whether each return that has waited will find its call. If one
// does not, others may be matched with wrong ones.
func (r *reader) allPair() bool {
	cs := &r.clients
	before := cs.latest
	defer func() { cs.latest = before }()
	cs.latest = map[string]*latestCall{}
	for client, call := range before {
		cs.latest[client] = new(*call)
	}
	var c clientLine
	for facts, texts := range cs.lines.All() {
		if c.restore(facts, texts); !r.pair(&c) {
			return false
		}
	}
	return true
}

// flushCalls puts the calls and returns in the order of their times, and gives
// them to the sink among the other events.
func (r *reader) flushCalls() {
	cs := &r.clients
	if cs.lines.Len() == 0 {
		return
	}
	if cs.unsorted {
		cs.lines.Sort(func(a, b *clientFacts) int { return cmp.Compare(a.t, b.t) })
	}
	if r.run.Nodes() == 0 {
		r.run.RestartClock(cs.earliest)
	}
	m := callMerger{clients: cs, sink: located{r.out, r.files}, err: r.begin(), now: cs.since}
	if cs.unsorted && cs.untimed.line != 0 {
		e := trace.NewDoubt(trace.Misleading, trace.Calls, orderUnsure.With())
		e.File, e.Line = cs.untimed.file, cs.untimed.line
		m.insert(&e)
	}
	if r.allPair() {
		r.insertCalls(&m)
	}
	if m.passOthers(cs.others.Len()); m.err != nil {
		r.line.Fail(m.err)
	}
}

func (r *reader) insertCalls(m *callMerger) {
	var (
		c    clientLine
		e    trace.Event
		ties uint32
	)
	for facts, texts := range m.lines.Drain() {
		if !facts.timed || facts.t != c.t {
			ties = 0
		}
		c.restore(facts, texts)
		r.pair(&c)
		if e = c.event(); e.Kind == trace.Call {
			e.Op.Ties = ties
		} else if e.Kind == trace.Return && c.timed {
			ties++
		}
		e.Time = r.run.TimeAt(c.t)
		if m.unsorted {
			m.passOthers(sort.Search(m.others.Len(), func(n int) bool { return m.others.TimeOf(n+1) > e.Time }))
		} else {
			m.passOthers(int(c.after))
		}
		m.insert(&e)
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
	if through = min(through, m.others.Len()); through <= m.done {
		return
	}
	for n, e := range m.others.Range(m.done+1, through) {
		if e.Cause > m.passed {
			earlier, _ := slices.BinarySearch(m.inserted, int32(e.Cause-m.passed))
			e.Cause += earlier
		}
		m.add(e)
		m.done = n
	}
}
