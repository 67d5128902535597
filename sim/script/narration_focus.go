package script

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Focus is what the picture points at during a step.
type Focus struct {
	Nodes   trace.NodeSet
	Clients []string
	// First and Last bound the entries, in the logs of Nodes or else in all. Both
	// are 0 for none.
	First, Last uint64
	State       bool   // the state machines of Nodes, or else of all
	Messages    string // the type of the messages under way
	Check       string // an invariant's id
}

// readPoint reads "point THING...", each a node, "leader", a client, "entry N",
// "entries N M", "state", a type of message, or "check ID".
func readPoint(w *sim.Words) func(*Player) error {
	if !w.More() {
		w.Fail(words.Say("syntax.short", words.Say("expected.target")))
	}
	var f Focus
	leader := false
	for w.More() {
		_, isNode := sim.Numbered(w.Peek(), 'S', sim.MaxNodes)
		client, isClient := sim.Numbered(w.Peek(), 'C', sim.MaxClients)
		switch {
		case isNode:
			f.Nodes |= trace.SetOf(w.Node())
		case isClient:
			w.Accept(w.Peek())
			f.Clients = append(f.Clients, "C"+number(client))
		case w.Accept("leader"):
			leader = true
		case w.Accept("entry"):
			f.First = readIndex(w)
			f.Last = f.First
		case w.Accept("entries"):
			f.First = readIndex(w)
			f.Last = w.Number(f.First, sim.MaxEvents)
		case w.Accept("state"):
			f.State = true
		case w.Accept("check"):
			ids := sim.NamesOf(append(check.All(), check.Findings...), func(i check.Info) string { return i.ID })
			f.Check = ids[w.Pick(words.Say("kind.check"), ids)]
		default:
			kinds := "S1 C1 leader entry entries state check"
			options := slices.Concat(sim.MessageTypes, strings.Fields(kinds))
			f.Messages = options[w.Pick(words.Say("kind.target"), options)]
		}
	}
	return detail(func(p *Player, m *Mark) {
		m.Focus = f
		if n := p.Checker.State().Leader(); leader && n != nil {
			m.Focus.Nodes |= trace.SetOf(n.ID)
		}
	})
}
