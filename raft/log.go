package raft

import (
	"slices"
	"sort"
)

// Entry is an entry of the log: a command, a configuration, or with neither,
// a no-op. It is never changed, so logs, messages and writes all share it.
type Entry struct {
	Index, Term uint64
	Command     []byte
	Membership  *Membership
}

// size is about the memory that an entry takes.
func (e *Entry) size() int { return len(e.Command) + 64 }

// log is a snapshot and the entries after it.
type log struct {
	snapshot *Snapshot // never nil: before the first, an empty one at index 0
	// base is the last entry that is gone. Those from there to the end of the
	// snapshot are kept for followers, in memory only.
	base struct{ index, term uint64 }
	// The entries are older, then newer. Messages and writes hold parts of newer,
	// so it is never overwritten: a truncation moves what it keeps into older.
	older, newer []*Entry
	// configs lists the indexes after the snapshot whose entries hold a Membership.
	configs []uint64
}

func newLog(s *Snapshot) log {
	l := log{snapshot: s}
	l.base.index, l.base.term = s.Index, s.Term
	return l
}

func (l *log) firstNewer() uint64 { return l.base.index + uint64(len(l.older)) + 1 }

func (l *log) lastIndex() uint64 { return l.firstNewer() + uint64(len(l.newer)) - 1 }

func (l *log) lastTerm() uint64 { return l.term(l.lastIndex()) }

// term returns the term at index, or 0 if that is gone or past the end.
func (l *log) term(index uint64) uint64 {
	switch {
	case index == l.base.index:
		return l.base.term
	case index < l.base.index || index > l.lastIndex():
		return 0
	}
	return l.at(index).Term
}

func (l *log) at(index uint64) *Entry {
	if index < l.firstNewer() {
		return l.older[index-l.base.index-1]
	}
	return l.newer[index-l.firstNewer()]
}

// agrees reports whether the log has the entry that the current leader has at
// index, given its term. A snapshot holds only committed entries, which every
// leader has.
func (l *log) agrees(index, term uint64) bool {
	return index <= l.snapshot.Index || index <= l.lastIndex() && l.at(index).Term == term
}

// slice returns the entries from index first through last, none of them
// gone. Nothing that happens to the log changes the result.
func (l *log) slice(first, last uint64) (entries []*Entry) {
	if first <= last && first >= l.firstNewer() {
		return slices.Clip(l.newer[first-l.firstNewer() : last-l.firstNewer()+1])
	}
	for index := first; index <= last; index++ {
		entries = append(entries, l.at(index))
	}
	return entries
}

// firstFrom returns the first index after the snapshot whose term is at least
// term, or the index after the last.
func (l *log) firstFrom(term uint64) uint64 {
	first := l.snapshot.Index + 1
	return first + uint64(sort.Search(int(l.lastIndex()+1-first), func(i int) bool { return l.at(first+uint64(i)).Term >= term }))
}

// membership returns the configuration in force at index, and the index that set it.
func (l *log) membership(index uint64) (*Membership, uint64) {
	for _, at := range slices.Backward(l.configs) {
		if at <= index {
			return l.at(at).Membership, at
		}
	}
	return &l.snapshot.Membership, l.snapshot.Index
}

func (l *log) append(entries []*Entry) {
	index := l.lastIndex()
	l.newer = extend(l.newer, entries)
	for _, e := range entries {
		if index++; e.Index != index { // only a broken rule stores an entry out of place
			l.newer[index-l.firstNewer()] = &Entry{index, e.Term, e.Command, e.Membership}
		}
		if e.Membership != nil {
			l.configs = append(l.configs, index)
		}
	}
}

// extend is append, but makes a full slice four times as large, however long it
// is. Go's own small steps would spend most of a leader's time on copying, and
// the spare pointers take less room than the entries do.
func extend(entries, more []*Entry) []*Entry {
	if len(entries)+len(more) > cap(entries) {
		entries = append(make([]*Entry, 0, 4*len(entries)+len(more)), entries...)
	}
	return append(entries, more...)
}

// truncate removes the entries from index from on, and with them any
// configuration that they set (thesis §4.1).
func (l *log) truncate(from uint64) {
	l.older, l.newer = extend(l.older, l.newer)[:from-l.base.index-1], nil
	l.configs = slices.DeleteFunc(l.configs, func(at uint64) bool { return at >= from })
}

// replace puts a snapshot in the place of all the entries that it covers.
func (l *log) replace(s *Snapshot) {
	rest := l.slice(max(s.Index, l.snapshot.Index)+1, l.lastIndex())
	*l = newLog(s)
	l.append(rest)
}

// compact takes a snapshot of the log's own entries, and drops those through an index.
func (l *log) compact(s *Snapshot, through uint64) {
	if through > l.base.index {
		rest := slices.Clone(l.slice(through+1, l.lastIndex()))
		l.base.index, l.base.term, l.older, l.newer = through, l.term(through), nil, rest
	}
	l.snapshot, l.configs = s, slices.DeleteFunc(l.configs, func(at uint64) bool { return at <= s.Index })
}
