package probe

// This file follows what goes over a node's applyCh.

import (
	"cmp"
	"reflect"

	"github.com/raft-playground/raft-playground/trace/emit"
)

// applied is a message on applyCh.
type applied struct {
	index    int // as the service counts
	command  any
	snapshot bool
	data     []byte
	term     int
	source   string
}

type applies struct {
	// senders has the lines of the sends that are under way, the oldest first.
	// selecting is that of the latest select that offers one.
	senders   []string
	selecting string
	// waiting are the messages that came while the lock was held. They are printed after the state.
	waiting     []applied
	offered     applied // the snapshot that CondInstallSnapshot has yet to accept
	lastApplied int
	// startsFromSnapshot is set from a restart with a snapshot on the disk until that is printed.
	startsFromSnapshot bool
}

// Send is called before a send on a channel, or before a select that has one.
func Send(channel any, inSelect bool, source string) {
	Yield()
	if n := nodes[address(channel)]; n != nil && inSelect {
		n.selecting = source
	} else if n != nil {
		n.senders = append(n.senders, source)
	}
}

// Received is called once the tester or a service has a message from what may be an
// applyCh. If conditional, it takes a snapshot only when CondInstallSnapshot says so.
func Received(channel, message any, conditional bool) {
	if reflect.ValueOf(channel).Kind() != reflect.Chan || nodes[address(channel)] == nil {
		return
	}
	n := nodes[address(channel)]
	a, valid := readApplyMsg(reflect.ValueOf(message))
	if a.source = cmp.Or(n.selecting, unknownSource); len(n.senders) > 0 {
		a.source, n.senders = n.senders[0], n.senders[1:]
	}
	if a.snapshot && conditional {
		n.offered = a
	} else if valid {
		n.apply(a)
	}
}

// CondInstalled is called when CondInstallSnapshot has returned.
func CondInstalled(raft any, accepted bool) {
	if n := nodes[address(raft)]; n != nil && n.offered.snapshot {
		a := n.offered
		if n.offered = (applied{}); accepted {
			n.apply(a)
		}
	}
}

// readApplyMsg knows the fields that the course has given its ApplyMsg.
func readApplyMsg(m reflect.Value) (a applied, valid bool) {
	if m = reflect.Indirect(m); m.Kind() != reflect.Struct {
		return a, false
	}
	is := func(name string) bool { return m.FieldByName(name).IsValid() && m.FieldByName(name).Bool() }
	switch {
	case is("SnapshotValid"):
		return applied{
			snapshot: true, index: integer(m.FieldByName("SnapshotIndex")),
			term: integer(m.FieldByName("SnapshotTerm")), data: m.FieldByName("Snapshot").Bytes(),
		}, true
	case is("CommandValid"):
		return applied{index: integer(m.FieldByName("CommandIndex")), command: m.FieldByName("Command").Interface()}, true
	}
	return a, false
}

func (n *node) apply(a applied) {
	if n.trace != nil && !n.down && fields.applies != "" {
		n.waiting = append(n.waiting, a)
		n.show()
	}
}

func (n *node) printApplies() {
	// The service has read the snapshot on the disk by itself. Its index is known once the Raft has read it too.
	if index := n.shown.SnapshotIndex; n.startsFromSnapshot && index > 0 && fields.applies != "" {
		n.trace.At(unknownSource).ApplySnapshot(index)
		n.lastApplied, n.startsFromSnapshot = index, false
	}
	for _, a := range n.waiting {
		index := n.group.logIndex(a.index)
		trace := n.trace.At(a.source)
		if a.snapshot {
			// The service cannot tell a snapshot from one that also has the no-ops after it.
			for index < n.lastApplied && n.group.noOps[index+1] && n.group != driven {
				index++
			}
			n.group.handOver(trace, index, a)
		} else {
			for skipped := n.lastApplied + 1; skipped < index && n.group.noOps[skipped]; skipped++ {
				trace.Apply(skipped, nil)
			}
			trace.Apply(index, a.command)
		}
		n.lastApplied = index
	}
	n.waiting = n.waiting[:0]
}

// numbering translates the service's indexes, if they leave out no-ops.
type numbering struct {
	indexes []int // in the log, of each committed command
	noOps   map[int]bool
}

func (g *numbering) countCommitted(s *emit.State[entry]) {
	if fields.applies != countCommands {
		return
	}
	for index := len(g.indexes) + len(g.noOps) + 1; index <= s.Commit && index >= s.First && index < s.First+len(s.Log); index++ {
		if s.Log[index-s.First].command == nil {
			g.noOps[index] = true
		} else {
			g.indexes = append(g.indexes, index)
		}
	}
}

// logIndex returns the index in the log of what the service knows by another.
func (g *numbering) logIndex(service int) int {
	if service >= 1 && service <= len(g.indexes) {
		return g.indexes[service-1]
	}
	return service + len(g.noOps)
}

// serviceIndex is the reverse, for the last command up to an index.
func (g *numbering) serviceIndex(index int) int {
	service := index
	for noOp := range g.noOps {
		if noOp <= index {
			service--
		}
	}
	return service
}
