package check

import (
	"cmp"
	"math"
	"slices"

	"github.com/anishathalye/porcupine"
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

// window is a part of a key's history, for Porcupine to order.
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

// search asks Porcupine for an order of the window. The order leaves out the
// optional writes that it does not need.
//
// A write that timed out can explain a read at any later time, but only once. So
// where a value has several writes, the search allows none of the optional ones
// at first, and then one more at a time.
func (w window) search(budget int) (outcome, []*operation) {
	w.ops = slices.Clone(w.ops)
	slices.SortStableFunc(w.ops, func(a, b *operation) int {
		return cmp.Or(cmp.Compare(w.deadline(a), w.deadline(b)), cmp.Compare(a.call.event, b.call.event))
	})
	if !slices.ContainsFunc(w.ops, (*operation).reads) {
		return legal, w.ops
	}
	m := newModel(w, budget)
	history := make([]porcupine.Operation, len(w.ops))
	for i, o := range w.ops {
		// Operations with one start are tried in the order of their calls.
		history[i] = porcupine.Operation{Input: i, Call: int64(o.start)<<32 | int64(o.call.event), Return: int64(w.deadline(o))<<32 | math.MaxInt32}
	}
	for ; ; m.allowance++ {
		m.wantsMore = false
		porcupine.CheckOperations(porcupine.Model{
			Init: func() any { return m.initial() },
			Step: func(state, input, _ any) (bool, any) {
				p := m.step(state.(*point), input.(int))
				return p != nil, p
			},
			Equal: func(a, b any) bool { return a.(*point).state == b.(*point).state },
			Hash:  func(p any) uint64 { return p.(*point).value.hash() },
		}, history)
		switch {
		case m.goal != nil:
			var order []*operation
			for p := m.goal; p.prev != nil; p = p.prev {
				order = append(order, w.ops[p.last])
			}
			slices.Reverse(order)
			return legal, order
		case m.steps < 0:
			return undecided, nil
		case !m.wantsMore:
			return illegal, nil
		}
	}
}
