package render

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Describer gives the events of a run as lines of English.
type Describer struct {
	trace   *trace.Trace
	wording wording
	calls   map[int]int // for the number of a Return, that of its Call
}

// NewDescriber goes through the run once.
func NewDescriber(t *trace.Trace) *Describer {
	d := &Describer{t, newWording(&t.Header, Cast(t), longestValue), map[int]int{}}
	latest := map[string]int{}
	for n := 1; n <= t.Len(); n++ {
		if kind := t.KindOf(n); kind == trace.Call {
			latest[t.Event(n).Op.Client] = n
		} else if kind == trace.Return {
			d.calls[n] = latest[t.Event(n).Op.Client]
		}
	}
	return d
}

// Name returns a node's name as the trace has it.
func (d *Describer) Name(id trace.NodeID) string { return d.wording.state.Name(id) }

// Line is the sentence that Tell gives for event n, with its details in
// brackets: "S2 applies entry 4 (x=1)".
func (d *Describer) Line(n int) string {
	var call *trace.Op
	if at := d.calls[n]; at != 0 {
		call = d.trace.Event(at).Op
	}
	return d.wording.line(new(d.trace.Event(n)), call)
}

// longestValue is how many characters of a key, a value or a name are shown.
const longestValue = 48

// wording puts events into words, cutting each value to a length.
type wording struct {
	state  *trace.State
	limit  int
	broken []string // the rules that are off
	// program says that the nodes are a user's program.
	program bool
	// ownFields says that messages have fields of the user's own, whose meaning is not known.
	ownFields bool
}

func newWording(h *trace.Header, s *trace.State, limit int) wording {
	return wording{s, limit, h.Broken, h.Source == trace.FromProgram, !h.Facts.Has(trace.FactMessages) && h.Source != "etcd"}
}

func (w wording) value(s string) string       { return trace.Clean(trace.Clip(s, w.limit)) }
func (w wording) text(s string) string        { return trace.Clean(trace.Clip(s, 4*w.limit)) }
func (w wording) name(id trace.NodeID) string { return w.value(trace.Lettered(w.state.Name(id))) }

func (w wording) names(set trace.NodeSet) string {
	var names []string
	for _, id := range Order(w.state) {
		if set.Has(id) {
			names = append(names, w.name(id))
		}
	}
	return strings.Join(names, " ")
}

// actor returns the node that does an event, or 0.
func actor(e *trace.Event) trace.NodeID {
	switch e.Kind {
	case trace.Send:
		return e.Msg.From
	case trace.Deliver:
		return e.Msg.To
	case trace.Call, trace.Return, trace.Cluster, trace.Fault, trace.Action, trace.Drop, trace.Duplicate, trace.Hold, trace.Release, trace.Unsure, trace.Result:
		return 0
	default:
		return e.Node
	}
}

// sentence is the line for an event that is taken by itself.
func (w wording) sentence(e *trace.Event) string { return w.line(e, nil) }

func (w wording) line(e *trace.Event, call *trace.Op) string {
	account := w.tell(e, call)
	text := account.Sentence.String()
	if strings.HasSuffix(account.Sentence.English, ".") {
		text = strings.TrimSuffix(text, ".")
	}
	return text + aside(w.details(e, account, call))
}

