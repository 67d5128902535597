package script

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// runQuery is "name ...", about the whole run.
type runQuery struct {
	name string
	read func(*sim.Words) query
}

func traffic(name string, of func(*routeTally) uint64) runQuery {
	return runQuery{name, func(w *sim.Words) query {
		from, to := readNodes(w), readNodes(w)
		return func(p *Player) string { return number(p.tally.sum(from, to, of)) }
	}}
}

func plain(name string, q query) runQuery {
	return runQuery{name, func(*sim.Words) query { return q }}
}

var runQueries = []runQuery{
	plain("time", func(p *Player) string { return p.Cluster.Now().String() }),
	plain("elapsed", func(p *Player) string { return (p.Cluster.Now() - p.tally.since).String() }),
	{"kept", func(w *sim.Words) query {
		name := w.Text(words.Say("expected.name"))
		return func(p *Player) string { return cmp.Or(p.tally.kept[name], none) }
	}},
	{"holders", func(w *sim.Words) query {
		index, term := readIndex(w), w.Number(1, 1<<32)
		return func(p *Player) string {
			return names(p.Checker.State(), p.Checker.State().Where(func(n *trace.Node) bool {
				e := n.Log.At(index)
				return e != nil && e.Term == term
			}))
		}
	}},
	plain("leaders", func(p *Player) string {
		leaders := slices.DeleteFunc(slices.Clone(p.Checker.State().Nodes), func(n trace.Node) bool { return n.Role != trace.Leader })
		return strconv.Itoa(len(leaders))
	}),
	plain("violated", func(p *Player) string {
		const stepsPerReport = 400
		p.Cluster.Spend(stepsPerReport)
		var ids []string
		for _, v := range p.Checker.Report().Violations {
			ids = append(ids, v.Invariant)
		}
		return cmp.Or(strings.Join(ids, " "), none)
	}),
	{"sent", func(w *sim.Words) query {
		from, to, kind := readNodes(w), readNodes(w), w.MessageType()
		return func(p *Player) string {
			return number(p.tally.sum(from, to, func(r *routeTally) uint64 { return r.sent[kind] }))
		}
	}},
	traffic("entries", func(r *routeTally) uint64 { return r.entries }),
	traffic("bytes", func(r *routeTally) uint64 { return r.bytes }),
	traffic("rejections", func(r *routeTally) uint64 { return r.rejections }),
	{"decided", func(w *sim.Words) query {
		reason := readReason(w)
		return func(p *Player) string {
			var total uint64
			for _, n := range p.Checker.State().Nodes {
				total += p.tally.decisions[decided{n.ID, reason}]
			}
			return number(total)
		}
	}},
}
