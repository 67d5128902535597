package raft

import (
	"errors"
	"slices"
	"time"
)

// Membership is a configuration of the cluster (§6).
type Membership struct {
	Voters []ID
	// Outgoing is the old voters while the configuration is joint: C-old,new.
	Outgoing []ID
	// Learners get the log, and are not counted (thesis §4.2.1).
	Learners []ID
}

// Why a leader refuses to change the membership for now.
var (
	ErrChangeInProgress = errors.New("raft: the previous membership change is not complete")
	ErrNoCommitInTerm   = errors.New("raft: the leader has not yet committed an entry of its own term")
)

// How a change that the leader has accepted can end without being committed.
var (
	// ErrLearnerTooSlow: a learner did not catch up, and nothing was changed.
	ErrLearnerTooSlow = errors.New("raft: a learner did not catch up, so it was not made a voter")
	// ErrChangeReplaced: Reconfigure was called again while learners were catching up.
	ErrChangeReplaced = errors.New("raft: a later membership change replaced this one")
	// ErrLeadershipLost: the next leader may still complete the change.
	ErrLeadershipLost = errors.New("raft: the node stepped down before the membership change was committed")
)

// ChangeResult ends a change that Reconfigure has accepted. Err is nil if the
// target is committed.
type ChangeResult struct {
	Target Membership
	Err    error
}

// IsVoter reports whether a node counts, on either side.
func (m *Membership) IsVoter(id ID) bool {
	return slices.Contains(m.Voters, id) || slices.Contains(m.Outgoing, id)
}

func (m *Membership) isMember(id ID) bool { return m.IsVoter(id) || slices.Contains(m.Learners, id) }

func (m *Membership) joint() bool { return len(m.Outgoing) > 0 }

func (m *Membership) allVoters() []ID { return union(m.Voters, m.Outgoing) }

func (m *Membership) members() []ID { return union(m.Voters, m.Outgoing, m.Learners) }

func union(sets ...[]ID) []ID {
	all := slices.Concat(sets...)
	slices.Sort(all)
	return slices.Compact(all)
}

// normalized returns a sorted copy of a membership that a caller asks for.
func (m Membership) normalized() (Membership, error) {
	clean := Membership{Voters: union(m.Voters), Learners: union(m.Learners)}
	all := clean.members()
	overlap := len(all) != len(clean.Voters)+len(clean.Learners)
	if len(clean.Voters) == 0 || m.joint() || all[0] == None || overlap {
		return m, errors.New("raft: a membership needs a voter, no outgoing voters, no ID of 0, and no node that is both voter and learner")
	}
	return clean, nil
}

// Membership returns the configuration that the node goes by: the latest in its
// log, whether or not that is committed (§6). It must not be changed.
func (n *Node) Membership() *Membership {
	m, _ := n.log.membership(n.log.lastIndex())
	return m
}

// mayStand reports whether the node may be a candidate. One that is being
// removed may, until it knows the removal to be committed: its log may be the
// only one that can win (thesis §4.2.2).
func (n *Node) mayStand() bool {
	latest, index := n.log.membership(n.log.lastIndex())
	if latest.IsVoter(n.cfg.ID) || index <= n.commitIndex {
		return latest.IsVoter(n.cfg.ID)
	}
	previous, _ := n.log.membership(index - 1)
	return previous.IsVoter(n.cfg.ID)
}

// Reconfigure starts a change to the target's voters and learners. If it makes
// voters of learners, it waits until they have caught up. If it returns nil,
// the outcome follows in Output.Changes.
func (n *Node) Reconfigure(now time.Duration, target Membership) error {
	n.now = now
	target, err := target.normalized()
	if err == nil {
		err = n.acceptsProposals()
	}
	if err != nil {
		return err
	}
	current, index := n.log.membership(n.log.lastIndex())
	awaitsCommit := index > n.commitIndex && !n.breaks(OneReconfigAtATime)
	if current.joint() || awaitsCommit {
		n.decide(changeInProgress, index, n.commitIndex)
		return ErrChangeInProgress
	}
	// A change by an earlier leader may lie uncommitted in some other log. A
	// commit in this term makes sure that it can never take effect.
	if !n.committedInTerm() && !n.breaks(CommitBeforeReconfig) {
		n.decide(changeTooEarly, n.currentTerm, n.commitIndex)
		return ErrNoCommitInTerm
	}
	n.finishChange(ErrChangeReplaced)
	n.lead.change = &target
	if f := n.laggingLearner(&target, n.commitIndex); f != nil {
		n.decide(promotionWaits, uint64(f.id), f.matchIndex, n.commitIndex)
		n.lead.promotion = &promotion{target: target}
		n.startRound(n.lead.promotion)
	} else {
		n.beginChange(target)
	}
	return nil
}

// beginChange goes straight to a target that differs by at most one voter: any
// two majorities then overlap (thesis §4.1). Otherwise they need not (Figure
// 10), and the way leads through a joint configuration.
func (n *Node) beginChange(target Membership) {
	old := n.Membership().Voters
	differing := 2*len(union(old, target.Voters)) - len(old) - len(target.Voters)
	reason := changeDirect
	if differing > 1 && !n.breaks(TwoPhaseReconfig) {
		target.Outgoing, reason = old, changeJoint
	}
	n.decideWith(target.Voters, reason, uint64(differing))
	n.appendMembership(target)
}

func (n *Node) appendMembership(m Membership) {
	n.appendOwn(&Entry{Membership: &m})
	n.trackMembers()
}

// completeChange takes the step that follows a committed configuration (Figure 11).
func (n *Node) completeChange() {
	switch m, index := n.log.membership(n.log.lastIndex()); {
	case index > n.commitIndex:
	case m.joint():
		n.decideWith(m.Voters, jointCommitted, index)
		n.appendMembership(Membership{Voters: m.Voters, Learners: m.Learners})
	case !m.IsVoter(n.cfg.ID):
		n.finishChange(nil)
		n.decide(leaderRemoved, index)
		n.becomeFollower()
	case n.lead.promotion == nil:
		n.finishChange(nil)
	}
}

// finishChange reports the outcome of the change that the leader was asked for, if there is one.
func (n *Node) finishChange(err error) {
	if l := n.lead; l.change != nil {
		n.out.Changes = append(n.out.Changes, ChangeResult{*l.change, err})
		l.change, l.promotion = nil, nil
	}
}
