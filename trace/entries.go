package trace

import "cmp"

// entryTable makes the logs of one run share their entries. It only grows, and
// asking twice gives the same entry, so copies of a State can share one table.
type entryTable struct {
	first map[position]*Entry
	// recent has the latest of those by index, since every node soon asks for the same.
	recent [64]*Entry
	// rivals are the entries that differ from the first at their position, in
	// payload or in what precedes them. Log Matching keeps this nearly empty.
	rivals map[rival]*Entry
	// mislabelled has the true last entry of each snapshot that a node took of
	// its own log and gave another term.
	mislabelled map[position]*Entry
}

type position struct{ index, term uint64 }

type rival struct {
	prev *Entry
	term uint64
	data string
}

// firstAt returns the first entry at a position, or nil.
func (t *entryTable) firstAt(at position) *Entry {
	if e := t.recent[at.index%uint64(len(t.recent))]; e != nil && e.Index == at.index && e.Term == at.term {
		return e
	}
	return t.first[at]
}

// extend returns l with one more entry.
func (t *entryTable) extend(l Log, term uint64, p *Payload) Log {
	if term == 0 {
		return Log{newEntry(l, term, p)} // nothing says that it is anybody else's
	}
	at := position{l.LastIndex() + 1, term}
	e := t.firstAt(at)
	switch {
	case e == nil:
		e = newEntry(l, term, p)
		t.first[at], t.recent[at.index%uint64(len(t.recent))] = e, e
		return Log{e}
	case e.Unseen():
		// The entry that ends a snapshot is shown at last, with what precedes it.
		// Logs that go on from the snapshot learn that too, and stay shared with l.
		e.prev, e.jump, e.config = l.last, l.last, cmp.Or(e.config, l.ConfigEntry())
	}
	follows := e.prev == l.last || (l.last.unknown() || e.prev.unknown()) && l.last.Matches(e.prev)
	if !follows || !e.Payload.Matches(p) {
		key := rival{prev: l.last, term: term}
		if p != nil {
			key.data = p.Data
		}
		if e = t.rivals[key]; e == nil || !e.Payload.Matches(p) {
			e = newEntry(l, term, p)
			t.rivals[key] = e
		}
	}
	e.learn(p)
	return Log{e}
}

// ending returns the log that a snapshot with this last entry stands for.
func (t *entryTable) ending(index, term uint64, config *Config) Log {
	if e := t.firstAt(position{index, term}); e != nil || index == 0 {
		return Log{e}
	}
	e := &Entry{Index: index, Term: term}
	if config != nil {
		e.config = &Entry{Index: index, Term: term, Payload: &Payload{Config: config}}
	}
	t.first[position{index, term}] = e
	return Log{e}
}

func newEntry(l Log, term uint64, p *Payload) *Entry {
	prev := l.last
	e := &Entry{Index: l.LastIndex() + 1, Term: term, prev: prev, jump: prev, config: l.ConfigEntry()}
	if prev != nil && prev.jump != nil && prev.jump.jump != nil &&
		prev.Index-prev.jump.Index == prev.jump.Index-prev.jump.jump.Index {
		e.jump = prev.jump.jump
	}
	e.learn(p)
	return e
}

// learn fills in a payload that was unknown.
func (e *Entry) learn(p *Payload) {
	if e.Payload == nil && p != nil {
		e.Payload = p
		if p.Config != nil {
			e.config = e
		}
	}
}
