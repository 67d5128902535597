package raft

import "time"

// A learner that became a voter while far behind could stall commits, so it
// first catches up, in rounds (thesis §4.2.1). Each round sends it the entries
// that the leader had when the round began. Under load it never has them all.
// But if a round takes less than an election timeout, so will what is left.

const maxRounds = 10

// promotion is a change of membership that waits for learners to catch up.
type promotion struct {
	target Membership
	round  uint64
	began  time.Duration // the round
	goal   uint64        // the leader's last index then
}

func (n *Node) startRound(p *promotion) {
	p.round, p.began, p.goal = p.round+1, n.now, n.log.lastIndex()
}

// laggingLearner returns a learner that the target would count, and that lacks the entry at index.
func (n *Node) laggingLearner(target *Membership, index uint64) *follower {
	for _, id := range n.Membership().Learners {
		if f := n.lead.follower(id); f != nil && target.IsVoter(id) && f.matchIndex < index {
			return f
		}
	}
	return nil
}

// reviewPromotion begins the change, or the next round, or gives up.
func (n *Node) reviewPromotion() {
	p := n.lead.promotion
	if p == nil || n.lead.transfer.target != None {
		return
	}
	behind, inRound := n.laggingLearner(&p.target, n.commitIndex), n.laggingLearner(&p.target, p.goal)
	took := n.now - p.began
	switch {
	case behind == nil:
		n.promote()
	case n.breaks(CatchUpInRounds):
	case inRound != nil:
		if n.stalled(inRound, p.began) {
			n.abandonPromotion(inRound)
		}
	case took < n.cfg.ElectionTimeout:
		n.decide(promotionReady, uint64(behind.id), p.round, uint64(took))
		n.promote()
	case p.round == maxRounds:
		n.abandonPromotion(behind)
	default:
		n.startRound(p)
	}
}

func (n *Node) promote() {
	target := n.lead.promotion.target
	n.lead.promotion = nil
	n.beginChange(target)
}

func (n *Node) abandonPromotion(f *follower) {
	n.decide(promotionAbandoned, uint64(f.id), n.lead.promotion.round, f.matchIndex, n.commitIndex)
	n.finishChange(ErrLearnerTooSlow)
}
