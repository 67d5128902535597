package jsonl

import (
	"strconv"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

// node is what a node has printed so far.
type node struct {
	id    trace.NodeID
	place place // its first line
	term  uint64
	role  trace.Role
	vote  trace.NodeID
	log   log
	view  *trace.Config // the membership, if it prints its own

	// commit is as printed, which may lag behind a snapshot; reported is as emitted.
	commit, reported, applied uint64
	peers                     map[trace.NodeID]trace.PeerProgress

	stated, learner bool
	// printed is what it has ever shown, and leftOut what the checks know that it does not show now.
	printed, leftOut trace.Aspects
	// carried is the vote that it may still have, since its last term came without one.
	carried trace.NodeID

	life
}

func (r *reader) emit(n *node, e trace.Event) {
	e.Node = n.id
	r.run.Emit(e)
}

func (r *reader) shows(n *node, about trace.Aspects) {
	n.printed, r.printed = n.printed|about, r.printed|about
}

func (r *reader) become(n *node, role trace.Role) {
	if n.role == role {
		return
	}
	if n.role, n.peers = role, nil; role == trace.Leader {
		n.led[n.term] = true
		r.adoptView(n)
	}
	r.emit(n, trace.Event{Kind: trace.Become, Role: role})
}

// printedState is a state line. What it leaves out is as before.
type printedState struct {
	term, commit uint64
	role         trace.Role
	learner      bool
	vote         trace.NodeID
	given        trace.Aspects
}

func (r *reader) readState(n *node) printedState {
	f, s := &r.f, printedState{term: n.term, commit: n.commit, role: n.role, vote: n.vote}
	if text.Given(f[keyTerm]) {
		s.term, s.given = r.line.Uint("term", f[keyTerm]), s.given|trace.Terms
	}
	if text.Given(f[keyRole]) {
		s.role, s.learner = r.role(f[keyRole])
		s.given |= trace.Roles
	}
	if f[keyVote] != nil {
		s.vote, s.given = r.vote(f[keyVote]), s.given|trace.Votes
	}
	// Some programs print -1 until they have learned of a commit.
	if commit, _ := text.Number(f[keyCommit]); commit == -1 {
		if r.shows(n, trace.Commits); r.countsFromZero.to(r.meetsIndexZero) {
			r.doubtIndexes()
		}
	} else if text.Given(f[keyCommit]) {
		s.commit, s.given = r.line.Uint("commit", f[keyCommit]), s.given|trace.Commits
	}
	if f[keyLog] != nil {
		s.given |= trace.Logs
	}
	return s
}

// state emits the events that lead to a printed state. Several steps may lie
// behind one line, so they come in the order that a correct Raft would have had:
// step down, change term, follow, win, lead.
func (r *reader) state(n *node) {
	s := r.readState(n)
	d := r.readDump(n, n.restoring || s.commit < n.commit, s.term < n.term)
	if r.line.Err() != nil {
		return
	}
	r.findStub(n, &d, s.commit)
	r.noteFile(n, &n.statesIn)
	if n.restoring {
		r.doubtRecovery(n, &s)
	}
	r.shows(n, s.given|trace.Everyone)
	r.watchForReset(n, s.term, s.role, d)
	if n.role == trace.Leader && s.term != n.term && s.given&trace.Roles == 0 {
		s.role = r.roleInNewTerm(n)
	}
	if n.role == trace.Leader && s.given&trace.Roles == 0 && s.term == n.term && n.log.losesEntriesTo(d) {
		r.stepDownFirst(n, len(d.entries) > 0 && termOf(d.entries[len(d.entries)-1]) > n.term)
		s.role = n.role
	}
	leadsOn := n.role == trace.Leader && s.role == trace.Leader && s.term == n.term
	// Between standing and winning, a node learns of no commit.
	stood := n.role == trace.Candidate && s.term == n.term
	if !leadsOn {
		r.allowRestart(n, &s)
	}
	r.flushApplies(n)

	if n.role == trace.Leader && !leadsOn {
		r.become(n, trace.Follower)
	}
	r.enterTerm(n, &s)
	r.markLogsLeftOut(n)

	if s.given&trace.Roles != 0 {
		n.learner = s.learner
	}
	r.doubtStranger(n, s.role)

	taken := r.installDump(n, d)
	if s.role == trace.Leader && n.role != trace.Leader {
		r.win(n, &s, d, stood)
	}
	if n.role == trace.Leader {
		r.adoptView(n)
	}
	r.mergeDump(n, d)
	r.setCommit(n, s.commit, s.given&trace.Commits != 0)
	if taken {
		r.emitSnapshot(n, trace.Event{Index: d.first - 1})
	}
	if s.role == trace.Leader {
		r.progress(n)
	}
	n.stated, n.restoring = true, false
}

var (
	voteLeftOut = words.Get("doubt.vote-left-out")
	voteCarried = words.Get("doubt.vote-carried")
	logLeftOut  = words.Get("doubt.log-left-out")
)

// enterTerm emits the term and the vote, and any role but that of leader.
func (r *reader) enterTerm(n *node, s *printedState) {
	// A cluster line starts a run. Without one, a node's first state may have a past.
	restored := n.restoring || !n.stated && (r.voters == 0 || r.midLife)
	hasVote, newTerm := s.given&trace.Votes != 0, s.term != n.term
	if newTerm {
		r.emit(n, trace.Event{Kind: trace.Term, Term: s.term, Restored: restored})
		if n.vote != 0 || hasVote {
			n.carried = n.vote
		}
		stands := s.term > n.term && s.role >= trace.Candidate && s.given&trace.Roles != 0
		n.term, n.vote, n.peers = s.term, 0, nil
		switch {
		case hasVote:
			n.carried = 0
		case stands && n.printed&trace.Votes != 0:
			s.vote, hasVote, n.carried = n.id, true, 0 // whoever stands in a new term votes for itself
		default:
			s.vote = 0
			if n.carried != 0 || n.printed&trace.Votes == 0 && r.voters != 0 {
				r.leaveOut(n, trace.Votes, voteLeftOut.With(r.called(n.id), s.term))
			}
		}
	}
	if s.role != trace.Leader {
		r.become(n, s.role)
	}
	if !hasVote || s.vote == n.vote && n.leftOut&trace.Votes == 0 {
		return
	}
	if n.carried != 0 && s.vote != 0 && s.vote != n.carried {
		r.doubt(trace.Incomplete, trace.Votes, voteCarried, r.called(n.id), r.called(s.vote), n.term, r.called(n.carried))
	}
	n.vote, n.carried, n.leftOut = s.vote, 0, n.leftOut&^trace.Votes
	r.emit(n, trace.Event{Kind: trace.Vote, Peer: s.vote, Restored: restored})
}

// leaveOut tells the checks that a node does not show something, unless they know.
func (r *reader) leaveOut(n *node, about trace.Aspects, why words.Phrase) {
	if n.leftOut&about == 0 {
		n.leftOut |= about
		r.emit(n, trace.NewDoubt(trace.LeftOut, about, why))
	}
}

// markLogsLeftOut finds the nodes that print no log in a run whose states have one.
func (r *reader) markLogsLeftOut(speaker *node) {
	first := !r.dumps && r.f[keyLog] != nil
	if r.dumps = r.dumps || first; !first && (!r.dumps || speaker.printed&trace.Logs != 0) {
		return
	}
	for n := range r.speakers() {
		if n.printed != 0 && n.printed&trace.Logs == 0 {
			r.leaveOut(n, trace.Logs, logLeftOut.With(r.called(n.id)))
		}
	}
}

// win makes a node the leader, with the log and the commit index that it had before.
func (r *reader) win(n *node, s *printedState, inherited dump, stood bool) {
	for len(inherited.entries) > 0 && termOf(inherited.entries[len(inherited.entries)-1]) == s.term {
		inherited.entries = inherited.entries[:len(inherited.entries)-1]
	}
	// A leader that is back in its own term may hold entries of it already.
	if n.log.at(inherited.end()+1).term != s.term {
		r.mergeDump(n, inherited)
		if s.commit > n.commit && s.commit <= n.log.end() && !stood {
			r.setCommit(n, s.commit, true)
		}
	}
	r.become(n, trace.Leader)
}

// setCommit also restates the index to a node that has applied beyond it, which
// is the moment to judge that.
func (r *reader) setCommit(n *node, commit uint64, given bool) {
	due := given && n.applied > n.reported && !n.restoring
	moved := commit < n.commit || commit > n.reported
	if n.commit = commit; moved {
		n.reported = commit
	}
	if moved || due {
		n.log.sure = max(n.log.sure, min(commit, n.log.end()))
		r.emit(n, trace.Event{Kind: trace.Commit, Index: n.reported, Restored: n.restoring})
	}
}

// progress reads a leader's next and match indexes: objects by node, or arrays
// for nodes that are numbered from 0.
func (r *reader) progress(n *node) {
	var changed trace.NodeSet
	for i, v := range [...]*fastjson.Value{r.f[keyNext], r.f[keyMatch]} {
		set := func(peer []byte, index *fastjson.Value) {
			id := r.run.Find(peer)
			if at, ok := text.Whole(index); ok && id != 0 && id != n.id {
				if n.peers == nil {
					n.peers = map[trace.NodeID]trace.PeerProgress{}
				}
				p := n.peers[id]
				if i == 0 {
					p.Next = at
				} else {
					p.Match = at
				}
				if p != n.peers[id] {
					n.peers[id], changed = p, changed|trace.SetOf(id)
				}
			}
		}
		v.GetObject().Visit(set)
		// Without a node 0, nothing says whose index stands at which place.
		if indexes := v.GetArray(); r.run.Find([]byte("0")) != 0 {
			for peer, index := range indexes {
				set(strconv.AppendInt(r.buf[:0], int64(peer), 10), index)
			}
		} else if len(indexes) > 0 {
			r.line.PassOver(arrayOfPeers, nil)
		}
	}
	for id := range changed.All() {
		r.emit(n, trace.Event{Kind: trace.Progress, Peer: id, Next: n.peers[id].Next, Index: n.peers[id].Match})
	}
}

var arrayOfPeers = words.Get("omitted.peers")

// sync reads what the disk holds. A field that is left out is as the node last printed it.
func (r *reader) sync(n *node) {
	e := trace.Event{Kind: trace.Sync, Term: n.term, Index: n.log.end()}
	if text.Given(r.f[keyTerm]) {
		e.Term = r.line.Uint("term", r.f[keyTerm])
	}
	if r.f[keyVote] != nil {
		e.Peer = r.vote(r.f[keyVote])
	} else if e.Term == n.term {
		e.Peer = n.vote
	}
	if text.Given(r.f[keyIndex]) {
		e.Index = r.line.Uint("index", r.f[keyIndex])
	}
	r.emit(n, e)
}
