// Package etcd reads the traces that go.etcd.io/raft writes under its with_tla
// build tag. Those give only the length of each log, so the logs are rebuilt by
// following the messages (log.go). It judges nothing.
package etcd

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Reader turns lines into runs.
type Reader struct {
	sink   trace.Sink
	header trace.Header
	begun  bool
	run    *text.Run
	lines  int

	// state has the logs, as the events so far describe them.
	state   *trace.State
	nodes   [trace.MaxNodes + 1]node
	flights text.Recent[message, flight]
	buf     []byte

	doubted map[*words.Wording]trace.Aspects
	// unproven are the nodes to which a reply was queued whose promise a restart then lost.
	unproven  trace.NodeSet
	mentions  []mention
	bootstrap []bootstrapStep
}

// node is what state does not hold of a node.
type node struct {
	seen      bool
	life      *life
	restoring bool // from InitState through the next BecomeFollower
	elected   bool // it leads, and has yet to append its empty entry
	proposal  *trace.Payload
	led       map[uint64]bool // the terms
	disk      disk
	receipt   receipt

	lastLife     *life  // until the node has shown what it came back with
	founding     uint64 // how many bootstrap entries it has yet to apply
	bootstrapped int    // and how many it has applied
}

// NewReader returns a Reader that sends the runs of these files to sink.
//
// A Sync is reported when another node receives a reply that had to wait for
// the disk. Nothing else in such a trace proves that a write was durable.
func NewReader(sink trace.Sink, files []string) *Reader {
	r := &Reader{sink: sink, header: trace.Header{Source: "etcd", Facts: trace.FactSyncs, Files: files}}
	r.run, r.state = text.NewRun(r.add), trace.NewState(r.header.Facts)
	return r
}

// NextRun ends the present run. The next one, if it has events, has this name.
func (r *Reader) NextRun(l *text.Line, name string) error {
	r.run.Line = l
	r.doubtAbsent()
	*r = *NewReader(r.sink, r.header.Files)
	r.run, r.header.Name, r.header.Test = text.NewRun(r.add), name, name
	return l.Err()
}

// Subtest changes nothing: a node's InitState tells where it starts.
func (r *Reader) Subtest(*text.Line, string) error { return nil }

// Doubt adds a doubt to the run.
func (r *Reader) Doubt(l *text.Line, e trace.Event) error {
	r.run.Line = l
	r.run.Emit(e)
	return l.Err()
}

func (r *Reader) add(e *trace.Event) error {
	if !r.begun {
		r.begun = true
		if err := r.sink.Begin(r.header); err != nil {
			return err
		}
	}
	if err := r.state.Fold(e); err != nil {
		return err
	}
	return r.sink.Add(e)
}

// Read takes a line, and reports whether it was an event.
func (r *Reader) Read(l *text.Line) (bool, error) {
	o := eventOf(l.Object)
	if o == nil {
		return false, nil
	}
	r.run.Line = l
	r.lines++
	if ms, ok := Time(l.Object); ok {
		r.run.SetTime(ms)
	}
	if e := r.parse(o); l.Err() == nil {
		r.follow(&e)
	}
	return true, l.Err()
}

func (r *Reader) emit(id trace.NodeID, e trace.Event) {
	e.Node = id
	r.run.Emit(e)
}

// follow emits what has changed since the node's last line, then what this one tells.
func (r *Reader) follow(e *event) {
	n := &r.nodes[e.node]
	if n.life == nil {
		n.life = &life{}
	}
	if e.name == initState {
		r.start(n, e)
		return
	}
	// Until then the lines show the state before the disk was read.
	if n.restoring && e.name != becomeFollower {
		if e.name == applyConfChange {
			return
		}
		n.restoring = false
	}
	restored := n.restoring || !n.seen
	s := r.state.Node(e.node)
	if s.Role == trace.Leader && (e.role != trace.Leader || e.term != s.Term) {
		r.emit(e.node, trace.Event{Kind: trace.Become, Role: trace.Follower})
	}
	if e.term != s.Term {
		r.emit(e.node, trace.Event{Kind: trace.Term, Term: e.term, Restored: restored})
	}
	if e.vote != s.Vote {
		r.emit(e.node, trace.Event{Kind: trace.Vote, Peer: e.vote, Restored: restored})
	}
	if !n.seen {
		r.assumeLog(e)
	}
	// etcd changes membership when it applies the entry, so nodes may disagree
	// about it. Quorums are those of whoever is leading.
	if e.role == trace.Leader && (e.name == becomeLeader || e.commit > s.Commit) && e.config != r.state.Initial {
		r.run.Emit(trace.Event{Kind: trace.Cluster, Config: new(e.config)})
	}
	if e.role != s.Role {
		if e.role == trace.Leader {
			r.doubtSecondWin(n, e)
		}
		r.emit(e.node, trace.Event{Kind: trace.Become, Role: e.role})
		n.elected = e.name == becomeLeader
	}
	r.followLog(n, e)
	if e.commit != s.Commit {
		r.emit(e.node, trace.Event{Kind: trace.Commit, Index: e.commit, Restored: n.restoring})
	}
	if restored {
		n.disk.versions = nil
		n.disk.write(s.Log)
	}
	if l := n.lastLife; l != nil {
		r.endLife(l, e)
		n.lastLife = nil
	}
	if n.restoring {
		r.emit(e.node, trace.Event{Kind: trace.Sync, Term: s.Term, Peer: s.Vote, Index: s.Log.LastIndex()})
	}
	n.seen, n.restoring = true, false

	switch e.name {
	case ready:
		n.disk.write(s.Log)
	case send:
		r.send(n, e)
	case receive:
		r.receive(n, e)
	default:
	}
}

func (r *Reader) start(n *node, e *event) {
	if n.restoring = true; !n.seen {
		r.assumeLog(e)
		n.seen = true
		return
	}
	if e.last == 0 && r.state.Node(e.node).Log.LastIndex() > 0 {
		r.doubtAfresh(e.node)
	}
	n.lastLife, n.life, n.founding = n.life, &life{}, 0
	n.receipt = receipt{}
	r.emit(e.node, trace.Event{Kind: trace.Restart})
	r.recoverLog(n, e)
}
