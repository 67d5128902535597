package check

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"github.com/anishathalye/porcupine"

	"github.com/raft-playground/raft-playground/trace"
)

const (
	// searchBudget bounds one search, in steps of the model. Steps are counted
	// rather than timed, so that every machine gives the same verdict.
	searchBudget = 2_000_000
	// lookahead is how many of the next operations a step considers.
	lookahead = 64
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
	// A write that was called before begin, or returns after end, need not take
	// effect here. If begin is not 0, the value at the start is unknown.
	begin, end int32
	budget     int // 0 means searchBudget
}

func (w *window) deadline(o *operation) int32 {
	if o.call.event < w.begin || o.ret.event > w.end {
		return never
	}
	return o.ret.event
}

// prefix is a value of the key, known only by the reads that it can still lead
// to: the first length bytes of reads[lo:hi]. All values that lead to no read are
// the zero prefix, which spares the search the orders of writes that nobody saw.
type prefix struct{ lo, hi, length int }

// anyValue is a value that is unknown.
var anyValue = prefix{length: -1}

// point is a state of the search. Only its value is state in Porcupine's sense:
// the rest follows from which operations have been placed.
type point struct {
	value  prefix
	placed bitSet
	next   int // the first that is not placed
	forced int // a get that loses nothing by going next, or -1
	last   int // the operation that led here from prev
	prev   *point
}

// bitSet is a set of operations. Package math/big would do, at 60 kB of wasm.
type bitSet []uint64

func (s bitSet) has(i int) bool { return s[uint(i)/64]>>(uint(i)%64)&1 != 0 }

func (s bitSet) with(i int) bitSet {
	s = slices.Clone(s)
	s[i/64] |= 1 << (i % 64)
	return s
}

// model is the sequential key-value store, for the operations of one window.
type model struct {
	window
	reads   []string // sorted
	values  []prefix // of each put and get
	sources [][]int  // for each get, the puts that its value can stem from
	// gets lists the gets, and getsBefore counts them up to each operation.
	gets, getsBefore []int

	steps int
	goal  *point
}

// search asks Porcupine for an order of the window.
func (w window) search() (outcome, []*operation) {
	w.ops = slices.Clone(w.ops)
	slices.SortStableFunc(w.ops, func(a, b *operation) int { return cmp.Compare(w.deadline(a), w.deadline(b)) })
	if !slices.ContainsFunc(w.ops, (*operation).isGet) {
		return legal, w.ops
	}
	m := newModel(w)
	history := make([]porcupine.Operation, len(w.ops))
	for i, o := range w.ops {
		history[i] = porcupine.Operation{Input: i, Call: int64(o.call.event), Return: int64(w.deadline(o))}
	}
	found := porcupine.CheckOperations(porcupine.Model{
		Init: func() any { return m.initial() },
		Step: func(state, input, _ any) (bool, any) {
			p := m.step(state.(*point), input.(int))
			return p != nil, p
		},
		Equal: func(a, b any) bool { return a.(*point).value == b.(*point).value },
		Hash:  func(state any) uint64 { v := state.(*point).value; return uint64(v.lo)<<32 ^ uint64(v.length) },
	}, history)
	switch {
	case found:
		var order []*operation
		for p := m.goal; p.prev != nil; p = p.prev {
			order = append(order, w.ops[p.last])
		}
		slices.Reverse(order)
		return legal, order
	case m.steps < 0:
		return undecided, nil
	}
	return illegal, nil
}

func newModel(w window) *model {
	m := &model{window: w, values: make([]prefix, len(w.ops)), sources: make([][]int, len(w.ops))}
	// A step of a long window takes more memory, so it counts for more.
	m.steps = cmp.Or(w.budget, searchBudget) / (1 + len(w.ops)/512)
	m.getsBefore = make([]int, len(w.ops)+1)
	for i, o := range w.ops {
		if o.isGet() {
			m.reads, m.gets = append(m.reads, o.value), append(m.gets, i)
		}
		m.getsBefore[i+1] = len(m.gets)
	}
	slices.Sort(m.reads)
	m.reads = slices.Compact(m.reads)
	var puts []int
	for i, o := range w.ops {
		if o.kind != trace.OpAppend {
			m.values[i] = m.extend(prefix{hi: len(m.reads)}, o.value)
		}
		if o.kind == trace.OpPut && m.values[i] != (prefix{}) {
			puts = append(puts, i)
		}
	}
	for _, i := range m.gets {
		for j := 0; j < len(puts) && m.steps >= 0; j++ {
			if put := puts[j]; m.leadsTo(m.values[put], i) && w.ops[put].call.event < w.ops[i].ret.event {
				m.sources[i] = append(m.sources[i], put)
				m.steps--
			}
		}
	}
	return m
}

func (m *model) initial() *point {
	p := &point{value: anyValue, placed: make(bitSet, len(m.ops)/64+1)}
	if m.begin == 0 {
		p.value = m.extend(prefix{hi: len(m.reads)}, m.start)
	}
	m.survey(p)
	return p
}

// extend appends text to a value.
func (m *model) extend(v prefix, text string) prefix {
	if v == anyValue {
		return v
	}
	reads := m.reads[v.lo:v.hi]
	lo := sort.Search(len(reads), func(i int) bool { return reads[i][v.length:] >= text })
	n := sort.Search(len(reads)-lo, func(i int) bool { return !strings.HasPrefix(reads[lo+i][v.length:], text) })
	if n == 0 {
		return prefix{}
	}
	return prefix{v.lo + lo, v.lo + lo + n, v.length + len(text)}
}

// leadsTo reports whether appends can turn v into what a get read.
func (m *model) leadsTo(v prefix, get int) bool {
	return v == anyValue || v.lo <= m.values[get].lo && m.values[get].lo < v.hi
}

// step places an operation next, or returns nil if that is illegal or futile.
func (m *model) step(p *point, i int) *point {
	if m.steps--; m.steps < 0 || p.forced >= 0 && p.forced != i {
		return nil
	}
	value := m.values[i]
	switch o := m.ops[i]; {
	case o.kind == trace.OpAppend:
		value = m.extend(p.value, o.value)
	case o.isGet() && p.value != value && p.value != anyValue:
		return nil
	}
	q := &point{value: value, placed: p.placed.with(i), next: p.next, last: i, prev: p}
	for q.placed.has(q.next) {
		q.next++
	}
	if !m.survey(q) {
		return nil
	}
	if q.next == len(m.ops) {
		m.goal = q
	}
	return q
}

// survey looks at the gets that are due next. It reports whether each can still
// get its value, and finds one that can be placed at once.
func (m *model) survey(p *point) bool {
	p.forced = -1
	unplaced := func(i int) bool { return !p.placed.has(i) }
	for _, i := range m.gets[m.getsBefore[p.next]:m.getsBefore[min(p.next+lookahead, len(m.ops))]] {
		switch {
		case !unplaced(i):
		case !m.leadsTo(p.value, i) && !slices.ContainsFunc(m.sources[i], unplaced):
			return false
		case p.forced < 0 && p.value == m.values[i] && m.ops[i].call.event < m.deadline(m.ops[p.next]):
			p.forced = i
		}
	}
	return true
}
