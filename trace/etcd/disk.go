package etcd

// This file follows what may be on a node's disk. The trace shows a write when
// it is handed over, in a Ready, and never when it ends. With AsyncStorageWrites
// any number of them may be under way, and a crash loses those.

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

// disk has the logs with which a node may restart, oldest first.
type disk struct {
	versions []version
	count    int // how many there have been
}

// version is a log that was handed over in one Ready or more, and only grew.
type version struct {
	log      trace.Log
	shortest uint64
	number   int
}

// maxVersions bounds the work of a restart. Each version takes a new leader or a snapshot.
const maxVersions = 16

// extends reports whether a log would be written as part of the latest version.
func (d *disk) extends(l trace.Log) bool {
	if len(d.versions) == 0 {
		return false
	}
	old := d.versions[len(d.versions)-1].log
	return l.At(old.LastIndex()) == old.Last()
}

func (d *disk) write(l trace.Log) {
	if d.extends(l) {
		d.versions[len(d.versions)-1].log = l
		return
	}
	d.count++
	d.versions = append(d.versions[max(len(d.versions)-maxVersions+1, 0):], version{l, l.LastIndex(), d.count})
}

// numberOf returns the version that a reply waits for, if it is queued with this log.
func (d *disk) numberOf(l trace.Log) int {
	if d.extends(l) {
		return d.count
	}
	return d.count + 1
}

// stored forgets the versions before one that is known to have been written.
func (d *disk) stored(number int) {
	d.versions = slices.DeleteFunc(d.versions, func(v version) bool { return v.number < min(number, d.count) })
}

// recover returns as much as is known of a stored log that ends at last.
func (d *disk) recover(last uint64) (known trace.Log) {
	found := false
	for _, v := range d.versions {
		if last < v.shortest || v.log.LastIndex() < last {
			continue
		}
		if !found {
			known, found = v.log.Through(last), true
		} else if conflict := known.Conflict(v.log); conflict != 0 {
			known = known.Through(conflict - 1)
		}
	}
	if !found && len(d.versions) > 0 {
		return d.versions[len(d.versions)-1].log.Through(last)
	}
	return known
}

// life is the time from one start of a node to the next.
type life struct {
	promises map[promiseKey]message // the latest of each kind to each node

	ended bool
	// What the node then came back with.
	term, last uint64
	vote       trace.NodeID
}

type promiseKey struct {
	kind messageKind
	to   trace.NodeID
}

func (l *life) promise(m message) {
	if l.promises == nil {
		l.promises = map[promiseKey]message{}
	}
	l.promises[promiseKey{m.kind, m.to}] = m
}

// lost returns what a reply promises and the node came back without.
func (l *life) lost(m message) trace.Aspects {
	switch {
	case !l.ended || l.term > m.term:
	case l.term < m.term:
		return trace.Terms | trace.Logs
	case m.kind == msgAppResp && l.last < m.index:
		return trace.Logs
	case m.kind == msgVoteResp && l.vote != m.to:
		return trace.Votes
	}
	return 0
}

func (r *Reader) endLife(l *life, restored *event) {
	l.ended, l.term, l.vote, l.last = true, restored.term, restored.vote, restored.last
	for _, m := range l.promises {
		if l.lost(m) != 0 {
			r.unproven |= trace.SetOf(m.to)
		}
	}
	l.promises = nil
}
