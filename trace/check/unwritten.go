package check

// This file finds the reads of values that nobody wrote, which takes no search.

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

// piece is what a write adds to a value: its start, or an appended part.
type piece struct {
	text     string
	appended bool
}

// vocabulary indexes the first count writes of a key.
type vocabulary struct {
	count   int
	writes  map[piece][]*operation // in order of call
	lengths []int                  // of the pieces, sorted
}

func (v *vocabulary) learn(writes []*operation) {
	if v.writes == nil {
		v.writes = map[piece][]*operation{}
	}
	for _, o := range writes[v.count:] {
		p := piece{o.value, o.kind == trace.OpAppend}
		v.writes[p] = append(v.writes[p], o)
		if i, known := slices.BinarySearch(v.lengths, len(o.value)); !known {
			v.lengths = slices.Insert(v.lengths, i, len(o.value))
		}
	}
	v.count = len(writes)
}

// makes reports whether the usable writes that were called by an event can make
// a value, even if each could take effect many times.
func (v *vocabulary) makes(value string, event int32, usable func(*operation) bool) bool {
	has := func(p piece) bool {
		writes := v.writes[p]
		return slices.ContainsFunc(writes[:calledBy(writes, event)], usable)
	}
	made := make([]bool, len(value)+1) // by length, the starts of the value that can be made
	made[0] = true
	for from := range len(value) {
		for i := 0; made[from] && i < len(v.lengths) && from+v.lengths[i] <= len(value); i++ {
			to := from + v.lengths[i]
			made[to] = made[to] || has(piece{value[from:to], true}) || from == 0 && has(piece{value[:to], false})
		}
	}
	return made[len(value)]
}

// unwritten returns the first operation, of the returns after the from'th up to the
// nth, that read a value which the writes called by then cannot make. Or else nil.
func (r *register) unwritten(from, n int) *operation {
	r.written.learn(r.writes)
	for _, o := range r.returned[from:n] {
		usable := func(write *operation) bool { return !write.failedBy(r.horizon(n)) }
		if o.reads() && !o.failed && !r.written.makes(o.seen(), o.ret.event, usable) {
			return o
		}
	}
	return nil
}
