package script

import (
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// tally keeps what queries ask about the past, which trace.State does not hold.
// Node 0 stands for the clients.
type tally struct {
	// The counts run from the latest "measure".
	since     trace.Time
	routes    [sim.MaxNodes + 1][sim.MaxNodes + 1]*routeTally
	decisions map[decided]uint64

	operands map[decided][]trace.Field // of the latest such decision
	terms    [sim.MaxNodes + 1]uint64
	votes    map[candidacy]trace.NodeSet
	calls    map[string]call   // by client, its latest
	kept     map[string]string // by "keep"
}

type candidacy struct {
	node trace.NodeID
	term uint64
}

type call struct {
	answer          string
	began, returned trace.Time
}

type routeTally struct {
	sent           map[string]uint64 // by type
	entries, bytes uint64
	rejections     uint64
	// probes is each nextIndex that the sender, as leader, has fallen back through.
	probes []uint64
}

type decided struct {
	node   trace.NodeID
	reason string
}

func (t *tally) route(from, to trace.NodeID) *routeTally {
	if t.routes[from][to] == nil {
		t.routes[from][to] = &routeTally{sent: map[string]uint64{}}
	}
	return t.routes[from][to]
}

func (t *tally) add(e *trace.Event) {
	if t.calls == nil {
		t.calls, t.kept, t.votes = map[string]call{}, map[string]string{}, map[candidacy]trace.NodeSet{}
		t.decisions, t.operands = map[decided]uint64{}, map[decided][]trace.Field{}
	}
	switch e.Kind {
	case trace.Term:
		t.terms[e.Node] = e.Term
	case trace.Vote:
		t.votes[candidacy{e.Peer, t.terms[e.Node]}] |= trace.SetOf(e.Node)
	case trace.Send:
		r := t.route(e.Msg.From, e.Msg.To)
		r.sent[e.Msg.Type]++
		r.entries, r.bytes = r.entries+e.Msg.Entries, r.bytes+e.Msg.Bytes
		if e.Msg.Type == trace.AppendEntriesReply && !e.Msg.OK {
			r.rejections++
		}
	case trace.Become:
		for _, r := range t.routes[e.Node] {
			if r != nil && e.Role == trace.Leader {
				r.probes = nil
			}
		}
	case trace.Progress:
		if r := t.route(e.Node, e.Peer); e.Index == 0 && e.Next > 0 && (r.probes == nil || e.Next < r.probes[len(r.probes)-1]) {
			r.probes = append(r.probes, e.Next)
		}
	case trace.Decision:
		t.decisions[decided{e.Node, e.Text}]++
		t.operands[decided{e.Node, e.Text}] = e.Fields
	case trace.Call:
		t.calls[e.Op.Client] = call{answer: "waiting", began: e.Time}
	case trace.Return:
		c := call{"ok", t.calls[e.Op.Client].began, e.Time}
		if e.Op.Kind == trace.OpGet {
			c.answer = e.Op.Value
		}
		t.calls[e.Op.Client] = c
	default:
	}
}

// sum adds up a figure over the routes from some nodes to some nodes.
func (t *tally) sum(from, to trace.NodeSet, of func(*routeTally) uint64) (total uint64) {
	for f := range from.All() {
		for id := range to.All() {
			if r := t.routes[f][id]; r != nil {
				total += of(r)
			}
		}
	}
	return total
}

// readMeasure reads "measure": messages, decisions and "elapsed" count from now.
func readMeasure(*sim.Words) func(*Player) error {
	return func(p *Player) error {
		p.tally.since = p.Cluster.Now()
		clear(p.tally.routes[:])
		clear(p.tally.decisions)
		return nil
	}
}

// readKeep reads "keep NAME QUERY": "kept NAME" gives the answer of this moment.
func readKeep(w *sim.Words) func(*Player) error {
	name, answer := w.Text(words.Say("expected.name")), readQuery(w)
	return func(p *Player) error {
		p.tally.kept[name] = answer(p)
		return nil
	}
}
