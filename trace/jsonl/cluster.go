package jsonl

// This file is about who takes part in a run, and where one run ends and the next starts.

import (
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	clusterAgain  = words.Get("doubt.cluster-again")
	subtestAfresh = words.Get("doubt.subtest")
	othersUnseen  = words.Get("doubt.alone")
	voterUnseen   = words.Get("doubt.silent")
	onlyNode      = words.Get("doubt.one-node")
	fieldUnseen   = words.Get("doubt.field")
	strangeNode   = words.Get("doubt.stranger")
)

// cluster is what the run has said of its members.
type cluster struct {
	// config is the membership that the sink was told last, and voters are all who have ever been one.
	config trace.Config
	voters trace.NodeSet
	// changes says that the run prints its changes of membership.
	changes bool
	// midLife says that the nodes may have a past, although a cluster line came first.
	midLife bool
	named   string
	// announcedAt is the cluster line.
	announcedAt place
}

// place is a line of the input.
type place struct{ file, line int32 }

// meetCluster starts a new run if a cluster line calls for one. It reports whether
// the line has news: a restarted node may print it again.
func (r *reader) meetCluster() (news bool) {
	if r.run.Events <= r.run.Nodes()+len(r.early) && r.clients.lines.Len() == 0 {
		return true
	}
	if r.run.Nodes() == 0 && r.text(r.f[keyGroup]) != r.group {
		return true // a common line is read late, perhaps after the group's first calls
	}
	var s sequel
	if !r.exact && r.text(r.f[keyName]) == r.named && r.listsVoters() {
		s = r.sequel()
	}
	if s.continued != nil && s.restarted {
		return false
	}
	var name string
	if s.continued != nil {
		name = r.called(s.continued.id)
	}
	r.end()
	r.start(r.line)
	if r.midLife = name != ""; r.midLife {
		r.open(true)
		r.doubt(trace.Incomplete, trace.Everyone, clusterAgain, name)
	}
	return true
}

// listsVoters reports whether the line has the very voters that the run has.
func (r *reader) listsVoters() bool {
	voters := r.f[keyVoters].GetArray()
	for _, v := range voters {
		if id := r.run.Find(r.nameOf(&fields{keyNode: v})); id == 0 || !r.config.Voters.Has(id) {
			return false
		}
	}
	return len(voters) == r.config.Voters.Len()
}

// sequel is how the nodes of a run go on after a line that may start another.
type sequel struct {
	continued      *node // one that goes on from where it was
	restarted      bool  // one says that it restarted
	fallen, active trace.NodeSet
	// young are those that stay in their first term, with a whole state and no commit.
	young trace.NodeSet
}

func (s sequel) mayStartAfresh() bool {
	return s.continued == nil && !s.restarted && s.active != 0 && s.fallen|s.young == s.active
}

func (s sequel) startsAfresh() bool {
	return s.continued == nil && !s.restarted && s.fallen.Len() >= min(max(s.active.Len(), 1), 2)
}

// sequel looks at the next term that each node prints.
func (r *reader) sequel() (s sequel) {
	for n := range r.speakers() {
		if n.term > 0 {
			s.active |= trace.SetOf(n.id)
		}
	}
	open := s.active
	for k, f := range r.ahead() {
		n := r.nodeOf(f)
		if open == 0 {
			break
		} else if n == nil || !open.Has(n.id) {
			continue
		}
		life := r.text(f[keyInstance])
		term, hasTerm := text.Whole(f[keyTerm])
		commit, _ := text.Whole(f[keyCommit])
		switch {
		case k.name == "restart":
			s.restarted = true
		case k.name != "state" || !hasTerm:
		case term < n.term:
			open, s.fallen = open&^trace.SetOf(n.id), s.fallen|trace.SetOf(n.id)
		case life != "" && (life == n.instance || n.killed[life]): // it may be left over from the run before
		default:
			if open &^= trace.SetOf(n.id); term > 1 || commit > 0 {
				s.continued, s.restarted = n, s.restarted || life != ""
			} else if f[keyRole] != nil && f[keyCommit] != nil && f[keyLog] != nil {
				s.young |= trace.SetOf(n.id)
			}
		}
	}
	return s
}

