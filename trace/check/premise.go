package check

// This file decides when progress may be demanded. Raft promises less than
// "a majority is up", and a demand beyond its promise would be a false alarm.

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Why progress is not owed.
var (
	excuseLoss        = words.Get("check.progress.loss")
	excuseManual      = words.Get("check.progress.manual")
	excuseSlow        = words.Get("check.progress.slow")
	excuseHeld        = words.Get("check.progress.held")
	excuseNoQuorum    = words.Get("check.progress.no-quorum")
	excuseNoCandidate = words.Get("check.progress.no-candidate")
	excusePartlyCut   = words.Get("check.progress.partly-linked")
	excuseRemoved     = words.Get("check.progress.removed-runs")
	excuseNewVoter    = words.Get("check.progress.new-voter")
)

// unendedFault names a fault under which nothing needs to happen in time, or gives nil.
func (c *Checker) unendedFault() *words.Wording {
	switch f := &c.state.Faults; {
	case f.Manual:
		return excuseManual
	case f.Loss > 0:
		return excuseLoss
	case c.isSlow():
		return excuseSlow
	case len(c.progress.held) > 0:
		return excuseHeld
	}
	return nil
}

// linkedQuorum returns a group of which progress may be demanded: running, all
// linked, able to elect a leader, and not open to disruption. Or it says why there is none.
func (c *Checker) linkedQuorum() (trace.NodeSet, *words.Wording) {
	if excuse := c.unendedFault(); excuse != nil {
		return 0, excuse
	}
	excuse := excuseNoQuorum
	for seed := range c.running().All() {
		group := c.linkedTo(seed)
		for id := range group.All() {
			if group.Has(id) {
				group &= c.linkedTo(id)
			}
		}
		configs := c.mayPrevail(group)
		switch {
		case slices.ContainsFunc(configs, func(config trace.Config) bool { return !config.Quorum(group) }):
		case c.electable(group) == 0:
			excuse = excuseNoCandidate
		default:
			if excuse = c.disruption(group, configs); excuse == nil {
				return group, nil
			}
		}
	}
	return 0, excuse
}

// running returns the nodes that take steps and finish syncs.
func (c *Checker) running() trace.NodeSet {
	up := c.state.Where(func(n *trace.Node) bool { return !n.Down })
	return up &^ c.state.Faults.Paused &^ c.state.Faults.Stuck
}

func (c *Checker) brokenRoutes() []trace.Route {
	return slices.Concat(c.state.Faults.Cut, c.state.Faults.Stalled)
}

// linkedTo returns the running nodes that exchange messages with id both ways.
func (c *Checker) linkedTo(id trace.NodeID) trace.NodeSet {
	set := c.running()
	if !set.Has(id) {
		return 0
	}
	for _, r := range c.brokenRoutes() {
		if r.From == id || r.To == id {
			set &^= trace.SetOf(r.From, r.To) &^ trace.SetOf(id)
		}
	}
	return set
}

// mayPrevail returns the committed configuration, and each later one in a group's logs.
func (c *Checker) mayPrevail(group trace.NodeSet) []trace.Config {
	committed := c.ledger.logAt(c.ledger.end)
	configs := []trace.Config{c.state.Config(committed)}
	for id := range group.All() {
		log := c.state.Node(id).Log
		for e := log.ConfigEntry(); e != nil && e != committed.At(e.Index); e = log.Through(e.Index - 1).ConfigEntry() {
			configs = append(configs, *e.Payload.Config)
		}
	}
	return configs
}

// mayStand reports whether a node may be a candidate. One that is being removed
// may, until it knows the removal to be committed (thesis §4.2.2).
func (c *Checker) mayStand(n *trace.Node) bool {
	if c.state.ConfigOf(n).AllVoters().Has(n.ID) {
		return true
	}
	e := n.Log.ConfigEntry()
	return c.knowsTimers() && e != nil && e.Index > n.Commit && c.state.Config(n.Log.Through(e.Index-1)).AllVoters().Has(n.ID)
}

// electable returns the nodes of a group that may stand, and that the logs of the
// others do not rule out.
func (c *Checker) electable(group trace.NodeSet) trace.NodeSet {
	return group & c.state.Where(func(n *trace.Node) bool {
		backers := group & c.state.Where(func(voter *trace.Node) bool { return n.Log.UpToDate(voter.Log) })
		return c.mayStand(n) && c.state.ConfigOf(n).Quorum(backers)
	})
}

// disturbsMembers reports whether a node that is being removed may stand again and
// again. If no member can win and this node can, its standing is what is owed.
func (c *Checker) disturbsMembers(n *trace.Node, group, members trace.NodeSet) bool {
	if !c.knowsTimers() {
		return true
	}
	electable := c.electable(group)
	return c.mayStand(n) && (electable&members != 0 || !electable.Has(n.ID))
}

// disruption tells how some node may keep the group from working, or gives nil.
// With pre-vote and check-quorum together, none can.
func (c *Checker) disruption(group trace.NodeSet, configs []trace.Config) *words.Wording {
	h := &c.header
	if h.AnyQuorum || h.PreVote && h.CheckQuorum {
		return nil
	}
	members, voters := group, trace.NodeSet(0)
	for _, config := range configs {
		members, voters = members&config.Members(), voters|group&config.AllVoters()
	}
	for i := range c.state.Nodes {
		n := &c.state.Nodes[i]
		switch {
		case n.Down || c.state.Faults.Paused.Has(n.ID):
		case !group.Has(n.ID):
			if !c.cutOff(n.ID, group) {
				return excusePartlyCut
			}
		case !h.PreVote && !h.CheckQuorum && !members.Has(n.ID) && n.Term > 0 && c.disturbsMembers(n, group, members):
			return excuseRemoved
		case !h.PreVote:
			// A candidate tells its term only to the voters that it knows of. To a newer
			// voter it is always a term ahead, with its vote spent on itself.
			if known := c.state.ConfigOf(n).AllVoters(); known.Has(n.ID) && voters&^known != 0 {
				return excuseNewVoter
			}
		}
	}
	return nil
}

// cutOff reports whether no message passes between a node and a group, either way.
func (c *Checker) cutOff(id trace.NodeID, group trace.NodeSet) bool {
	var unheard, unreached trace.NodeSet
	for _, r := range c.brokenRoutes() {
		if r.From == id {
			unreached |= trace.SetOf(r.To)
		} else if r.To == id {
			unheard |= trace.SetOf(r.From)
		}
	}
	return group&^(unheard&unreached) == 0
}
