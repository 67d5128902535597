package jsonl

import (
	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	firstLeftOut = words.Get("doubt.first")
	termZeroReal = words.Get("doubt.term-zero")
	realAtZero   = words.Get("doubt.index-zero")
)

// dump is a whole log, as a state line has it.
type dump struct {
	first   uint64 // 0 if the line says nothing of the log
	listed  bool   // the line has the entries from first on
	entries []*fastjson.Value
	// stub says that the first entry stands for the snapshot, and has lost its data.
	stub bool
}

func (d dump) end() uint64 { return d.first + uint64(len(d.entries)) - 1 }

// parts are the members of an entry.
type parts struct {
	term, data, config, index *fastjson.Value
	hasOthers                 bool
}

func partsOf(v *fastjson.Value) (p parts) {
	p.read(v)
	return p
}

func (p *parts) read(v *fastjson.Value) {
	if *p = (parts{}); v.Type() != fastjson.TypeObject {
		p.term = v
		return
	}
	v.GetObject().Visit(func(name []byte, v *fastjson.Value) {
		switch k, own := keyOf(name, v); {
		case k == keyTerm:
			p.term = v
		case k == keyData && (own || p.data == nil):
			p.data = v
		case k == keyIndex:
			p.index = v
		case k == keyConfig:
			p.config = v
		default:
			p.hasOthers = true
		}
	})
}

// termOf returns the term of an entry in a dump, or 0 if it has none.
func termOf(v *fastjson.Value) uint64 {
	n, _ := text.Whole(partsOf(v).term)
	return n
}

// indexOfFirst returns the index that the first of some entries gives itself, or nil.
func indexOfFirst(entries []*fastjson.Value) *fastjson.Value {
	if len(entries) == 0 {
		return nil
	}
	index := partsOf(entries[0]).index
	if _, whole := text.Whole(index); !whole {
		return nil
	}
	return index
}

func isPlaceholder(v *fastjson.Value) bool {
	n, ok := text.Number(partsOf(v).term)
	return ok && n <= 0 || v.Type() == fastjson.TypeNull
}

// listsFromStart reports whether a log that is printed without "first" starts at
// index 1 again, and not at the "first" printed last. It must repeat what has
// been compacted, and the node must have restarted or be at odds with the other reading.
func (l *log) listsFromStart(entries []*fastjson.Value, restarted bool) bool {
	if len(entries) > 0 && isPlaceholder(entries[0]) || uint64(len(entries)) < l.first-1 {
		return false
	}
	if next := l.at(l.first).term; !restarted && (next == 0 || next == termOf(entries[0])) {
		return false
	}
	for i, v := range entries[:l.first-1] {
		if held := l.at(uint64(i + 1)).term; held != 0 && held != termOf(v) {
			return false
		}
	}
	return true
}

func (r *reader) readDump(n *node, restarted, termFell bool) dump {
	f, l := &r.f, &n.log
	if f[keyLog] == nil && !text.Given(f[keyFirst]) {
		return dump{}
	}
	d := dump{first: max(l.first, 1), listed: f[keyLog] != nil}
	if text.Given(f[keyLog]) { // Go prints an empty slice as null
		d.entries = r.line.List("log", f[keyLog])
	}
	first, indexed := f[keyFirst], indexOfFirst(d.entries)
	if !text.Given(first) {
		first = indexed
	}
	switch {
	case first != nil:
		d.first = r.line.Uint("first", first)
		l.first = d.first
	case l.first > 1 && (termFell && len(d.entries) == 0 || l.listsFromStart(d.entries, restarted)):
		r.doubt(trace.Incomplete, trace.Logs, firstLeftOut, r.called(n.id), l.first)
		d.first, l.first = 1, 1
	}
	if len(d.entries) > 0 && (d.first == 0 || isPlaceholder(d.entries[0]) && !r.startsAtTermZero(n, d)) {
		r.dropPlaceholder(n, &d, first != nil)
	} else if d.first == 0 {
		d.first, l.placeholderAt = 1, true
	}
	d.stub = l.placeholderAt && l.first == d.first
	return d
}

func (r *reader) dropPlaceholder(n *node, d *dump, hasFirst bool) {
	switch l, term := &n.log, termOf(d.entries[0]); {
	case d.first == 0:
		if d.first, l.placeholderAt = 1, true; term != 0 {
			r.doubt(trace.Incomplete, trace.Data, realAtZero, r.called(n.id), term)
		}
	case d.first == 1 && !l.placeholderAt || l.placeholderBefore:
		l.placeholderBefore = hasFirst
	default:
		d.first++
	}
	d.entries = d.entries[1:]
}