func (r *reader) startCluster() {
	r.named, r.announcedAt = r.text(r.f[keyName]), place{r.line.File, r.line.Number}
	r.announce(0, r.readMembers())
}

func (r *reader) readMembers() *trace.Config {
	if len(r.line.List("voters", r.f[keyVoters])) == 0 && !r.exact {
		r.line.Refuse(words.Say("jsonl.no-voters"))
	}
	return r.members(&r.f)
}

func (r *reader) announce(by trace.NodeID, config *trace.Config) {
	r.config, r.voters = *config, r.voters|config.AllVoters()
	r.run.Emit(trace.Event{Kind: trace.Cluster, Node: by, Config: config})
}

func (r *reader) membership() {
	r.changes = true
	r.announce(0, r.readMembers())
}

// membershipOfNode takes one node's view. Nodes may disagree, and a quorum is
// counted by the view of the leader.
func (r *reader) membershipOfNode(n *node) {
	old := n.view
	r.changes, n.view = true, r.readMembers()
	switch r.voters |= n.view.AllVoters(); {
	case (n.role == trace.Leader || r.config.Voters == 0) && *n.view != r.config:
		r.adoptView(n)
	case old == nil && r.live || old != nil && *old != *n.view:
		r.emit(n, trace.Event{Kind: trace.Cluster, Config: n.view})
	}
}

func (r *reader) adoptView(n *node) {
	if n.view != nil && *n.view != r.config {
		r.announce(n.id, n.view)
	}
}

// doubtStranger is for a node that takes another part than the cluster line gave it.
func (r *reader) doubtStranger(n *node, role trace.Role) {
	if r.voters == 0 || r.changes {
		return
	}
	votes := r.config.AllVoters().Has(n.id)
	passive := role == trace.Follower && (n.learner || r.config.Learners.Has(n.id) || n.term == 0)
	if votes && n.learner || !votes && !passive {
		r.doubt(trace.Misleading, trace.Voters, strangeNode, r.called(n.id))
	}
}

// stateFields are those that every node prints if one does.
var stateFields = []struct {
	name  string
	key   key
	about trace.Aspects
}{{"term", keyTerm, trace.Terms}, {"role", keyRole, trace.Roles}, {"vote", keyVote, trace.Votes}, {"log", keyLog, trace.Logs}, {"commit", keyCommit, trace.Commits}}

// doubtTheUnseen raises doubts about the nodes and fields that the run never showed.
func (r *reader) doubtTheUnseen() {
	var (
		seen trace.NodeSet
		last *node
	)
	expected := r.printed
	if !r.dumps {
		expected &^= trace.Logs // a node without entries prints no "append"
	}
	for n := range r.speakers() {
		if n.printed == 0 {
			continue
		}
		seen, last = seen|trace.SetOf(n.id), n
		for _, field := range stateFields {
			if expected&^n.printed&field.about != 0 {
				r.doubtAt(n.place, field.about, fieldUnseen.With(r.called(n.id), field.name))
				expected &^= field.about
			}
		}
	}
	if last == nil {
		return
	}
	voters, where := r.voters, r.announcedAt
	if voters == 0 {
		voters = trace.FirstNodes(r.run.Nodes())
	}
	if where.line == 0 {
		where = last.place
	}
	for id := range (voters &^ seen).All() {
		why := voterUnseen.With(r.called(id))
		if seen.Len() == 1 && len(r.files) == 1 {
			why = othersUnseen.With(r.called(id), r.called(last.id))
		}
		r.doubtAt(where, trace.Everyone, why)
		return
	}
	if r.voters == 0 && seen.Len() == 1 {
		r.doubtAt(where, trace.Everyone, onlyNode.With(r.called(last.id)))
	}
}
