package jsonl

import (
	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

// log is a node's log as it has printed it. Compaction removes nothing here.
type log struct {
	base    uint64 // the entries through this index came in a snapshot
	entries []entry

	snapshot uint64
	sure     uint64 // the entries through this index were under the node's commit index
	first    uint64 // the latest "first" that the node printed
	start    uint64 // where its latest dump started
	stub     uint64 // the index of the latest entry that it kept in place of a snapshot
	// The node keeps a placeholder at the index "first", or just before it.
	placeholderAt, placeholderBefore bool
}

type entry struct {
	term    uint64
	payload *trace.Payload
}

func (l *log) end() uint64 { return l.base + uint64(len(l.entries)) }

// at returns the entry at index, or the zero entry if that is unknown.
func (l *log) at(index uint64) entry {
	if index <= l.base || index > l.end() {
		return entry{}
	}
	return l.entries[index-l.base-1]
}

var dataOnOneNode = words.Get("doubt.null-data")

// store puts an entry into a log, in place of a different one and all after that.
func (r *reader) store(n *node, index uint64, p *parts) {
	// Nearly every entry of a dump was in the one before, and many programs print only its term.
	if term := r.line.Uint("term", p.term); term == 0 || n.log.at(index).term != term || p.data != nil || p.config != nil {
		r.storeNews(n, index, term, p)
	}
}

func (r *reader) storeNews(n *node, index, term uint64, p *parts) {
	l := &n.log
	switch {
	case index <= l.base && !r.hasLostSnapshot(n, index, term):
		r.passOverCompacted(index, term)
		return
	case term == 0 && (l.base > 0 || l.at(index-1).term != 0):
		r.line.Refuse(words.Say("jsonl.term-zero", index))
	case index > l.end()+1:
		r.line.Refuse(words.Say("jsonl.gap", index, text.Clip(r.run.Name(n.id)), l.end()))
	}
	held, isNull := l.at(index), !text.Given(p.data) && p.config == nil
	holds := r.holds(n, index, term, p.data)
	if (p.data != nil || p.config != nil) && (!holds || isNull) {
		r.compareNull(label{index, term}, isNull)
	}
	if r.line.Err() != nil || holds {
		return
	}
	e := entry{term, r.payload(index, p.data)}
	if config := r.configOf(p.config); config != nil {
		e.payload = &trace.Payload{Data: r.text(p.data), Config: config}
	} else if term == 0 && e.payload == nil {
		e.payload = &trace.Payload{} // an entry of term 0 without one would be an unknown entry
	}
	if index <= l.end() && held.term == term && held.payload == nil {
		l.entries[index-l.base-1] = e
	} else {
		r.cut(n, index)
		l.entries = append(l.entries, e)
	}
	r.emit(n, trace.Event{Kind: trace.Append, Index: index, Term: term, Payload: e.payload, Restored: n.restoring})
}

var (
	entryInSnapshot = words.Get("omitted.append")
	entryDiffers    = words.Get("doubt.compacted")
)

// passOverCompacted is for an entry that the node's installed snapshot has replaced.
func (r *reader) passOverCompacted(index, term uint64) {
	r.line.PassOver(entryInSnapshot, nil)
	if r.committedOtherwise(index, term) {
		r.doubt(trace.Incomplete, trace.Data, entryDiffers, index, term)
	}
}

// hasLostSnapshot is for an entry under an installed snapshot. What a simulated node
// boots with is all that it has, so the crash came before the snapshot was synced.
func (r *reader) hasLostSnapshot(n *node, index, term uint64) bool {
	return r.live && n.restoring && r.committedOtherwise(index, term)
}

// committedOtherwise reports whether some node has committed an entry of another term at an index.
func (r *reader) committedOtherwise(index, term uint64) bool {
	for other := range r.speakers() {
		if held := other.log.at(index).term; held != 0 && held != term && index <= other.log.sure {
			return true
		}
	}
	return false
}

type nullness struct {
	label
	isNull, known bool
}

// compareNull doubts an entry whose data is null on some lines and not on others.
func (r *reader) compareNull(entry label, isNull bool) {
	// Every node soon prints the same entry.
	latest := &r.compared[entry.index%uint64(len(r.compared))]
	if *latest == (nullness{entry, isNull, true}) {
		return
	}
	*latest = nullness{entry, isNull, true}
	if wasNull, met := r.isNull[entry]; met && wasNull != isNull {
		r.doubt(trace.Incomplete, trace.Data, dataOnOneNode, entry.index, entry.term)
	} else if !met {
		r.isNull[entry] = isNull
	}
}

// holds reports whether a log has that entry already, as far as the line tells.
func (r *reader) holds(n *node, index, term uint64, data *fastjson.Value) bool {
	held := n.log.at(index)
	return index <= n.log.end() && held.term == term && (!text.Given(data) || held.payload != nil && held.payload.Data == string(r.canonical(data)))
}

// payload reads data, and shares it with a node that has the same at that index.
func (r *reader) payload(index uint64, data *fastjson.Value) *trace.Payload {
	if !text.Given(data) {
		return nil
	}
	canonical := r.canonical(data)
	for _, n := range r.nodes[:r.run.Nodes()+1] {
		if n != nil {
			if p := n.log.at(index).payload; p != nil && p.Data == string(canonical) {
				return p
			}
		}
	}
	return &trace.Payload{Data: string(canonical)}
}

// cut removes the entries from an index on, if there are any.
func (r *reader) cut(n *node, from uint64) {
	l := &n.log
	if from > l.end() {
		return
	}
	l.base, l.snapshot, l.sure = min(l.base, from-1), min(l.snapshot, from-1), min(l.sure, from-1)
	l.entries = l.entries[:from-1-l.base]
	r.emit(n, trace.Event{Kind: trace.Truncate, Index: from, Restored: n.restoring})
}

func (r *reader) append(n *node) {
	r.shows(n, trace.Logs)
	index := r.line.Uint("index", r.f[keyIndex])
	// An entry of a later term can only have come from that term's leader.
	term, _ := text.Whole(r.f[keyTerm])
	if followed := n.term != 0 && term > n.term; followed || index <= n.log.end() && index > n.log.base && n.log.at(index).term != term {
		r.stepDownFirst(n, followed)
	}
	if n.log.end() == 0 && r.reset.fallen.Has(n.id) {
		r.endReset()
	}
	if index == 0 && term != 0 {
		r.doubt(trace.Misleading, trace.Logs|trace.Data, realAtZero, r.called(n.id), term)
	}
	r.store(n, index, &parts{term: r.f[keyTerm], data: r.f[keyData], config: r.f[keyConfig]})
}

func (r *reader) truncate(n *node) {
	r.shows(n, trace.Logs)
	from := max(r.nearIndex(n, "from", r.f[keyFrom]), 1)
	if from <= n.log.end() {
		from = r.afterRebuilt(n, from)
	}
	if from <= n.log.end() {
		r.stepDownFirst(n, false)
		r.cut(n, from)
	}
}

// nearIndex reads an index that may lie past the end of a log whose next lines
// are yet to come, though not by more entries than a run can have.
func (r *reader) nearIndex(n *node, name string, v *fastjson.Value) uint64 {
	index, end := r.line.Uint(name, v), n.log.end()
	if end > 0 && index > end+trace.MaxEvents {
		r.line.Refuse(words.Say("jsonl.far", index, text.Clip(r.run.Name(n.id)), end, trace.MaxEvents))
	}
	return index
}
