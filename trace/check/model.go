package check

// This file is the key-value store as the search sees it. Beside the steps that are
// illegal, it refuses those that are futile: if any order exists, one without them does.

import (
	"slices"
	"sort"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
)

// lookahead is how many of the next operations a step considers.
const lookahead = 64

// prefix is a value of the key, known only by the reads that it can still lead
// to: the first length bytes of reads[lo:hi]. All values that lead to no read are
// the zero prefix, which spares the search the orders of writes that nobody saw.
type prefix struct{ lo, hi, length int }

// anyValue is a value that is unknown.
var anyValue = prefix{length: -1}

// leadsTo reports whether appends can turn v into a value that was read.
func (v prefix) leadsTo(read prefix) bool { return v.lo <= read.lo && read.lo < v.hi || v.length < 0 }

func (v prefix) hash() uint64 { return uint64(v.lo)<<32 ^ uint64(v.length) }

// state is that of the key.
type state struct {
	value  prefix
	unread bool // an optional write made the value, so the next step must use it
}

// point is a state of the search, with what follows from which operations have been placed.
type point struct {
	state
	next   int   // the first that is not placed
	forced int   // a get that loses nothing by going next, or none
	tried  int   // the latest that was tried from here, or none
	done   int32 // how many required operations are placed
	spent  int32 // how many of the placed writes count against the allowance
	// These are hashes of the placed operations.
	requiredSum, optionalSum uint32
}

func (p *point) hash() uint64 {
	return (uint64(p.requiredSum)<<32 | uint64(p.optionalSum)) ^ p.value.hash()
}

// move is what the model knows of one operation.
type move struct {
	needs, gives prefix // what a get or a cas reads; the value after all but an append
	after        bitSet // operations that overlap it and yet go first, or nil
	sources      int    // of a read, how many of the writes that its value can stem from are not placed
	feeds        []int  // of a write, the required operations whose values start with its own

	// The rest is for optional writes.
	twin    int   // the latest equal one that was called before it, or none
	weaker  []int // of a put, each optional cas that writes the same value
	counted bool  // against the allowance
}

// model is the sequential key-value store, for the operations of one window.
type model struct {
	window
	moves    []move
	required int // the operations from here on are optional
	appends  bool
	reads    []string // sorted
	// readers lists the required operations that read, and readersBefore counts them up to each operation.
	readers, readersBefore []int
	// byValue lists them in the order of reads, and byValueBefore counts them up to each of those.
	byValue, byValueBefore []int

	// The search is at the end of path.
	path     []point
	placed   bitSet
	unplaced ring     // in order of call
	calls    []uint64 // for sorting that: the event of a call, then its place

	effort
}

// effort is what a search has done so far.
type effort struct {
	steps, glances int // steps counts down

	allowance int32
	wantsMore bool   // the allowance has refused a step
	deadEnds  visits // under this allowance
	visited   visits // under every allowance so far
	hasRivals bool   // some optional write has the value of another write
}

// prepare works out the moves.
func (m *model) prepare() {
	m.moves, m.placed = zeroed(m.moves, len(m.ops)), zeroed(m.placed, len(m.ops)/64+1)
	m.required, m.appends = 0, false
	m.readers, m.readersBefore = m.readers[:0], append(m.readersBefore[:0], 0)
	for i, o := range m.ops {
		if m.appends = m.appends || o.kind == trace.OpAppend; m.deadline(o) != never {
			if m.required++; o.reads() {
				m.readers = append(m.readers, i)
			}
			m.readersBefore = append(m.readersBefore, len(m.readers))
		}
	}
	m.sortReads()
	for i, o := range m.ops {
		switch mv := &m.moves[i]; {
		case o.isGet():
			mv.gives = mv.needs
		case o.kind != trace.OpAppend:
			mv.gives = m.valueOf(o.value)
			mv.feeds = m.byValue[m.byValueBefore[mv.gives.lo]:m.byValueBefore[mv.gives.hi]]
			m.supply(i, 1)
			m.glances += len(mv.feeds)
		}
		if m.precedes != nil || o.after() != nil {
			m.moves[i].after = m.predecessors(o)
		}
		if m.payForGlances(); m.steps < 0 {
			break
		}
	}
	m.compareOptional()
	m.linkCalls()
}