// startsAtTermZero reports whether the first entry of a dump is a real one at
// index 1, although it looks like a placeholder.
func (r *reader) startsAtTermZero(n *node, d dump) bool {
	if _, whole := text.Whole(partsOf(d.entries[0]).term); !whole || d.first != 1 || n.log.placeholderAt {
		return false
	}
	if index, given := text.Whole(indexOfFirst(d.entries)); given {
		return index == 1
	}
	return r.hasTermZero.to(func() bool {
		var counted, settled bool
		nodes := map[string]*outline{}
		for e := range r.fromHere {
			if settled || e.name == "append" || e.name == "snapshot" {
				break
			} else if e.name != "state" {
				continue
			}
			name := r.words.String(r.nameOf(e.f))
			if nodes[name] == nil {
				nodes[name] = outlineOf(r.nodeOf(e.f))
			}
			counted, settled = nodes[name].countsFirstEntry(e.f)
		}
		if counted {
			r.doubt(trace.Incomplete, trace.Applies, termZeroReal)
		}
		return counted
	})
}

// outline is a node as the lines ahead show it.
type outline struct {
	role    trace.Role
	term    uint64
	hasTerm bool
	terms   []uint64 // of its log, with any placeholder
}

func outlineOf(n *node) *outline {
	if n == nil {
		return new(outline)
	}
	return &outline{role: n.role, term: n.term, hasTerm: n.printed&trace.Terms != 0}
}

// countsFirstEntry takes a state, and tells what its commit index says of a first
// entry of term 0. A follower's says nothing, since a common bug lets it pass the end.
func (o *outline) countsFirstEntry(f *fields) (counted, settled bool) {
	if role, known := roleNamed(f[keyRole].GetStringBytes()); known {
		o.role = role
	}
	if term, given := text.Whole(f[keyTerm]); given {
		o.term, o.hasTerm = term, true
	}
	if f[keyLog] != nil {
		o.terms = o.terms[:0]
		for _, v := range f[keyLog].GetArray() {
			o.terms = append(o.terms, termOf(v))
		}
	}
	commit, _ := text.Whole(f[keyCommit])
	first, _ := text.Whole(f[keyFirst])
	switch {
	case first > 1:
		return false, true
	case len(o.terms) == 0 || commit == 0 || o.role != trace.Leader && (o.term != 0 || !o.hasTerm):
		return false, false
	case commit == uint64(len(o.terms)):
		return true, true
	}
	// A leader commits only an entry of its own term.
	return false, commit < uint64(len(o.terms)) && o.terms[commit] == o.term && o.terms[commit-1] != o.term
}

// findStub knows the layout in which a log starts with the last entry of its
// snapshot, emptied of its command.
func (r *reader) findStub(n *node, d *dump, commit uint64) {
	if len(d.entries) == 0 {
		return
	}
	l, head := &n.log, partsOf(d.entries[0])
	moved := d.first > max(l.start, 1)
	if l.start = d.first; moved && head.data != nil && isZero(head.data) && (d.first <= max(commit, l.sure) || r.dumpsStubs) {
		l.stub, r.dumpsStubs = d.first, true
	}
	d.stub = d.stub || d.first == l.snapshot && termOf(d.entries[0]) == l.at(d.first).term || d.first == l.stub && isZero(head.data)
}

// losesEntriesTo reports whether a dump lacks the last entry of the log.
func (l *log) losesEntriesTo(d dump) bool {
	last := l.at(l.end()).term
	return d.listed && last != 0 && (d.end() < l.end() || d.first <= l.end() && termOf(d.entries[l.end()-d.first]) != last)
}

// installDump deals with a dump that starts later than the last one. The line
// does not say whose snapshot lies before it: if the node's own entries may be
// stale, they give way. Otherwise the node took it, once it had committed.
func (r *reader) installDump(n *node, d dump) (taken bool) {
	l, index := &n.log, d.first-1
	if d.first == 0 || index <= l.snapshot {
		return false
	}
	continues := len(d.entries) > 0 && termOf(d.entries[0]) == l.at(d.first).term
	if index <= l.end() && (index <= l.sure || continues || !d.listed || n.role == trace.Leader) {
		return true
	}
	r.install(n, trace.Event{Index: index}, false)
	return false
}

// mergeDump makes the node's log that of the dump.
func (r *reader) mergeDump(n *node, d dump) {
	if !d.listed {
		return
	}
	r.dumpsEntries = r.dumpsEntries || len(d.entries) > 0
	// "first" places the entries, whatever their own indexes. Those must still be consecutive.
	var due uint64
	if !text.Given(r.f[keyFirst]) {
		due = d.first
	}
	p := new(parts)
	for i, v := range d.entries {
		if p.read(v); p.index != nil {
			own, _ := text.Whole(p.index)
			if own != 0 && due != 0 && own != due {
				r.line.Refuse(words.Say("jsonl.misplaced", text.Clip(r.run.Name(n.id)), own, due))
			}
			due = max(due, own)
		}
		if due != 0 {
			due++
		}
		if i == 0 && d.stub {
			p.data = nil
		} else if p.hasOthers {
			r.passOverInEntry(v.GetObject(), p)
		}
		r.store(n, d.first+uint64(i), p)
	}
	r.cut(n, d.end()+1)
}
