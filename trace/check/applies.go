package check

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// applyRecord is what the checks remember of the state machines.
type applyRecord struct {
	// unlogged has the first apply of each index whose payload the ledger lacked.
	unlogged map[uint64]firstApply
	// digests has the first digest that followed the apply of each index.
	digests map[uint64]firstDigest
	// indexes are those that any node applied, and snapshots those at which any snapshot ended.
	indexes, snapshots indexSet

	showsData      bool // some log entry has a payload
	showsHandOvers bool
	// assumed tells of the first hand-over of a snapshot that was taken for granted.
	assumed   words.Phrase
	assumedAt moment
}

type firstApply struct {
	payload *trace.Payload
	node    trace.NodeID
	at      moment
}

type firstDigest struct {
	digest uint32
	node   trace.NodeID
}

func (c *Checker) hasDigest(e *trace.Event) bool { return e.Digest != 0 || c.has(trace.FactDigests) }

func (c *Checker) recordApply(e *trace.Event) {
	switch r := &c.applies; {
	case e.Kind == trace.Append:
		r.showsData = r.showsData || e.Payload != nil && e.Term != 0
	case e.Kind != trace.Apply || e.Installed || !c.hasDigest(e):
	case r.digests == nil:
		r.digests = map[uint64]firstDigest{e.Index: {e.Digest, e.Node}}
	case r.digests[e.Index].node == 0:
		r.digests[e.Index] = firstDigest{e.Digest, e.Node}
	}
}
