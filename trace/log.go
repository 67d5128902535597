package trace

import "slices"

// Entry is an entry of a log, linked to everything before it. Logs that agree
// share their entries, so keeping a log as it once was costs one pointer, and
// two logs are compared only as far back as they differ.
//
// A snapshot of entries that the trace never showed is an Entry with nothing
// before it, no Payload and perhaps no Term.
type Entry struct {
	Index, Term uint64   // Term is 0 if unknown
	Payload     *Payload // nil if unknown

	prev    *Entry
	jump    *Entry // a skew-binary shortcut, which makes At logarithmic
	config  *Entry // the latest entry up to this one that sets the membership
	skipped bool   // its request had taken effect before
}

// Prev returns the entry before e, or nil if there is none or it is unknown.
func (e *Entry) Prev() *Entry { return e.prev }

// Matches reports whether e and f, at one index, may be the same entry.
// Whatever is unknown matches.
func (e *Entry) Matches(f *Entry) bool {
	return e == nil || f == nil || e == f ||
		(e.Term == f.Term || e.Term == 0 || f.Term == 0) && e.Payload.Matches(f.Payload)
}

// Unseen reports whether e stands for a snapshot of entries never shown.
func (e *Entry) Unseen() bool { return e != nil && e.prev == nil && (e.Index > 1 || e.Term == 0) }

// unknown reports whether the trace leaves open what e is or what precedes it.
func (e *Entry) unknown() bool { return e != nil && (e.Term == 0 || e.Unseen()) }

// Log is a whole log, compacted prefix included. It is immutable; the zero Log
// is empty.
type Log struct{ last *Entry }

// Last returns the last entry, or nil.
func (l Log) Last() *Entry { return l.last }

// LastIndex is the index of the last entry, or 0.
func (l Log) LastIndex() uint64 {
	if l.last == nil {
		return 0
	}
	return l.last.Index
}

// LastTerm is the term of the last entry, or 0.
func (l Log) LastTerm() uint64 {
	if l.last == nil {
		return 0
	}
	return l.last.Term
}

// UpToDate reports whether l is at least as up to date as m, as a voter judges
// it: by the last term, and only then by length (§5.4.1).
func (l Log) UpToDate(m Log) bool {
	return l.LastTerm() > m.LastTerm() || l.LastTerm() == m.LastTerm() && l.LastIndex() >= m.LastIndex()
}

// At returns the entry at index, or nil if the log has none or it is unknown.
func (l Log) At(index uint64) *Entry {
	e := l.last
	for e != nil && e.Index > index {
		if e.jump != nil && e.jump.Index >= index {
			e = e.jump
		} else {
			e = e.prev
		}
	}
	if e == nil || e.Index != index {
		return nil
	}
	return e
}

// Through returns the log without the entries after index.
func (l Log) Through(index uint64) Log {
	if index >= l.LastIndex() {
		return l
	}
	if e := l.At(index); e != nil || index == 0 {
		return Log{e}
	}
	return Log{&Entry{Index: index}}
}

// Range returns the known entries from index from through index to, in order.
func (l Log) Range(from, to uint64) []*Entry {
	var entries []*Entry
	for e := l.Through(to).last; e != nil && e.Index >= from; e = e.prev {
		entries = append(entries, e)
	}
	slices.Reverse(entries)
	return entries
}

// Conflict returns the lowest index at which l and m hold different entries,
// or 0 if one is, for all that is known, a prefix of the other.
func (l Log) Conflict(m Log) uint64 {
	var conflict uint64
	end := min(l.LastIndex(), m.LastIndex())
	for a, b := l.At(end), m.At(end); a != nil && b != nil && a != b; a, b = a.prev, b.prev {
		if !a.Matches(b) {
			conflict = a.Index
		}
	}
	return conflict
}

// ConfigEntry returns the latest entry that sets the membership, or nil.
func (l Log) ConfigEntry() *Entry {
	if l.last == nil {
		return nil
	}
	return l.last.config
}

// Values returns the key-value store that results from applying l.
func (l Log) Values() map[string]string {
	values := map[string]string{}
	for _, e := range l.Range(1, l.LastIndex()) {
		if e.Payload == nil || e.Payload.Op == nil || e.skipped {
			continue
		}
		switch op := e.Payload.Op; op.Kind {
		case OpPut:
			values[op.Key] = op.Value
		case OpAppend:
			values[op.Key] += op.Value
		case OpCas:
			if values[op.Key] == op.Old {
				values[op.Key] = op.Value
			}
		case OpDelete:
			delete(values, op.Key)
		case OpGet:
		}
	}
	return values
}
