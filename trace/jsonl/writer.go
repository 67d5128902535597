package jsonl

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
)

// Writer is a Sink that writes runs as JSON Lines, one event to a line, so that
// reading them gives the same events again.
type Writer struct {
	out    *bufio.Writer
	b      []byte
	names  []string
	taken  map[string]bool
	events int
}

// NewWriter returns a Writer. The output is complete only after Close.
func NewWriter(w io.Writer) *Writer { return &Writer{out: bufio.NewWriter(w)} }

// Close writes what is still buffered.
func (w *Writer) Close() error { return w.out.Flush() }

// Begin implements trace.Sink.
func (w *Writer) Begin(h trace.Header) error {
	w.names, w.taken, w.events = nil, map[string]bool{}, 0
	w.b = append(w.b[:0], `{"ev":"run"`...)
	w.text("name", h.Name)
	w.text("source", h.Source)
	var facts []string
	for bit, name := range factNames {
		if h.Facts.Has(1<<bit) && name != "" {
			facts = append(facts, name)
		}
	}
	list(w, "facts", facts, w.quote)
	list(w, "broken", h.Broken, w.quote)
	w.time("timeout", h.Timeout)
	w.time("minTimeout", h.MinTimeout)
	w.time("heartbeat", h.Heartbeat)
	w.flag("preVote", h.PreVote)
	w.flag("checkQuorum", h.CheckQuorum)
	w.flag("anyQuorum", h.AnyQuorum)
	w.text("test", h.Test)
	w.text("group", h.Group)
	w.text("recipe", h.Recipe)
	return w.endLine()
}

// Add implements trace.Sink.
func (w *Writer) Add(e *trace.Event) error {
	if e.Kind == trace.Boot {
		// Lines know a node by its name alone.
		name := e.Text
		for name == "" || w.taken[name] {
			name += "#" + strconv.Itoa(int(e.Node))
		}
		w.names, w.taken[name] = append(w.names, name), true
	}
	w.b = append(w.b[:0], '{')
	w.time("t", e.Time)
	w.text("ev", w.kindName(e))
	w.node("node", e.Node)
	w.members(e)
	w.flag("restored", e.Restored)
	w.text("source", e.Source)
	if w.events++; e.Cause != 0 {
		w.number("cause", uint64(w.events-e.Cause))
	}
	return w.endLine()
}

func (w *Writer) kindName(e *trace.Event) string {
	switch k := e.Kind; {
	case k == trace.Term || k == trace.Become || k == trace.Vote || k == trace.Commit:
		return "state"
	case k == trace.Deliver:
		return "recv"
	case k == trace.Cluster && (w.events > len(w.names) || e.Node != 0):
		return "membership" // a cluster line would start a new run
	}
	return e.Kind.String()
}

func (w *Writer) members(e *trace.Event) {
	switch e.Kind {
	case trace.Boot:
	case trace.Cluster:
		w.config(e.Config)
	case trace.Term:
		w.key("term").digits(e.Term)
	case trace.Become:
		w.text("role", e.Role.String())
	case trace.Vote:
		w.key("vote").name(e.Peer)
	case trace.Commit:
		w.key("commit").digits(e.Index)
	case trace.Truncate:
		w.number("from", e.Index)
	case trace.Append, trace.Apply, trace.Snapshot, trace.Sync:
		w.key("index").digits(e.Index)
		w.number("term", e.Term)
		w.node("vote", e.Peer)
		w.content(e)
		w.flag("skipped", e.Skipped)
		w.flag("installed", e.Installed)
		w.number("digest", uint64(e.Digest))
	case trace.Send, trace.Duplicate:
		w.message(e.Msg)
	case trace.Fault:
		w.faults(e.Faults)
	case trace.Call, trace.Return:
		w.op(e.Op)
	case trace.Unsure:
		w.number("effect", uint64(e.Doubt.Effect))
		w.number("about", uint64(e.Doubt.About))
		w.text("text", e.Doubt.Reason)
		w.fields(e.Doubt.Args)
	case trace.Progress:
		w.node("peer", e.Peer)
		w.number("next", e.Next)
		w.number("match", e.Index)
	default:
		if e.Msg != nil {
			w.number("id", e.Msg.ID)
		}
		w.text("text", e.Text)
		w.time("deadline", e.Deadline)
		w.fields(e.Fields)
	}
}

func (w *Writer) content(e *trace.Event) {
	config := e.Config
	if p := e.Payload; p != nil {
		w.key("data").quote(p.Data)
		if config = p.Config; p.Op != nil {
			w.object("request", func() { w.op(p.Op) })
		}
	}
	if config != nil {
		w.object("config", func() { w.config(config) })
	}
}

