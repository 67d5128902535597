package etcd

// This file has the points at which a trace of etcd can be read in two ways.

import (
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	doubtEntries   = words.Get("doubt.etcd.entries")
	doubtBootstrap = words.Get("doubt.etcd.bootstrap")
	doubtReply     = words.Get("doubt.etcd.reply")
	doubtWonAgain  = words.Get("doubt.etcd.second-win")
	doubtProposals = words.Get("doubt.etcd.proposals")
	doubtAfresh    = words.Get("doubt.etcd.afresh")
	doubtAbsent    = words.Get("doubt.etcd.absent")

	passedReceipt = words.Get("passed.etcd.receipt")
	passedMessage = words.Get("passed.etcd.message")
)

// doubt raises each kind of doubt once for an aspect, since the first keeps a check from passing.
func (r *Reader) doubt(effect trace.Effect, about trace.Aspects, why *words.Wording, values ...any) {
	if r.doubted == nil {
		r.doubted = map[*words.Wording]trace.Aspects{}
	}
	if about&^r.doubted[why] != 0 {
		r.doubted[why] |= about
		r.run.Emit(trace.NewDoubt(effect, about, why.With(values...)))
	}
}

func (r *Reader) name(id trace.NodeID) string { return shown(r.run.Name(id)) }

func shown(name string) string { return trace.Clean(trace.Clip(trace.Lettered(name), 40)) }

func (r *Reader) doubtEntries(id trace.NodeID, from uint64) {
	r.doubt(trace.Incomplete, trace.Logs, doubtEntries, r.name(id), from)
}

// mention is a node that a line names as a voter or as a sender.
type mention struct {
	name       string
	file, line int32
}

func (r *Reader) mention(name []byte) {
	known := slices.ContainsFunc(r.mentions, func(m mention) bool { return m.name == string(name) })
	if !known && len(name) > 0 && len(r.mentions) <= trace.MaxNodes {
		r.mentions = append(r.mentions, mention{string(name), r.run.Line.File, r.run.Line.Number})
	}
}

// doubtAbsent ends a run. The doubt stands where an absent node is first named.
func (r *Reader) doubtAbsent() {
	absent := slices.DeleteFunc(r.mentions, func(m mention) bool { return r.nodes[r.run.Find([]byte(m.name))].seen })
	if len(absent) == 0 {
		return
	}
	var names []string
	about := trace.Everyone
	for _, m := range absent {
		names = append(names, shown(m.name))
		// Only that node's lines could show that such a reply never arrived.
		if id := r.run.Find([]byte(m.name)); id != 0 && r.unproven.Has(id) {
			about |= trace.Terms | trace.Votes
		}
	}
	e := trace.NewDoubt(trace.Incomplete, about, doubtAbsent.With(strings.Join(names, ", ")))
	e.File, e.Line = absent[0].file, absent[0].line
	r.run.Emit(e)
}

// compareBootstrap takes the voters after a node's next bootstrap entry. Those
// entries count as the same on all nodes, which they are if the voters are.
func (r *Reader) compareBootstrap(n *node, id trace.NodeID, voters *fastjson.Value) {
	if voters == nil {
		return
	}
	got := voters.String()
	if n.bootstrapped == len(r.bootstrap) {
		r.bootstrap = append(r.bootstrap, bootstrapStep{id, got})
	} else if first := r.bootstrap[n.bootstrapped]; first.voters != got {
		r.doubt(trace.Incomplete, trace.Data, doubtBootstrap, r.name(id), r.name(first.node))
	}
	n.bootstrapped++
}

type bootstrapStep struct {
	node   trace.NodeID
	voters string
}

// doubtSecondWin takes a node that has won. With AsyncStorageWrites it can do so
// before it has stored the term, and after a crash win that term again.
func (r *Reader) doubtSecondWin(n *node, e *event) {
	if n.led[e.term] {
		r.doubt(trace.Misleading, trace.StepDown, doubtWonAgain, r.name(e.node), e.term)
		r.doubt(trace.Incomplete, trace.Data, doubtProposals, r.name(e.node), e.term)
	}
	if n.led == nil {
		n.led = map[uint64]bool{}
	}
	n.led[e.term] = true
}

// doubtAfresh is for a node that had a log and starts without one. If the next
// line of each other node says the same, the ids may have been used again.
func (r *Reader) doubtAfresh(id trace.NodeID) {
	if r.doubted[doubtAfresh] != 0 {
		return
	}
	others := r.state.Where(func(n *trace.Node) bool { return n.ID != id && n.Log.LastIndex() > 0 })
	waiting := others
	for l := range r.run.Line.Ahead {
		o := eventOf(l.Object)
		if o == nil {
			continue
		}
		other := r.run.Find(l.Word(nil, "nid", o.Get("nid")))
		if other == 0 || !waiting.Has(other) {
			continue
		}
		if names[string(o.Get("name").GetStringBytes())] != initState || o.Get("log").GetUint64() != 0 {
			return
		}
		if waiting &^= trace.SetOf(other); waiting == 0 {
			break
		}
	}
	if waiting != others || others == 0 {
		r.doubt(trace.Misleading, trace.AllAspects, doubtAfresh, r.name(id))
	}
}
