package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// query is a question about the run so far. Conditions compare its answer, and
// narration quotes it.
type query func(*Player) string

const none = "none"

func number(n uint64) string { return strconv.FormatUint(n, 10) }

func readQuery(w *sim.Words) query {
	if n, isClient := sim.Numbered(w.Peek(), 'C', sim.MaxClients); isClient {
		w.Accept(w.Peek())
		wantsTime := w.OneOf("answer", "took") == 1
		return func(p *Player) string {
			switch c, called := p.tally.calls["C"+number(n)]; {
			case !called:
				return none
			case wantsTime:
				return (cmp.Or(c.returned, p.Cluster.Now()) - c.began).String()
			default:
				return c.answer
			}
		}
	}
	if _, isNode := sim.Numbered(w.Peek(), 'S', sim.MaxNodes); isNode {
		id := w.Node()
		return readNodeQuery(w, func(s *trace.State) *trace.Node {
			if int(id) > len(s.Nodes) {
				return nil
			}
			return s.Node(id)
		})
	}
	if w.Accept("leader") {
		if !w.More() || slices.Contains(operators, w.Peek()) || strings.EqualFold(w.Peek(), "as") {
			return leaderName
		}
		return readNodeQuery(w, (*trace.State).Leader)
	}
	return runQueries[w.Pick(words.Say("kind.subject"), sim.NamesOf(runQueries, func(q runQuery) string { return q.name }))].read(w)
}

func leaderName(p *Player) string {
	if n := p.Checker.State().Leader(); n != nil {
		return n.Name
	}
	return none
}

func readFact(w *sim.Words) func(*Player, *trace.Node) string {
	return nodeQueries[w.Pick(words.Say("kind.fact"), sim.NamesOf(nodeQueries, func(q nodeQuery) string { return q.name }))].read(w)
}

func readNodeQuery(w *sim.Words, find func(*trace.State) *trace.Node) query {
	answer := readFact(w)
	return func(p *Player) string {
		if n := find(p.Checker.State()); n != nil {
			return answer(p, n)
		}
		return none
	}
}

func readIndex(w *sim.Words) uint64 { return w.Number(1, sim.MaxEvents) }

func readNodes(w *sim.Words) trace.NodeSet {
	if w.Accept("*") {
		return sim.EveryNode
	}
	return trace.SetOf(w.Node())
}

func pickReason(w *sim.Words) core.Reason {
	w.Require(sim.CanExplain, "decided")
	return reasons[w.Pick(words.Say("kind.reason"), reasonIDs)]
}

var (
	reasons   = core.Reasons()
	reasonIDs = sim.NamesOf(reasons, func(r core.Reason) string { return r.ID })
)

func readReason(w *sim.Words) string { return pickReason(w).ID }

// readOperand reads a reason, and the name of one of the values that it rests on.
func readOperand(w *sim.Words) (reason, operand string) {
	r := pickReason(w)
	operands := r.Operands
	if len(operands) == 0 {
		w.Fail(words.Say("syntax.no-operands", r.ID))
		return r.ID, ""
	}
	return r.ID, operands[w.Pick(words.Say("kind.operand", r.ID), operands)]
}
