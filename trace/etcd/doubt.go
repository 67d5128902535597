package etcd

// This file has the points at which a trace of etcd can be read in two ways.

import (
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
)

var (
	doubtEntries   = trace.Define("doubt.etcd.entries", "the trace does not show which entries {node} has from index {index} on. Either they agree with the other logs, or they do not. A trace of every node from its first start shows more")
	doubtBootstrap = trace.Define("doubt.etcd.bootstrap", "{node} and {other} start with different changes of membership. Either these were the same entries, or the nodes were given different lists of peers. The same list in the same order would settle it")
	doubtReply     = trace.Define("doubt.etcd.reply", "a reply that {node} queued in term {term} arrives after a restart which lost what it promised. Either the trace is out of order, or the reply left before the write. One file, written in order, would settle it")
	doubtReign     = trace.Define("doubt.etcd.reign", "{node} wins term {term} a second time, after a restart. Either the crash took entries that it had not stored yet, or it removed stored ones. The trace does not show when a write ends")
	doubtProposals = trace.Define("doubt.etcd.proposals", "{node} wins term {term} a second time, after a restart. Either it proposes the same entries again, or others under the same index and term. The trace does not show their data")
	doubtAfresh    = trace.Define("doubt.etcd.afresh", "{node} starts with nothing, and so does each node that is seen again. Either they lost their disks, or this is another cluster. A file for each cluster would settle it")
	doubtAbsent    = trace.Define("doubt.etcd.absent", "the trace names {nodes} as a voter or a sender, and has no line from there. Either such a node never ran, or its lines are missing. The traces of all nodes, merged, would settle it")

	passedReceipt = trace.Define("passed.etcd.receipt", "{count} {count|receipt|receipts} of a message whose sending the trace does not show")
	passedMessage = trace.Define("passed.etcd.message", "{count} {count|message|messages} of an unknown type, or between other nodes")
)

// doubt raises each kind of doubt once for an aspect, since the first keeps a check from passing.
func (r *Reader) doubt(effect trace.Effect, about trace.Aspects, why *trace.Wording, values ...any) {
	if r.doubted == nil {
		r.doubted = map[*trace.Wording]trace.Aspects{}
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

// doubtSecondReign takes a node that has won. With AsyncStorageWrites it can do so
// before it has stored the term, and after a crash win that term again.
func (r *Reader) doubtSecondReign(n *node, e *event) {
	if n.led[e.term] {
		r.doubt(trace.Misleading, trace.StepDown, doubtReign, r.name(e.node), e.term)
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
