package audit

// A leader sends entries as soon and as many at a time as the settings allow, and
// again only if they may be lost. After a rejection it goes back as the settings say (§5.3).

import (
	"slices"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/trace"
)

// flow is what has passed between a leader and a follower.
type flow struct {
	acked, sent uint64 // the highest index that was acknowledged, and that was sent
	previous    uint64 // the previous index of the latest append
	chunk       uint64 // the snapshot of the latest message, if that was a chunk
	answered    bool   // a reply to a chunk, or an OK, has come since the latest message
	holdsChunk  bool   // it has answered some chunk of a snapshot
	accepted    bool   // some reply was OK
	probing     bool   // the latest append was rejected, and nothing accepted since
	step        step   // in which entries last left

	// unacked has the last index of each append that is not acknowledged, and
	// trusted those of them that the leader has no reason to think lost.
	unacked, trusted []uint64
	// steady says that the entries sent since the latest rejection were accepted.
	// Until then, probe is the last index of the first of them, or 0.
	steady bool
	probe  uint64

	// catchingUp lasts from a snapshot until it has all that is committed, and kept
	// says that the leader has had to keep the entries for it all that time.
	catchingUp, kept bool

	owed      bool // there are entries for it, and room for them
	owedSince trace.Time
	backtrack uint64 // the next index after a rejection, until something is sent; or 0
}

func (a *Auditor) replicate(n *node, f *follower, m *trace.Message) {
	if m.Type == trace.InstallSnapshot {
		a.sendChunk(n, f, m)
		f.chunk, f.sent, f.answered, f.backtrack = m.Index, max(f.sent, m.Index), false, 0
		f.doubt()
		return
	}
	a.require(m.Index >= f.acked, n, replication, "a leader never goes back before what a follower has acknowledged")
	a.require(f.backtrack == 0 || m.Index+1 == f.backtrack, n, replication, "after a rejection a leader goes back as far as the backtracking setting says")
	a.sendFromLog(n, m)
	last := m.Index + m.Entries
	f.previous, f.sent, f.chunk, f.answered, f.backtrack = m.Index, max(f.sent, last), 0, false, 0
	if m.Entries == 0 {
		a.require(f.step != a.step, n, replication, "a message with entries also counts as a heartbeat")
		a.keepPace(n, &f.repeats)
		return
	}

	f.step = a.step
	a.judgeBatch(n, m)
	if len(f.trusted) > 0 {
		a.require(m.Index >= f.trusted[len(f.trusted)-1], n, replication, "a leader sends an entry again only after a sign that it was lost")
		a.require(f.accepted && len(f.trusted) < int(a.settings.Pipeline), n, replication,
			"a leader has one AppendEntries in flight until the logs are known to match, and then no more than the pipeline allows")
	}
	if f.unacked, f.trusted = append(f.unacked, last), append(f.trusted, last); f.probe == 0 {
		f.probe = last
	}
	a.offer(f, a.shown(n).Log.LastIndex())
}

func (a *Auditor) judgeBatch(n *node, m *trace.Message) {
	s, log, last := &a.settings, a.shown(n).Log, m.Index+m.Entries
	fits := func(through uint64) bool {
		var bytes uint64
		for e := log.At(through); s.MaxBytes > 0 && e != nil && e.Index > m.Index; e = e.Prev() {
			bytes += commandSize(e.Payload)
		}
		return through == m.Index+1 || through-m.Index <= s.MaxEntries && bytes <= s.MaxBytes
	}
	a.require(fits(last) && (last == log.LastIndex() || !fits(last+1)), n, replication, "an AppendEntries has as many entries as max-entries and max-bytes allow, and no more")
}

func commandSize(p *trace.Payload) uint64 {
	if p.Op == nil {
		return 0
	}
	return core.CommandBytes(p.Op)
}

// doubt notes that the leader may have gone back to probing.
func (f *flow) doubt() { f.steady, f.probe, f.trusted, f.owed = false, 0, f.trusted[:0], false }

func (a *Auditor) acknowledge(n *node, f *follower, m *trace.Message) {
	if f.answered = f.answered || m.OK || m.Type == trace.InstallSnapshotReply; !m.OK {
		a.takeRejection(n, f, m)
		return
	}
	if m.Index > f.acked && m.Index >= a.shown(n).Commit {
		f.catchingUp, f.kept = false, false
	}
	f.acked, f.accepted, f.probing = max(f.acked, m.Index), true, false
	acked := func(last uint64) bool { return last <= f.acked }
	if f.unacked, f.trusted = slices.DeleteFunc(f.unacked, acked), slices.DeleteFunc(f.trusted, acked); !f.steady {
		f.trusted, f.steady = f.trusted[:0], f.probe != 0 && f.acked >= max(f.probe, f.previous) && a.settings.Pipeline > 1
	}
	a.offer(f, a.shown(n).Log.LastIndex())
}

// takeRejection passes over one that is out of date.
func (a *Auditor) takeRejection(n *node, f *follower, m *trace.Message) {
	switch {
	case m.Index <= f.acked:
	case m.Type == trace.InstallSnapshotReply:
		f.holdsChunk = true
	case f.chunk != 0 || a.outputTime() > 0:
		f.doubt()
	case m.Index == f.previous:
		f.doubt()
		f.probing, f.backtrack = true, max(min(a.nextAfter(n, m), m.Index), f.acked+1)
	case !f.probing:
		f.doubt()
	}
}

// offer notes whether a leader whose log ends at an index must now send to a follower.
func (a *Auditor) offer(f *follower, last uint64) {
	room := f.accepted && f.acked >= f.sent || f.steady && len(f.unacked) < int(a.settings.Pipeline)
	if room && last > f.sent && !f.owed && !f.former {
		f.owed, f.owedSince = true, a.now
	}
}

// nextAfter returns the next index to try after a rejection.
func (a *Auditor) nextAfter(n *node, m *trace.Message) uint64 {
	leader, follower := a.shown(n), a.note(m.ID)
	e := follower.log.At(m.Index)
	switch {
	case a.settings.Backtracking == sim.ByStep:
		return m.Index
	case e == nil:
		return follower.log.LastIndex() + 1
	case a.settings.Backtracking == sim.ByTerm:
		for own := leader.Log.Last(); own != nil && own.Index >= leader.Snapshot; own = own.Prev() {
			if own.Term == e.Term {
				return own.Index + 1
			}
		}
	}
	for e.Index > follower.snapshot+1 && e.Prev().Term == e.Term {
		e = e.Prev()
	}
	return e.Index
}
