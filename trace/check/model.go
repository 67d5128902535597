package check

// This file is the key-value store as Porcupine sees it. Beside the steps that are
// illegal, it refuses those that are futile: if any order exists, one without them does.

import (
	"cmp"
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

func (v prefix) hash() uint64 { return uint64(v.lo)<<32 ^ uint64(v.length) }

// state is state in Porcupine's sense.
type state struct {
	value  prefix
	unread bool // an optional write made the value, so the next step must use it
}

// point is a state of the search, with what follows from which operations have been placed.
type point struct {
	state
	placed bitSet
	next   int    // the first that is not placed
	forced int    // a get that loses nothing by going next, or -1
	done   int32  // how many required operations are placed
	sum    uint32 // a hash of those
	spent  int32  // how many of the placed writes count against the allowance
	last   int32  // the operation that led here from prev
	prev   *point
}

// bitSet is a set of operations. Package math/big would do, at 60 kB of wasm.
type bitSet []uint64

func (s bitSet) has(i int) bool { return s[uint(i)/64]>>(uint(i)%64)&1 != 0 }
func (s bitSet) add(i int)      { s[i/64] |= 1 << (i % 64) }

func (s bitSet) within(t bitSet) bool {
	for i, word := range slices.Backward(s) {
		if word&^t[i] != 0 {
			return false
		}
	}
	return true
}

// move is what the model knows of one operation.
type move struct {
	needs, gives prefix // what a get or a cas reads; the value after all but an append
	after        bitSet // operations that overlap it and yet go first, or nil
	sources      []int  // of a read, the writes that its value can stem from

	// The rest is for optional writes.
	twin    int   // the latest equal one that was called before it, or -1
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

	allowance int32
	wantsMore bool                // the allowance has refused a step
	visited   map[uint64][]*point // under every allowance so far; nil if no optional write has a rival

	steps, glances int
	goal           *point
}

// newModel takes a window whose operations are in order of deadline, then of call.
func newModel(w window, budget int) *model {
	m := &model{window: w, moves: make([]move, len(w.ops)), readersBefore: []int{0}}
	// A step of a long window takes more memory, so it counts for more.
	m.steps = budget / (1 + len(w.ops)/512)
	for i, o := range w.ops {
		if m.appends = m.appends || o.kind == trace.OpAppend; o.reads() {
			m.reads = append(m.reads, o.seen())
		}
		if w.deadline(o) != never {
			if m.required++; o.reads() {
				m.readers = append(m.readers, i)
			}
			m.readersBefore = append(m.readersBefore, len(m.readers))
		}
	}
	slices.Sort(m.reads)
	m.reads = slices.Compact(m.reads)
	var puts []int
	for i, o := range w.ops {
		mv := &m.moves[i]
		if mv.after = m.predecessors(o); o.reads() {
			mv.needs = m.valueOf(o.seen())
		}
		if o.kind != trace.OpAppend {
			mv.gives = m.valueOf(o.value)
		}
		if !o.isGet() && mv.gives != (prefix{}) {
			puts = append(puts, i)
		}
	}
	for _, i := range m.readers {
		for j := 0; j < len(puts) && m.steps >= 0; j++ {
			if put := puts[j]; m.leadsTo(m.moves[put].gives, i) && w.ops[put].start <= w.ops[i].ret.event {
				m.moves[i].sources = append(m.moves[i].sources, put)
				m.glance()
			}
		}
	}
	m.compareOptional()
	return m
}

func (m *model) newSet() bitSet { return make(bitSet, len(m.ops)/64+1) }

func (m *model) predecessors(o *operation) (set bitSet) {
	required := m.ops[:m.required]
	if m.precedes != nil {
		set = m.newSet()
		for i, p := range required {
			if m.precedes(p, o) {
				set.add(i)
			}
		}
	} else if o.after != nil {
		if i, found := sort.Find(len(required), func(i int) int { return cmp.Compare(o.after.ret.event, required[i].ret.event) }); found {
			set = m.newSet()
			set.add(i)
		}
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
		if rivalled && m.visited == nil {
			m.visited = map[uint64][]*point{}
		}
		if mv.twin, mv.counted = -1, lasting && rivalled; mv.after != nil {
			continue
		}
		e := effect{o.kind, o.old, o.value}
		if twin, found := latest[e]; found {
			mv.twin = twin
		}
		if latest[e] = i; o.overwrites() {
			mv.weaker = cas[o.value]
		}
	}
}

func (m *model) initial() *point {
	p := &point{state: state{value: anyValue}, placed: m.newSet()}
	if m.begin == 0 {
		p.value = m.valueOf(m.start)
	}
	if m.survey(p); m.required == 0 {
		m.goal = p
	}
	return p
}

func (m *model) valueOf(text string) prefix {
	if m.appends {
		return m.extend(prefix{hi: len(m.reads)}, text)
	}
	if i, found := slices.BinarySearch(m.reads, text); found {
		return prefix{i, i + 1, len(text)}
	}
	return prefix{}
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

// leadsTo reports whether appends can turn v into what an operation read.
func (m *model) leadsTo(v prefix, reader int) bool {
	needs := m.moves[reader].needs
	return v == anyValue || v.lo <= needs.lo && needs.lo < v.hi
}

// glance pays for work that takes no memory, and far less time than a step.
func (m *model) glance() {
	const perStep = 16
	if m.glances++; m.glances%perStep == 0 {
		m.steps--
	}
}

// step places an operation next, or returns nil if that is illegal or futile.
func (m *model) step(p *point, i int) *point {
	if m.goal != nil {
		return m.goal // Porcupine wants the optional writes placed too.
	}
	o, mv, optional := m.ops[i], &m.moves[i], i >= m.required
	switch m.glance(); {
	case m.steps < 0, p.forced >= 0 && p.forced != i, p.unread && o.overwrites():
		return nil
	case o.reads() && p.value != mv.needs && p.value != anyValue, !mv.after.within(p.placed):
		return nil
	case optional && m.hasStandIn(p, mv):
		return nil
	}
	value := mv.gives
	if o.kind == trace.OpAppend {
		m.steps--
		value = m.extend(p.value, o.value)
	}
	if optional && (value == p.value || value == prefix{}) {
		return nil
	}
	if mv.counted && p.spent == m.allowance {
		m.wantsMore = true
		return nil
	}
	m.steps--
	q := m.place(p, i, state{value, optional})
	if !m.survey(q) || m.isOutdone(q) {
		return nil
	}
	if q.next == m.required {
		m.goal = q
	}
	return q
}

func (m *model) place(p *point, i int, s state) *point {
	q := &point{state: s, placed: slices.Clone(p.placed), next: p.next, done: p.done, sum: p.sum, spent: p.spent, last: int32(i), prev: p}
	for q.placed.add(i); q.next < m.required && q.placed.has(q.next); {
		q.next++
	}
	if i < m.required {
		mixed := uint64(i+1) * 0x9e3779b97f4a7c15
		q.done, q.sum = q.done+1, q.sum+uint32(mixed*mixed>>32)
	} else if m.moves[i].counted {
		q.spent++
	}
	return q
}

// isCalled reports whether an operation may go next, as far as order goes.
func (m *model) isCalled(p *point, i int) bool {
	return m.ops[i].start <= m.ops[p.next].ret.event && m.moves[i].after.within(p.placed)
}

// hasStandIn reports whether another optional write has the same effect here, and
// is of no more use later.
func (m *model) hasStandIn(p *point, mv *move) bool {
	return mv.twin >= 0 && !p.placed.has(mv.twin) ||
		slices.ContainsFunc(mv.weaker, func(i int) bool { return m.moves[i].needs == p.value && !p.placed.has(i) && m.isCalled(p, i) })
}

// isOutdone reports whether the search has come as far as q with only some of
// the optional writes that q has used. If not, it remembers q.
func (m *model) isOutdone(q *point) bool {
	if m.visited == nil {
		return false
	}
	key, known := uint64(q.sum)^q.value.hash(), false
	for _, p := range m.visited[key] {
		if m.glance(); p.value != q.value || p.done != q.done || p.unread && !q.unread || !p.placed.within(q.placed) {
			continue
		}
		if known = p.unread == q.unread && q.placed.within(p.placed); !known {
			return true
		}
	}
	if !known {
		m.visited[key] = append(m.visited[key], q)
	}
	return false
}

// survey looks at the reads that are due next. It reports whether each can still
// get its value, and finds a get that can be placed at once.
func (m *model) survey(p *point) bool {
	p.forced = -1
	unplaced := func(i int) bool { return !p.placed.has(i) }
	for _, i := range m.readers[m.readersBefore[p.next]:m.readersBefore[min(p.next+lookahead, m.required)]] {
		switch mv := &m.moves[i]; {
		case !unplaced(i):
		case !m.leadsTo(p.value, i) && !slices.ContainsFunc(mv.sources, unplaced):
			return false
		case p.forced < 0 && p.value == mv.needs && m.ops[i].isGet() && m.isCalled(p, i):
			p.forced = i
		}
	}
	return true
}