// sortReads lists the values that were read, and tells each read which is its own.
func (m *model) sortReads() {
	all := m.byValue[:0]
	for i, o := range m.ops {
		if o.reads() {
			all = append(all, i)
		}
	}
	slices.SortFunc(all, func(a, b int) int { return strings.Compare(m.ops[a].seen(), m.ops[b].seen()) })
	m.reads, m.byValue, m.byValueBefore = m.reads[:0], all[:0], m.byValueBefore[:0]
	for _, i := range all {
		if seen := m.ops[i].seen(); len(m.reads) == 0 || seen != m.reads[len(m.reads)-1] {
			m.reads, m.byValueBefore = append(m.reads, seen), append(m.byValueBefore, len(m.byValue))
		}
		if m.moves[i].needs.lo = len(m.reads) - 1; i < m.required {
			m.byValue = append(m.byValue, i)
		}
	}
	m.byValueBefore = append(m.byValueBefore, len(m.byValue))
	for i, o := range m.ops {
		if needs := &m.moves[i].needs; o.reads() {
			*needs = m.startingAt(needs.lo, len(m.reads), 0, o.seen())
		}
	}
}

// supply tells the reads that can stem from a write of a change in their sources.
func (m *model) supply(write, change int) {
	for _, i := range m.moves[write].feeds {
		if m.ops[write].start <= m.ops[i].ret.event {
			m.moves[i].sources += change
		}
	}
}

func (m *model) linkCalls() {
	m.calls, m.unplaced = m.calls[:0], zeroed(m.unplaced, len(m.ops)+1)
	for i, o := range m.ops {
		m.calls = append(m.calls, uint64(o.call.event)<<32|uint64(i))
	}
	slices.Sort(m.calls)
	last := none
	for _, call := range m.calls {
		i := int(uint32(call))
		m.unplaced.link(last, i)
		last = i
	}
	m.unplaced.link(last, none)
}

func (m *model) newSet() bitSet { return make(bitSet, len(m.placed)) }

func (m *model) predecessors(o *operation) (set bitSet) {
	required := m.ops[:m.required]
	if m.precedes != nil {
		set = m.newSet()
		for i, p := range required {
			if m.precedes(p, o) {
				set.add(i)
			}
		}
	} else if i := returnedBefore(required, o.after().ret.event); i < len(required) && required[i].ret.event == o.after().ret.event {
		set = m.newSet()
		set.add(i)
	}
	return set
}

// compareOptional finds the optional writes that can stand in for each other.
func (m *model) compareOptional() {
	if m.required == len(m.ops) {
		return
	}
	type effect struct {
		kind       trace.OpKind
		old, value string
	}
	writers, latest, cas := map[string]int{}, map[effect]int{}, map[string][]int{}
	for i, o := range m.ops {
		if !o.isGet() {
			writers[o.value]++
		}
		if i >= m.required && o.kind == trace.OpCas && m.moves[i].after == nil {
			cas[o.value] = append(cas[o.value], i)
		}
	}
	for i := m.required; i < len(m.ops); i++ {
		o, mv := m.ops[i], &m.moves[i]
		// What the last operations use up is not settled, and what has returned is of no use later.
		lasting := m.required > lag && o.start < m.ops[m.required-lag].ret.event && o.ret.event > m.end
		rivalled := writers[o.value] > 1
		m.hasRivals = m.hasRivals || rivalled
		if mv.twin, mv.counted = none, lasting && rivalled; mv.after != nil {
			continue
		}
		e := effect{o.kind, o.old(), o.value}
		if twin, found := latest[e]; found {
			mv.twin = twin
		}
		if latest[e] = i; o.overwrites() {
			mv.weaker = cas[o.value]
		}
	}
}

func (m *model) initial() point {
	p := point{state: state{value: anyValue}, tried: none}
	if m.begin == 0 {
		p.value = m.valueOf(m.start)
	}
	m.survey(&p)
	return p
}

func (m *model) valueOf(text string) prefix { return m.extend(prefix{hi: len(m.reads)}, text) }

