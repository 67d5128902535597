package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// nodeQuery is "NODE name ...": it reads any further words, and answers for a node.
type nodeQuery struct {
	name string
	read func(*sim.Words) func(*Player, *trace.Node) string
}

func fact(name string, of func(*trace.State, *trace.Node) string) nodeQuery {
	return nodeQuery{name, func(*sim.Words) func(*Player, *trace.Node) string {
		return func(p *Player, n *trace.Node) string { return of(p.Checker.State(), n) }
	}}
}

func figure(name string, of func(*trace.Node) uint64) nodeQuery {
	return fact(name, func(_ *trace.State, n *trace.Node) string { return number(of(n)) })
}

func members(name string, of func(trace.Config) trace.NodeSet) nodeQuery {
	return fact(name, func(s *trace.State, n *trace.Node) string { return names(s, of(s.Config(n.Log))) })
}

func names(s *trace.State, set trace.NodeSet) string {
	return cmp.Or(strings.ReplaceAll(s.Names(set), ",", ""), none)
}

// derived is a fact that takes no further words, and needs more than the state.
func derived(name string, of func(*Player, *trace.Node) string) nodeQuery {
	return nodeQuery{name, func(*sim.Words) func(*Player, *trace.Node) string { return of }}
}

func progress(name string, of func(trace.PeerProgress) uint64) nodeQuery {
	return nodeQuery{name, func(w *sim.Words) func(*Player, *trace.Node) string {
		peer := w.Node()
		return func(_ *Player, n *trace.Node) string {
			if i := slices.IndexFunc(n.Peers, func(p trace.PeerProgress) bool { return p.ID == peer }); i >= 0 {
				return number(of(n.Peers[i]))
			}
			return none
		}
	}}
}

var nodeQueries = []nodeQuery{
	fact("role", func(_ *trace.State, n *trace.Node) string {
		if n.Down {
			return "down"
		}
		return n.Role.String()
	}),
	figure("term", func(n *trace.Node) uint64 { return n.Term }),
	fact("vote", func(s *trace.State, n *trace.Node) string { return s.Name(n.Vote) }),
	derived("log", func(p *Player, n *trace.Node) string {
		p.walk(n.Log)
		var terms []uint64
		for _, e := range n.Log.Range(1, n.Log.LastIndex()) {
			terms = append(terms, e.Term)
		}
		return cmp.Or(sim.FormatTerms(terms), none)
	}),
	figure("last", func(n *trace.Node) uint64 { return n.Log.LastIndex() }),
	figure("synced", func(n *trace.Node) uint64 { return n.Synced }),
	figure("commit", func(n *trace.Node) uint64 { return n.Commit }),
	figure("applied", func(n *trace.Node) uint64 { return n.Applied }),
	figure("snapshot", func(n *trace.Node) uint64 { return n.Snapshot }),
	fact("timer", func(_ *trace.State, n *trace.Node) string {
		if n.TimerEnd == 0 {
			return none
		}
		return n.TimerStart.String()
	}),
	fact("timeout", func(_ *trace.State, n *trace.Node) string {
		if n.TimerEnd == 0 {
			return none
		}
		return (n.TimerEnd - n.TimerStart).String()
	}),
	derived("votes", func(p *Player, n *trace.Node) string {
		return names(p.Checker.State(), p.tally.votes[candidacy{n.ID, n.Term}])
	}),
	derived("electors", func(p *Player, n *trace.Node) string {
		return names(p.Checker.State(), p.Checker.State().Where(func(voter *trace.Node) bool {
			return n.Log.UpToDate(voter.Log)
		}))
	}),
	derived("traffic", func(p *Player, n *trace.Node) string {
		self, bytes := trace.SetOf(n.ID), func(r *routeTally) uint64 { return r.bytes }
		return number(p.tally.sum(self, sim.EveryNode, bytes) + p.tally.sum(sim.EveryNode, self, bytes))
	}),
	members("voters", func(c trace.Config) trace.NodeSet { return c.Voters }),
	members("outgoing", func(c trace.Config) trace.NodeSet { return c.Outgoing }),
	members("learners", func(c trace.Config) trace.NodeSet { return c.Learners }),
	progress("next", func(p trace.PeerProgress) uint64 { return p.Next }),
	progress("match", func(p trace.PeerProgress) uint64 { return p.Match }),
	{"probes", func(w *sim.Words) func(*Player, *trace.Node) string {
		peer := w.Node()
		return func(p *Player, n *trace.Node) string {
			return cmp.Or(sim.FormatTerms(p.tally.route(n.ID, peer).probes), none)
		}
	}},
	{"value", func(w *sim.Words) func(*Player, *trace.Node) string {
		key := w.Text(words.Say("expected.key"))
		return func(p *Player, n *trace.Node) string {
			return p.walk(n.Log.Through(n.Applied)).Values()[key]
		}
	}},
	{"decided", func(w *sim.Words) func(*Player, *trace.Node) string {
		reason := readReason(w)
		return func(p *Player, n *trace.Node) string { return number(p.tally.decisions[decided{n.ID, reason}]) }
	}},
	{"noted", func(w *sim.Words) func(*Player, *trace.Node) string {
		reason, operand := readOperand(w)
		return func(p *Player, n *trace.Node) string {
			for _, f := range p.tally.operands[decided{n.ID, reason}] {
				if f.Name == operand {
					return strings.ReplaceAll(f.Value, ",", "")
				}
			}
			return none
		}
	}},
	{"entry", func(w *sim.Words) func(*Player, *trace.Node) string {
		index := readIndex(w)
		return func(_ *Player, n *trace.Node) string { return content(n.Log.At(index)) }
	}},
}

// walk charges the run for a query that reads a whole log.
func (p *Player) walk(l trace.Log) trace.Log {
	const stepsPerEntry = 4
	p.Cluster.Spend(stepsPerEntry * int(l.LastIndex()))
	return l
}

func content(e *trace.Entry) string {
	switch {
	case e == nil || e.Payload == nil:
		return none
	case e.Payload.Op != nil:
		return e.Payload.Op.String()
	case e.Payload.Config != nil:
		return "configuration"
	}
	return cmp.Or(e.Payload.Data, "no-op")
}
