package probe

// This file follows one Raft, from Make to its crash.

import (
	"cmp"
	"fmt"
	"reflect"
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe/virtual"
	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
	"github.com/raft-playground/raft-playground/trace/emit"
)

// node is one life of a Raft peer.
type node struct {
	group     *group
	me        int
	process   *Process
	raft      reflect.Value // the pointer, once Make has returned
	persister reflect.Value
	lock      *holding // nil if none is known
	down      bool
	// hadPersisted says that its disk held something when it crashed.
	hadPersisted bool
	// busyUntil paces its clients.
	busyUntil time.Duration

	trace *emit.Node[entry] // nil if it is not traced
	log   logCopy
	shown emit.State[entry]
	// storedVote is the Raft's own field, which may differ from the vote that is shown.
	storedVote int
	// hearsLeader has the goroutines that are handling a request of a leader.
	hearsLeader map[uint64]bool

	applies
}

var (
	// fields is the mapping for the lab's type of Raft, once the first is made.
	fields *mapping
	// making has the node that a goroutine is making.
	making = map[uint64]*node{}
	// nodes finds a node by its Raft, its persister or its applyCh.
	nodes = map[uintptr]*node{}
)

func address(pointer any) uintptr { return reflect.ValueOf(pointer).Pointer() }

// kept are the things that nodes has the addresses of, so that nothing else gets one of those.
var kept []any

func (n *node) knownBy(pointer any) { nodes[address(pointer)], kept = n, append(kept, pointer) }

// Make is called as the lab's Make starts, and its result with what that returns.
func Make(peers any, me int, persister, applyCh any) (made func(raft any)) {
	virtual.Spend(20 * time.Microsecond)
	n := &node{me: me, persister: reflect.ValueOf(persister), process: MyProcess(), hearsLeader: map[uint64]bool{}}
	if n.process.Pid == 0 {
		n.process = newProcess()
	}
	n.process.node = n
	n.knownBy(persister)
	n.knownBy(applyCh)
	n.join(reflect.ValueOf(peers))
	leave := n.process.enter()
	making[virtual.Self()] = n
	return func(raft any) {
		delete(making, virtual.Self())
		if leave(); raft != nil && !reflect.ValueOf(raft).IsNil() {
			n.boot(raft)
		}
	}
}

func (n *node) boot(raft any) {
	n.raft = reflect.ValueOf(raft)
	n.knownBy(raft)
	if fields == nil {
		var err error
		if fields, err = parseMapping(orders.Mapping, n.raft.Type()); err != nil {
			refuse(err)
		}
	}
	if fields.lock != nil {
		if lock := fields.lock.follow(n.raft, 0); lock.IsValid() {
			n.lock = (*holding)(lock.Addr().UnsafePointer()) // its first field
			n.lock.node = n
		}
	}
	n.group.boot(n)
	n.startsFromSnapshot = n.group != driven && len(n.disk().snapshot) > 0
	n.show()
}

// Crashed is called when the tester copies a persister, or kills a Raft.
func Crashed(persisterOrRaft any) { nodes[address(persisterOrRaft)].crash() }

func (n *node) crash() {
	if n != nil && !n.down && !ended {
		n.show()
		n.printApplies()
		n.down, n.hadPersisted = true, len(n.disk().state) > 0
		n.trace.At(unknownSource).Crash()
		n.group.connectionsChanged()
	}
}

// atWork returns the node for which the goroutine works, or nil.
func atWork() *node { return cmp.Or(insideRaft(), MyProcess().node) }

func (n *node) isLocked() bool { return n.lock != nil && n.lock.holder != 0 }

// show prints what has changed, unless somebody is in the middle of changing it.
func (n *node) show() {
	if !n.isLocked() {
		n.showNow()
	}
}

func (n *node) showNow() {
	if n.trace == nil || n.down || ended {
		return
	}
	s, missing := fields.read(n.raft, n.group.size, &n.log)
	if missing != "" {
		found(wire.Finding{Kind: wire.Untraced, Source: caller(), Text: fmt.Sprintf(
			"n%d has no %s (%s), so the trace stops here", n.me, missing, orders.Mapping[missing])})
		endTrace()
		return
	}
	s.Vote = n.vote(&s)
	s.Sources = n.sources(&s)
	n.shown = s
	n.group.countCommitted(&s)
	n.trace.At(unknownSource).State(n.group.numbered(s))
	n.printApplies()
}

// vote returns the node's vote. Many labs also put the leader into that field when
// they hear from one. That grants no vote, so it is not shown as one.
func (n *node) vote(s *emit.State[entry]) int {
	changed, newTerm := s.Vote != n.storedVote, s.Term != n.shown.Term
	n.storedVote = s.Vote
	switch {
	case !changed && !newTerm:
		return n.shown.Vote
	case s.Vote < 0 || s.Vote == n.me || !n.hearsLeader[virtual.Self()]:
		return s.Vote
	case newTerm:
		return -1
	}
	return n.shown.Vote
}

// written has the line that last assigned to a field of each name, since a state was last shown.
var written = map[string]string{}

// Wrote is called after an assignment to a field.
func Wrote(field, source string) { written[field] = source }

// sources finds the lines that have made the changes. Without an assignment, that is the line that unlocks.
func (n *node) sources(s *emit.State[entry]) (sources emit.Sources) {
	old := &n.shown
	of := func(changed bool, routes ...*route) string {
		if !changed {
			return ""
		}
		for _, r := range routes {
			if r != nil && written[r.name] != "" {
				return written[r.name]
			}
		}
		return caller()
	}
	sources.Role = cmp.Or(of(s.Role != old.Role, fields.role), of(s.Vote != old.Vote && s.Vote >= 0, fields.vote),
		of(s.Term != old.Term, fields.term), of(s.Vote != old.Vote, fields.vote))
	sources.Log = of(len(s.Log) != len(old.Log) || fields.log != nil && written[fields.log.name] != "", fields.log)
	sources.Commit = of(s.Commit != old.Commit, fields.commit)
	sources.Snapshot = of(s.SnapshotIndex != old.SnapshotIndex || s.SnapshotTerm != old.SnapshotTerm, fields.snapshotTerm, fields.snapshotIndex, fields.log)
	if fields.match != nil && fields.next != nil {
		sources.Progress = cmp.Or(written[fields.match.name], written[fields.next.name])
	}
	clear(written)
	return sources
}
