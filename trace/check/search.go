package check

// This file searches for an order of operations, depth first: it places one that
// has been called, takes it back if that leads nowhere, and remembers the dead ends.

import (
	"cmp"
	"slices"
	"sync"
)

const (
	// searchBudget bounds one search, in steps of the model. Steps are counted
	// rather than timed, so that every machine gives the same verdict.
	searchBudget = 2_000_000
	// shortBudget bounds each of the searches that are made many times over.
	shortBudget = searchBudget / 100
)

type outcome uint8

const (
	legal outcome = iota
	illegal
	undecided
)

// window is a part of a key's history, to be put in order.
type window struct {
	ops   []*operation
	start string // the value before them, unless begin is set
	// A write that was called by begin, or returns after end, is optional: it need
	// not take effect here. If begin is not 0, the value at the start is unknown.
	begin, end int32
	// precedes, if set, orders operations that overlap.
	precedes func(first, second *operation) bool
}

func (w *window) deadline(o *operation) int32 {
	if w.begin != 0 && o.start <= w.begin || o.ret.event > w.end {
		return never
	}
	return o.ret.event
}

func (w window) failsWithin(budget int) bool {
	result, _ := w.search(budget)
	return result == illegal
}

// search looks for an order of the window. The order leaves out the
// optional writes that it does not need.
//
// A write that timed out can explain a read at any later time, but only once. So
// where a value has several writes, the search allows none of the optional ones
// at first, and then one more at a time.
func (w window) search(budget int) (outcome, []*operation) {
	m := models.Get().(*model)
	defer models.Put(m)
	m.reset(w, budget)
	if !slices.ContainsFunc(m.ops, (*operation).reads) {
		return legal, slices.Clone(m.ops)
	}
	for m.prepare(); ; m.allowance++ {
		switch m.wantsMore = false; {
		case m.explore():
			order := make([]*operation, len(m.path)-1)
			for i := range order {
				order[i] = m.ops[m.path[i].tried]
			}
			return legal, order
		case m.steps < 0:
			return undecided, nil
		case !m.wantsMore:
			return illegal, nil
		}
	}
}

// models lets a search use the memory of an earlier one. Most are short, and a history may need a million.
var models = sync.Pool{New: func() any { return new(model) }}

// reset takes a window, and puts its operations in order of deadline, then of call.
func (m *model) reset(w window, budget int) {
	w.ops = append(m.ops[:0], w.ops...)
	slices.SortStableFunc(w.ops, func(a, b *operation) int {
		if first, second := w.deadline(a), w.deadline(b); first != second {
			return cmp.Compare(first, second)
		}
		return cmp.Compare(a.call.event, b.call.event)
	})
	// A step of a long window takes more memory, so it counts for more.
	m.window, m.effort = w, effort{steps: budget / (1 + len(w.ops)/512)}
}

// explore reports whether it has found a path on which all required operations are placed.
func (m *model) explore() bool {
	m.path, m.deadEnds = append(m.path[:0], m.initial()), nil
	for {
		p := &m.path[len(m.path)-1]
		if found := p.next == m.required; found || m.steps < 0 {
			return found
		}
		if p.tried = m.candidate(p); p.tried != none {
			if q, ok := m.step(p, p.tried); ok {
				m.path = append(m.path, q)
			}
			continue
		}
		if m.path = m.path[:len(m.path)-1]; len(m.path) == 0 {
			return false
		}
		m.deadEnds.add(p.hash(), m.visit(p))
		m.unplace(m.path[len(m.path)-1].tried)
	}
}

// candidate returns the operation to try next at a point, or none. They are tried in order of call.
func (m *model) candidate(p *point) int {
	if p.forced != none {
		if p.tried == none {
			return p.forced
		}
		return none
	}
	if i := m.unplaced.after(p.tried); i != none && m.ops[i].start <= m.ops[p.next].ret.event {
		return i
	}
	return none
}

// visit is a point that the search has been at.
type visit struct {
	state
	done   int32
	placed bitSet
}

// visits are found by a hash.
type visits map[uint64][]visit

func (m *model) visit(p *point) visit { return visit{p.state, p.done, slices.Clone(m.placed)} }

func (all *visits) add(hash uint64, v visit) {
	if *all == nil {
		*all = visits{}
	}
	(*all)[hash] = append((*all)[hash], v)
}

func (m *model) isDeadEnd(q *point) bool {
	return m.deadEnds != nil && slices.ContainsFunc(m.deadEnds[q.hash()], func(v visit) bool {
		return v.state == q.state && slices.Equal(v.placed, m.placed)
	})
}

// isOutdone reports whether the search has come as far as q with only some of
// the optional writes that q has used. If not, it remembers q.
func (m *model) isOutdone(q *point) bool {
	if !m.hasRivals {
		return false
	}
	key, known := uint64(q.requiredSum)^q.value.hash(), false
	for _, v := range m.visited[key] {
		if m.glance(); v.value != q.value || v.done != q.done || v.unread && !q.unread || !v.placed.within(m.placed) {
			continue
		}
		if known = v.unread == q.unread && m.placed.within(v.placed); !known {
			return true
		}
	}
	if !known {
		m.visited.add(key, m.visit(q))
	}
	return false
}
