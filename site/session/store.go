package session

import (
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
)

// store is a glimpse of a node's state machine: its first few keys. It comes
// from what the node applied and not from its log, since the two differ once a
// committed entry has been overwritten. It is never changed.
type store struct {
	pairs []trace.Field
	more  bool // it has other keys too
}

const storeKeys = 6

var emptyStore = new(store)

// storeTable holds each state that a machine has been in, so that nodes share
// them and a snapshot can be told by its digest.
type storeTable map[storeKey]*store

type storeKey struct {
	index  uint64
	digest uint32
}

func (t storeTable) apply(before *store, e *trace.Event) *store {
	if before == nil || e.Payload == nil || e.Digest == 0 && e.Payload.Op == nil {
		return before
	}
	key := storeKey{e.Index, e.Digest}
	after := t[key]
	if after == nil {
		after = before
		if op := e.Payload.Op; op != nil && op.Kind != trace.OpGet && !e.Skipped {
			after = before.with(op)
		}
		t[key] = after
	}
	return after
}

func (s *store) with(op *trace.Op) *store {
	next := &store{slices.Clone(s.pairs), s.more}
	i, found := slices.BinarySearchFunc(s.pairs, op.Key, func(f trace.Field, key string) int { return strings.Compare(f.Name, key) })
	switch {
	case op.Kind == trace.OpCas || op.Kind == trace.OpDelete:
		return nil // a few clipped values do not tell what the store holds after these
	case !found && len(s.pairs) == storeKeys:
		next.more = true
	case !found:
		next.pairs = slices.Insert(next.pairs, i, trace.Field{Name: op.Key, Value: trace.Clip(op.Value, shortText)})
	case op.Kind == trace.OpAppend:
		next.pairs[i].Value = trace.Clip(s.pairs[i].Value+op.Value, shortText)
	default:
		next.pairs[i].Value = trace.Clip(op.Value, shortText)
	}
	return next
}

func (s *store) String() string {
	if s == nil {
		return "?"
	}
	var words []string
	for _, p := range s.pairs {
		words = append(words, trace.Clip(p.Name, shortText)+"="+p.Value)
	}
	if s.more {
		words = append(words, "…")
	}
	return strings.Join(words, " ")
}