// details gives what an event's sentence leaves out, and the page shows beside it.
func (w wording) details(e *trace.Event, account Account, call *trace.Op) []string {
	explained := account.Why.Wording != nil
	one := func(p words.Phrase) []string { return []string{p.String()} }
	switch {
	case e.Payload != nil && !e.Installed:
		return []string{w.payload(e.Payload)}
	case e.Kind == trace.Snapshot && e.Term != 0:
		return one(words.Say("detail.term", e.Term))
	case e.Kind == trace.Send || e.Kind == trace.Deliver && w.ownFields:
		return append(w.content(e.Msg), w.fields(e.Msg.Fields)...)
	case e.Kind == trace.Deliver && e.Msg.Forged:
		return append(one(words.Say("detail.forged")), w.content(e.Msg)...)
	case e.Kind == trace.Deliver:
		return w.content(e.Msg)
	case e.Kind == trace.Decision && explained:
		return append(one(words.Say("detail.reason", e.Text)), w.fields(e.Fields)...)
	case e.Kind == trace.Decision:
		return w.fields(e.Fields)
	case e.Kind == trace.Action && explained:
		return one(words.Say("detail.action", w.text(e.Text)))
	case e.Kind == trace.Note:
		return one(words.Say("detail.note"))
	case e.Kind == trace.Unsure:
		return []string{trace.Clean(trace.Clip(account.Why.String(), 10*w.limit))}
	case e.Kind == trace.Timer && e.Deadline != 0:
		return one(words.Say("detail.until", e.Deadline))
	case e.Kind == trace.Return && !e.Op.Failed && e.Op.Value != "" && (call == nil || call.Kind != trace.OpGet):
		return []string{`"` + w.value(e.Op.Value) + `"`}
	case e.Msg != nil && !slices.Contains([]string{"", "cut", "down"}, e.Text),
		e.Kind == trace.Result && !slices.Contains([]string{trace.Passed, trace.Skipped, trace.Failed}, e.Text):
		return []string{w.value(e.Text)}
	}
	return nil
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

func aside(parts []string) string {
	return either(len(parts) == 0, "", " ("+strings.Join(parts, ", ")+")")
}

func (w wording) fields(fields []trace.Field) (parts []string) {
	for _, f := range fields {
		parts = append(parts, w.value(f.Name)+" "+w.value(f.Value))
	}
	return parts
}

func (w wording) call(op *trace.Op) words.Phrase {
	text := op.Kind.String() + " " + w.value(op.Key)
	switch op.Kind {
	case trace.OpCas:
		return words.Say("part.cas", w.value(op.Key), w.value(op.Old), w.value(op.Value))
	case trace.OpGet, trace.OpDelete:
		return words.Say("plain", text)
	default:
		return words.Say("plain", text+` "`+w.value(op.Value)+`"`)
	}
}

func (w wording) holding(p *trace.Payload) string {
	if p == nil {
		return ""
	}
	return " (" + w.payload(p) + ")"
}

func (w wording) payload(p *trace.Payload) string {
	switch {
	case p == nil:
		return ""
	case p.Op != nil:
		return w.value(p.Op.String())
	case p.Config != nil:
		return words.Join(w.config(*p.Config))
	}
	return either(p.Data == "", "no-op", w.value(p.Data))
}

func (w wording) config(c trace.Config) []words.Phrase {
	parts := []words.Phrase{either(c.Voters == 0, words.Say("part.voters.unknown"), words.Say("part.voters", w.names(c.Voters)))}
	if c.Joint() {
		parts = append(parts, words.Say("part.jointly", w.names(c.Outgoing)))
	}
	if c.Learners != 0 {
		parts = append(parts, words.Say("part.learners", w.names(c.Learners)))
	}
	if c.ElectionQuorum != 0 {
		parts = append(parts, words.Say("part.to-elect", c.ElectionQuorum))
	}
	if c.CommitQuorum != 0 {
		parts = append(parts, words.Say("part.to-commit", c.CommitQuorum))
	}
	return parts
}

// content words the typed fields of a message, as far as they are known.
func (w wording) content(m *trace.Message) []string {
	if m.Term == 0 {
		return nil
	}
	parts := []string{words.Say("detail.term", m.Term).String()}
	if w.ownFields {
		return parts
	}
	var p words.Phrase
	switch m.Type {
	case trace.RequestVoteReply, trace.PreVoteReply:
		p = either(m.OK, words.Say("detail.granted"), words.Say("detail.not-granted"))
	case trace.AppendEntries:
		p = words.Say("detail.entries", m.Entries, m.Index)
	case trace.AppendEntriesReply:
		p = either(m.OK, words.Get("detail.accepted"), words.Get("detail.not-accepted")).With(m.Index)
	case trace.InstallSnapshot:
		p = words.Say("detail.through", m.Index)
	case trace.InstallSnapshotReply:
		p = either(m.OK, words.Say("detail.complete", m.Index), words.Say("detail.incomplete"))
	default:
		return parts
	}
	return append(parts, p.String())
}
