package jsonl

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
)

// label is the index and the term of an entry, or of the last one in a snapshot.
type label struct{ index, term uint64 }

func (r *reader) snapshot(n *node) {
	r.shows(n, trace.Logs)
	f := &r.f
	e := trace.Event{Index: r.line.Uint("index", f[keyIndex]), Digest: r.digest(f[keyDigest]), Config: r.configOf(f[keyConfig])}
	if e.Index == 0 {
		return // there is none yet
	}
	e.Term = r.line.Uint("term", f[keyTerm])
	held, told, installed := n.log.at(e.Index).term, text.Given(f[keyInstalled]), r.flag("installed", f[keyInstalled])
	trueTerm, mislabelled := r.mislabelled[label{e.Index, e.Term}]
	// A node does not replace an entry that it has committed, so that is its own snapshot.
	own := held != 0 && !installed && (told || e.Index <= n.log.sure) && (!n.restoring || e.Term == 0)
	switch {
	case e.Index <= n.log.base || held != 0 && (held == e.Term || mislabelled && held == trueTerm):
		e.Installed = installed || !told && e.Index > n.reported && n.role != trace.Leader
		r.emitSnapshot(n, e)
	case own:
		r.mislabelled[label{e.Index, e.Term}] = held
		r.emitSnapshot(n, e)
	default:
		// Only a follower takes another's snapshot, even if it has yet to say so.
		r.stepDownFirst(n, true)
		r.install(n, e, r.flag("kept", f[keyKept]))
	}
}

// install replaces a log with a snapshot, whose term is 0 if unknown. The later
// entries go too, unless the node says that it kept them.
func (r *reader) install(n *node, e trace.Event, kept bool) {
	l := &n.log
	if !kept {
		r.cut(n, e.Index+1)
	}
	l.base, l.entries, e.Installed = e.Index, l.entries[min(e.Index-min(l.base, e.Index), uint64(len(l.entries))):], true
	r.emitSnapshot(n, e)
}

func (r *reader) emitSnapshot(n *node, e trace.Event) {
	n.log.snapshot, n.log.sure, n.reported = e.Index, max(n.log.sure, e.Index), max(n.reported, e.Index)
	e.Kind, e.Restored = trace.Snapshot, n.restoring
	r.emit(n, e)
}

// afterRebuilt returns the index from which a truncate line really removes entries.
// A program may compact its log by building it anew: it truncates, prints the
// snapshot just before that index, and at once appends the same entries again.
func (r *reader) afterRebuilt(n *node, from uint64) uint64 {
	want, next := "snapshot", from-1
	for k, f := range r.ahead() {
		index, _ := text.Whole(f[keyIndex])
		term, _ := text.Whole(f[keyTerm])
		if k.name != want || index != next || r.nodeOf(f) != n || want == "append" && !r.holds(n, index, term, f[keyData]) {
			break
		}
		want, next = "append", next+1
	}
	return max(next, from)
}
