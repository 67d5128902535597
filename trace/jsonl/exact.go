package jsonl

import (
	"math"
	"slices"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

// This file reads what Writer writes: runs in which each line is one event.

// factNames has the name of each bit of trace.Facts, lowest first. One is unused.
var factNames = []string{"order", "syncs", "messages", "applies", "", "sessions", "digests", "membership", "timing", "quorums-first", "hand-overs"}

// object reads the members of an object. One that is absent has its zero value.
type object struct {
	*reader
	o *fastjson.Object
	f *fields
}

// get spares the members that have a key a search.
func (o object) get(name string) *fastjson.Value {
	if k := keyNamed(name); k != keyUnknown {
		return o.f[k]
	}
	return o.o.Get(name)
}

func (o object) flag(name string) bool     { return o.get(name).GetBool() }
func (o object) string(name string) string { return o.text(o.get(name)) }

func (o object) number(name string) uint64 {
	if v := o.get(name); v != nil {
		return o.line.Uint(name, v)
	}
	return 0
}

func (o object) time(name string) trace.Time {
	v := o.get(name)
	ms, ok := text.Number(v)
	t := math.Round(ms * float64(trace.Millisecond))
	if v != nil && (!ok || t < 0 || t > text.MaxNumber) {
		o.line.Expected(name, v, words.Say("expected.milliseconds"))
	}
	return trace.Time(t)
}

func (o object) peer(name string) trace.NodeID {
	if v := o.get(name); text.Given(v) {
		return o.nodeID(name, v)
	}
	return 0
}

// pairs reads an array of arrays of two.
func (o object) pairs(name string, each func(a, b *fastjson.Value)) {
	for _, item := range o.get(name).GetArray() {
		if pair := item.GetArray(); len(pair) == 2 {
			each(pair[0], pair[1])
		} else {
			o.line.Expected(name, item, words.Say("expected.pairs"))
		}
	}
}

func (o object) fields() []trace.Field {
	if o.f[keyFields] == nil {
		return nil
	}
	fields := slices.Grow([]trace.Field(nil), len(o.f[keyFields].GetArray()))
	o.pairs("fields", func(name, value *fastjson.Value) {
		fields = append(fields, trace.Field{Name: o.text(name), Value: o.text(value)})
	})
	return fields
}

func (o object) routes(name string) (routes []trace.Route) {
	o.pairs(name, func(from, to *fastjson.Value) {
		routes = append(routes, trace.Route{From: o.nodeID(name, from), To: o.nodeID(name, to)})
	})
	return routes
}

func (o object) op() *trace.Op {
	op := new(trace.Op)
	o.operation(op, o.f)
	op.Seq, op.Once, op.Failed, op.Ties = o.number("seq"), o.flag("once"), o.flag("failed"), uint32(o.number("ties"))
	return op
}

func (o object) content() *trace.Payload {
	if !text.Given(o.f[keyData]) {
		return nil
	}
	p := &trace.Payload{Data: o.text(o.f[keyData]), Config: o.configOf(o.f[keyConfig])}
	if request := o.get("request").GetObject(); request != nil {
		o.inner.read(request)
		p.Op = object{o.reader, request, &o.inner}.op()
	}
	return p
}

func (r *reader) exactHeader() {
	o, h := object{r, r.line.Object, &r.f}, &r.header
	h.Name, h.Source, h.Recipe = o.string("name"), o.string("source"), o.string("recipe")
	h.Timeout, h.PreVote, h.CheckQuorum = o.time("timeout"), o.flag("preVote"), o.flag("checkQuorum")
	h.MinTimeout, h.Heartbeat = o.time("minTimeout"), o.time("heartbeat")
	h.AnyQuorum, h.Test, h.Group = o.flag("anyQuorum"), o.string("test"), o.string("group")
	for _, fact := range o.get("facts").GetArray() {
		if bit := slices.Index(factNames, r.text(fact)); bit >= 0 && factNames[bit] != "" {
			h.Facts |= 1 << bit
		}
	}
	for _, rule := range o.get("broken").GetArray() {
		h.Broken = append(h.Broken, r.text(rule))
	}
	r.exact, r.underWay = true, map[uint64]*trace.Message{}
	r.run.SetOrigin(0)
}

func (r *reader) readExact(kind trace.Kind) {
	o, f := object{r, r.line.Object, &r.f}, &r.f
	e := trace.Event{Kind: kind, Restored: o.flag("restored")}
	// A cause counts back in events, so that it survives the cutting of a file's start.
	if back := o.number("cause"); back != 0 && back <= uint64(r.run.Events) {
		e.Cause = r.run.Events + 1 - int(back)
	}
	if kind == trace.Boot {
		r.run.Boot(r.line.Word(nil, "node", f[keyNode]), e.Cause)
		return
	}
	switch e.Node = o.peer("node"); kind {
	case trace.Term:
		r.exactState(e)
		return
	case trace.Cluster:
		e.Config = r.members(f)
	case trace.Append:
		e.Index, e.Term, e.Payload = o.number("index"), o.number("term"), o.content()
	case trace.Truncate:
		e.Index = o.number("from")
	case trace.Sync:
		e.Index, e.Term, e.Peer = o.number("index"), o.number("term"), r.vote(f[keyVote])
	case trace.Apply:
		e.Index, e.Payload, e.Skipped, e.Digest = o.number("index"), o.content(), o.flag("skipped"), uint32(o.number("digest"))
		e.Installed = o.flag("installed")
	case trace.Unsure:
		e.Doubt = &trace.Doubt{Effect: trace.Effect(o.number("effect")), About: trace.Aspects(o.number("about")), Reason: o.string("text"), Args: o.fields()}
		if e.Doubt.Effect > trace.MaybeRestart {
			r.line.Expected("effect", o.get("effect"), words.Say("expected.effect"))
		}
	case trace.Snapshot:
		e.Index, e.Term, e.Config = o.number("index"), o.number("term"), r.configOf(f[keyConfig])
		e.Installed, e.Digest = o.flag("installed"), uint32(o.number("digest"))
	case trace.Send, trace.Duplicate:
		e.Msg = &trace.Message{
			ID: o.number("id"), CopyOf: o.number("copyOf"), From: o.peer("from"), To: o.peer("to"), Client: o.string("client"),
			OK: o.flag("ok"), Forged: o.flag("forged"), Type: o.string("type"), Term: o.number("term"), Index: o.number("index"),
			Entries: o.number("entries"), Ordinal: o.number("ordinal"), Bytes: o.number("bytes"), Due: o.time("due"), Fields: o.fields(),
		}
		r.underWay[e.Msg.ID] = e.Msg
	case trace.Deliver, trace.Drop, trace.Hold, trace.Release:
		id := o.number("id")
		if e.Msg, e.Text, e.Deadline = r.underWay[id], o.string("text"), o.time("deadline"); e.Msg == nil {
			r.line.Refuse(words.Say("file.no-message", id))
		}
		if kind == trace.Deliver || kind == trace.Drop {
			delete(r.underWay, id)
		}
	case trace.Fault:
		e.Faults = &trace.Faults{
			Cut: o.routes("cut"), Stalled: o.routes("stalled"), Paused: r.nodeSet("paused", o.get("paused")), Stuck: r.nodeSet("stuck", o.get("stuck")),
			Loss: o.number("loss"), Manual: o.flag("manual"), Slow: o.flag("slow"),
		}
		o.pairs("clocks", func(node, rate *fastjson.Value) {
			e.Faults.Clocks = append(e.Faults.Clocks, trace.Clock{Node: r.nodeID("clocks", node), Rate: r.line.Uint("clocks", rate)})
		})
	case trace.Call, trace.Return:
		e.Op = o.op()
	case trace.Progress:
		e.Peer, e.Next, e.Index = o.peer("peer"), o.number("next"), o.number("match")
	default:
		e.Text, e.Deadline, e.Fields = o.string("text"), o.time("deadline"), o.fields()
	}
	r.run.Emit(e)
}

// exactState emits an event for each field. Writer gives a line only one.
func (r *reader) exactState(base trace.Event) {
	f := &r.f
	if e := base; f[keyTerm] != nil {
		e.Kind, e.Term = trace.Term, r.line.Uint("term", f[keyTerm])
		r.run.Emit(e)
	}
	if e := base; f[keyRole] != nil {
		e.Kind = trace.Become
		e.Role, _ = r.role(f[keyRole])
		r.run.Emit(e)
	}
	if e := base; f[keyVote] != nil {
		e.Kind, e.Peer = trace.Vote, r.vote(f[keyVote])
		r.run.Emit(e)
	}
	if e := base; f[keyCommit] != nil {
		e.Kind, e.Index = trace.Commit, r.line.Uint("commit", f[keyCommit])
		r.run.Emit(e)
	}
	if f[keyLog] != nil {
		r.line.Refuse(words.Say("jsonl.exact-log"))
	}
}