func (w *Writer) message(m *trace.Message) {
	w.number("id", m.ID)
	w.node("from", m.From)
	w.node("to", m.To)
	w.text("client", m.Client)
	w.text("type", m.Type)
	w.number("term", m.Term)
	w.flag("ok", m.OK)
	w.number("index", m.Index)
	w.number("entries", m.Entries)
	w.number("copyOf", m.CopyOf)
	w.flag("forged", m.Forged)
	w.number("ordinal", m.Ordinal)
	w.number("bytes", m.Bytes)
	w.time("due", m.Due)
	w.fields(m.Fields)
}

func (w *Writer) op(op *trace.Op) {
	w.key("client").quote(op.Client)
	w.number("seq", op.Seq)
	w.text("op", op.Kind.String())
	w.key("key").quote(op.Key)
	w.key("value").quote(op.Value)
	w.text("old", op.Old)
	w.flag("once", op.Once)
	w.flag("failed", op.Failed)
	w.number("ties", uint64(op.Ties))
}

func (w *Writer) config(c *trace.Config) {
	if w.nodes("voters", c.Voters); c.Voters == 0 {
		w.key("voters").raw("[]")
	}
	w.nodes("outgoing", c.Outgoing)
	w.nodes("learners", c.Learners)
	w.number("electionQuorum", uint64(c.ElectionQuorum))
	w.number("commitQuorum", uint64(c.CommitQuorum))
}

func (w *Writer) faults(f *trace.Faults) {
	route := func(r trace.Route) { w.raw("["); w.name(r.From); w.raw(","); w.name(r.To); w.raw("]") }
	list(w, "cut", f.Cut, route)
	list(w, "stalled", f.Stalled, route)
	w.nodes("paused", f.Paused)
	w.nodes("stuck", f.Stuck)
	w.number("loss", f.Loss)
	w.flag("manual", f.Manual)
	w.flag("slow", f.Slow)
	list(w, "clocks", f.Clocks, func(c trace.Clock) { w.raw("["); w.name(c.Node); w.raw(","); w.digits(c.Rate); w.raw("]") })
}

func (w *Writer) fields(fields []trace.Field) {
	list(w, "fields", fields, func(f trace.Field) { w.raw("["); w.quote(f.Name); w.raw(","); w.quote(f.Value); w.raw("]") })
}

func (w *Writer) endLine() error {
	if w.raw("}\n"); len(w.b) > text.MaxLine {
		return fmt.Errorf("event %d needs a line longer than the limit of %d bytes", w.events, text.MaxLine)
	}
	_, err := w.out.Write(w.b)
	return err
}

func (w *Writer) raw(s string)    { w.b = append(w.b, s...) }
func (w *Writer) quote(s string)  { w.b = appendString(w.b, s) }
func (w *Writer) digits(n uint64) { w.b = strconv.AppendUint(w.b, n, 10) }

func (w *Writer) name(id trace.NodeID) {
	if id == 0 || int(id) > len(w.names) {
		w.raw("null")
	} else {
		w.quote(w.names[id-1])
	}
}

func (w *Writer) key(name string) *Writer {
	if w.b[len(w.b)-1] != '{' {
		w.raw(",")
	}
	w.quote(name)
	w.raw(":")
	return w
}

func (w *Writer) object(name string, members func()) {
	w.key(name).raw("{")
	members()
	w.raw("}")
}

// The rest write a member, unless it has its zero value.

func (w *Writer) text(name, s string) {
	if s != "" {
		w.key(name).quote(s)
	}
}

func (w *Writer) number(name string, n uint64) {
	if n != 0 {
		w.key(name).digits(n)
	}
}

func (w *Writer) flag(name string, set bool) {
	if set {
		w.key(name).raw("true")
	}
}

func (w *Writer) time(name string, t trace.Time) {
	if t != 0 {
		w.key(name)
		w.b = strconv.AppendFloat(w.b, float64(t)/float64(trace.Millisecond), 'f', -1, 64)
	}
}

func (w *Writer) node(name string, id trace.NodeID) {
	if id != 0 {
		w.key(name).name(id)
	}
}

func (w *Writer) nodes(name string, set trace.NodeSet) {
	list(w, name, slices.Collect(set.All()), w.name)
}

func list[T any](w *Writer, name string, items []T, each func(T)) {
	if len(items) == 0 {
		return
	}
	w.key(name).raw("[")
	for _, item := range items {
		each(item)
		w.raw(",")
	}
	w.b[len(w.b)-1] = ']'
}