// extend appends text to a value.
func (m *model) extend(v prefix, text string) prefix {
	if v == anyValue || v == (prefix{}) {
		return v
	}
	reads := m.reads[v.lo:v.hi]
	lo := sort.Search(len(reads), func(i int) bool { return reads[i][v.length:] >= text })
	return m.startingAt(v.lo+lo, v.hi, v.length, text)
}

// startingAt returns the value that has text after its first length bytes, given
// that the reads which it leads to, if any, are the first of reads[lo:hi].
func (m *model) startingAt(lo, hi, length int, text string) prefix {
	differs := func(i int) bool {
		rest := m.reads[lo+i][length:]
		return !strings.HasPrefix(rest, text) || !m.appends && len(rest) > len(text)
	}
	// Most values lead to few reads.
	bound := 0
	for bound < hi-lo && !differs(bound) {
		bound = 2*bound + 1
	}
	if bound == 0 {
		return prefix{}
	}
	known := bound/2 + 1
	n := known + sort.Search(min(bound, hi-lo)-known, func(i int) bool { return differs(known + i) })
	return prefix{lo, lo + n, length + len(text)}
}

// glance pays for work that takes no memory, and far less time than a step.
func (m *model) glance() {
	m.glances++
	m.payForGlances()
}

func (m *model) payForGlances() {
	const perStep = 16
	m.steps, m.glances = m.steps-m.glances/perStep, m.glances%perStep
}

// step places an operation next, unless that is illegal or futile.
func (m *model) step(p *point, i int) (q point, ok bool) {
	o, mv, optional := m.ops[i], &m.moves[i], i >= m.required
	switch m.glance(); {
	case p.unread && o.overwrites(), o.reads() && p.value != mv.needs && p.value != anyValue:
		return q, false
	case !mv.after.within(m.placed), optional && m.hasStandIn(p, mv):
		return q, false
	}
	value := mv.gives
	if o.kind == trace.OpAppend {
		m.steps--
		value = m.extend(p.value, o.value)
	}
	if optional && (value == p.value || value == prefix{}) {
		return q, false
	}
	if mv.counted && p.spent == m.allowance {
		m.wantsMore = true
		return q, false
	}
	m.steps--
	q = *p
	q.state, q.tried = state{value, optional}, none
	m.place(&q, i)
	if ok = m.survey(&q) && !m.isOutdone(&q) && !m.isDeadEnd(&q); !ok {
		m.unplace(i)
	}
	return q, ok
}

func (m *model) place(q *point, i int) {
	m.placed.add(i)
	m.unplaced.remove(i)
	m.supply(i, -1)
	for q.next < m.required && m.placed.has(q.next) {
		q.next++
	}
	mixed := uint64(i+1) * 0x9e3779b97f4a7c15
	if hash := uint32(mixed * mixed >> 32); i < m.required {
		q.done, q.requiredSum = q.done+1, q.requiredSum+hash
	} else if q.optionalSum += hash; m.moves[i].counted {
		q.spent++
	}
}

func (m *model) unplace(i int) {
	m.placed.remove(i)
	m.unplaced.restore(i)
	m.supply(i, 1)
}

// isCalled reports whether an operation may go next, as far as order goes.
func (m *model) isCalled(p *point, i int) bool {
	return m.ops[i].start <= m.ops[p.next].ret.event && m.moves[i].after.within(m.placed)
}

// hasStandIn reports whether another optional write has the same effect here, and
// is of no more use later.
func (m *model) hasStandIn(p *point, mv *move) bool {
	return mv.twin != none && !m.placed.has(mv.twin) ||
		slices.ContainsFunc(mv.weaker, func(i int) bool { return m.moves[i].needs == p.value && !m.placed.has(i) && m.isCalled(p, i) })
}

// survey looks at the reads that are due next. It reports whether each can still
// get its value, and finds a get that can be placed at once.
func (m *model) survey(p *point) bool {
	p.forced = none
	for _, i := range m.readers[m.readersBefore[p.next]:m.readersBefore[min(p.next+lookahead, m.required)]] {
		switch mv := &m.moves[i]; {
		case m.placed.has(i):
		case !p.value.leadsTo(mv.needs):
			if mv.sources == 0 {
				return false
			}
		case p.forced == none && p.value == mv.needs && m.ops[i].isGet() && m.isCalled(p, i):
			p.forced = i
		}
	}
	return true
}
