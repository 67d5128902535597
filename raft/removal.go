package raft

import (
	"slices"
	"time"
)

// A node that never hears of its removal gets no more heartbeats, and stands for
// election again and again (§6). So the leader goes on sending to it, without
// counting it, until it knows that its removal is committed.

// removal is what a leader knows of a follower that is no longer a member.
type removal struct {
	index uint64 // of the configuration that is without it; 0 on a member
	since time.Duration
	round uint64 // the first round to carry the commit of that index; 0 until then
}

func (f *follower) removed() bool { return f.removal.index != 0 }

// trackFormerMembers is for a new leader, whose predecessor may not have told
// those that the latest configuration removed.
func (n *Node) trackFormerMembers() {
	_, index := n.log.membership(n.log.lastIndex())
	if index == 0 || n.breaks(TellRemovedNode) {
		return
	}
	previous, _ := n.log.membership(index - 1)
	for _, id := range previous.members() {
		if id != n.cfg.ID && n.lead.follower(id) == nil {
			f := n.newFollower(id)
			f.removal, n.lead.followers = removal{index: index, since: n.now}, append(n.lead.followers, f)
		}
	}
}

// reviewRemovals comes before a round. It gives up on a node that cannot be told.
func (n *Node) reviewRemovals() {
	for _, f := range slices.Backward(n.lead.followers) {
		switch r := &f.removal; {
		case !f.removed():
		case n.stalled(f, r.since):
			n.decide(removedUnreachable, uint64(f.id), r.index, f.matchIndex)
			n.forget(f)
		case r.round == 0 && n.commitIndex >= r.index:
			r.round = n.lead.round + 1
		}
	}
}

// confirmRemoval takes a removed node's acknowledgement.
func (n *Node) confirmRemoval(f *follower, m *Message) {
	r := f.removal
	answersNotice := r.round != 0 && m.Round >= r.round
	if answersNotice && m.MatchIndex >= r.index {
		n.decide(removedTold, uint64(f.id), r.index)
		n.forget(f)
	}
}

// fromRemovedNode reports whether a reply comes from a node that the leader no
// longer counts. Such a node may have raised its term, and that must not depose it.
func (n *Node) fromRemovedNode(m *Message) bool {
	return n.role == Leader && m.Type.isReply() && !n.Membership().isMember(m.From) && !n.breaks(TellRemovedNode)
}

func (n *Node) forget(f *follower) {
	n.cfg.Observer.Progress(f.id, 0, 0)
	n.lead.followers = slices.DeleteFunc(n.lead.followers, func(other *follower) bool { return other == f })
}
