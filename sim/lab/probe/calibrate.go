package probe

// This file makes the calibration run, which takes samples of the lab's Raft. infer.go reads them.

import (
	"fmt"
	"slices"
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe/virtual"
	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
)

// proposal is what Start said of a command.
type proposal struct{ index, term int }

// calibration is a gentle test with three nodes.
type calibration struct {
	samples   []*sample
	proposals map[string]proposal
	commands  []string // those that were committed, in order
	// stuck says how far the run got, if not to its end.
	stuck string

	timeouts, firstTimeouts, heartbeats []time.Duration

	cut      [3]bool
	applied  [3]int
	snapshot [3]string
	late     bool
	sent     func(from *node, to int) // unless nil, is told of each RPC
}

// patience is how long the calibration waits for anything.
const patience = 10 * time.Second

func calibrate() {
	c := &calibration{proposals: map[string]proposal{}, stuck: "the lab hung or crashed in the calibration run"}
	// A lab that crashes midway has still shown something.
	virtual.AtExit(func() {
		report.Calibration = c.infer()
		finish()
	})
	carrier = c.carry
	done := make(chan string)
	go func() {
		c.watchElections()
		done <- c.runCluster()
	}()
	select {
	case c.stuck = <-done:
	case <-time.After(orders.Limits.Virtual - virtual.Now() - time.Second):
	}
}

func (c *calibration) carry(from *node, to int, method string, args, reply any) bool {
	if c.sent != nil {
		c.sent(from, to)
	}
	if driven.nodes[to] == nil {
		select {} // so that a lab which retries is not taken for one that starts an election
	}
	args = clone(args)
	if time.Sleep(time.Millisecond); c.cut[from.me] || c.cut[to] || from.down {
		time.Sleep(50 * time.Millisecond)
		return false
	}
	answer := make(chan any, 1)
	n := driven.nodes[to]
	n.process.start(func() { answer <- clone(n.serve(method, args)) })
	select {
	case value := <-answer:
		time.Sleep(time.Millisecond)
		transfer(value, reply)
		return true
	case <-n.process.ended:
		return false
	}
}

func (n *node) getState() (term int, leads bool) {
	results := invoke(n.raft, "GetState")
	return integer(results[0]), results[1].Bool()
}

func (c *calibration) take(n *node, role string) *sample {
	term, _ := n.getState()
	s := &sample{contents: readContents(n.raft), me: n.me, term: term, role: role, snapshot: c.snapshot[n.me], late: c.late}
	c.samples = append(c.samples, s)
	return s
}

// await reports whether something became true in time.
func await(limit time.Duration, condition func() bool) bool {
	for start := virtual.Now(); !condition(); time.Sleep(5 * time.Millisecond) {
		if virtual.Now()-start > limit {
			return false
		}
	}
	return true
}

// watchElections starts nodes that hear from nobody, to see a new follower, a candidate, and their timeouts.
func (c *calibration) watchElections() {
	const (
		lives    = 24
		together = 10 * time.Millisecond // the requests of one election
	)
	for life := range lives {
		driven = newGroup("", len(c.cut))
		born, bursts := virtual.Now(), []time.Duration(nil)
		c.sent = func(*node, int) {
			if now := virtual.Now(); len(bursts) == 0 || now-bursts[len(bursts)-1] > together {
				bursts = append(bursts, now)
			}
		}
		n := startNode(life%len(c.cut), disk{}, func(*node, applied) {})
		first := c.take(n, "new")
		if await(patience/4, func() bool { return len(bursts) > 0 }) {
			c.firstTimeouts = append(c.firstTimeouts, bursts[0]-born)
			if term, leads := n.getState(); term > first.term && !leads {
				c.take(n, "candidate")
			}
			if await(patience/4, func() bool { return len(bursts) > 1 }) {
				c.timeouts = append(c.timeouts, bursts[1]-bursts[0])
			}
		}
		if _ = n.process.Kill(); len(bursts) == 0 {
			break
		}
	}
	c.sent = nil
}

// runCluster commits commands in several terms, with snapshots from the second on.
func (c *calibration) runCluster() (stuck string) {
	driven = newGroup("", len(c.cut))
	for me := range driven.size {
		c.start(me, disk{})
	}
	const rounds = 5
	for round := range rounds {
		leader := c.awaitLeader()
		if leader == nil {
			return "no leader was elected in the calibration run"
		}
		if round == 0 {
			c.takeAll(leader, false)
			c.watchHeartbeats(leader)
		}
		behind := (leader.me + 1) % driven.size
		if round == rounds-1 {
			c.cut[behind], c.late = true, true
		}
		if !c.commit(leader, 4+round) {
			return "a command was not committed in the calibration run"
		}
		if round > 0 {
			c.take(leader, "leader") // while its log joins the old commands to the new
			c.compact(c.commands[len(c.commands)-2-round/2])
		}
		if round == rounds-1 {
			return c.recover(behind)
		}
		c.takeAll(leader, true)
		c.depose(leader)
	}
	return ""
}

func (c *calibration) start(me int, d disk) {
	startNode(me, d, func(_ *node, a applied) { c.applied[me] = a.index })
}

// awaitLeader returns one whose term all nodes that it can reach have had for a while.
func (c *calibration) awaitLeader() (leader *node) {
	find := func() (*node, int) {
		var found *node
		var terms []int
		for _, n := range driven.nodes {
			if term, leads := n.getState(); !c.cut[n.me] {
				if terms = append(terms, term); leads {
					found = n
				}
			}
		}
		if slices.Min(terms) != slices.Max(terms) {
			return nil, 0
		}
		return found, terms[0]
	}
	if await(patience, func() bool {
		before, termBefore := find()
		time.Sleep(300 * time.Millisecond)
		after, term := find()
		leader = after
		return after != nil && after == before && term == termBefore
	}) {
		return leader
	}
	return nil
}

func (c *calibration) watchHeartbeats(leader *node) {
	var last time.Duration
	c.sent = func(from *node, to int) {
		if from == leader && to == (leader.me+1)%driven.size {
			if last > 0 {
				c.heartbeats = append(c.heartbeats, virtual.Now()-last)
			}
			last = virtual.Now()
		}
	}
	time.Sleep(time.Second)
	c.sent = nil
}

func (c *calibration) propose(n *node) (command string, accepted bool) {
	command = fmt.Sprint("command ", len(c.proposals)+1)
	results := invoke(n.raft, "Start", command)
	c.proposals[command] = proposal{integer(results[0]), integer(results[1])}
	return command, results[2].Bool()
}

// commit proposes so many commands, each once all nodes in reach have applied the one before.
func (c *calibration) commit(leader *node, count int) bool {
	for range count {
		command, accepted := c.propose(leader)
		if !accepted || !await(patience, func() bool { return c.allApplied(c.proposals[command].index) }) {
			return false
		}
		c.commands = append(c.commands, command)
	}
	time.Sleep(300 * time.Millisecond) // for the leader to hear of it
	return true
}

func (c *calibration) allApplied(index int) bool {
	for me, applied := range c.applied {
		if !c.cut[me] && applied < index {
			return false
		}
	}
	return true
}

func (c *calibration) compact(through string) {
	for _, n := range driven.nodes {
		if !c.cut[n.me] && n.raft.MethodByName("Snapshot").IsValid() {
			invoke(n.raft, "Snapshot", c.proposals[through].index, []byte(through))
			c.snapshot[n.me] = through
		}
	}
	time.Sleep(300 * time.Millisecond)
}

// takeAll takes no sample if an election has come in between.
func (c *calibration) takeAll(leader *node, settled bool) {
	term, leads := leader.getState()
	if !leads || slices.ContainsFunc(driven.nodes, func(n *node) bool { own, _ := n.getState(); return own != term }) {
		return
	}
	for _, n := range driven.nodes {
		role := "follower"
		if n == leader {
			role = "leader"
		}
		if s := c.take(n, role); settled {
			s.settled, s.committed = true, c.commands[len(c.commands)-1]
		}
	}
}

// depose cuts the leader off with an entry that it cannot commit, until there is another.
func (c *calibration) depose(leader *node) {
	c.cut[leader.me] = true
	time.Sleep(10 * time.Millisecond)
	if _, accepted := c.propose(leader); accepted {
		time.Sleep(10 * time.Millisecond)
		if _, leads := leader.getState(); leads {
			c.take(leader, "leader").committed = c.commands[len(c.commands)-1]
		}
	}
	if next := c.awaitLeader(); next != nil {
		c.take(next, "leader") // in a later term than its snapshot's, and than any of its commands
	}
	c.cut[leader.me] = false
}

// recover has a node that is behind get a snapshot, and another read one from its disk.
func (c *calibration) recover(behind int) (stuck string) {
	other := driven.nodes[(behind+1)%driven.size]
	c.snapshot[behind], c.cut[behind] = c.snapshot[other.me], false
	d := other.disk()
	_ = other.process.Kill() // it was running
	c.start(other.me, d)
	leader := c.awaitLeader()
	if leader == nil || !c.commit(leader, 2) {
		return "the cluster did not recover from a crash in the calibration run"
	}
	c.takeAll(leader, true)
	return ""
}

// timing fills in the measured timeouts. The longest of a few dozen is rarely the longest possible, so it is stretched.
func (c *calibration) timing(found *wire.Calibration) {
	if len(c.timeouts) == 0 || len(c.heartbeats) == 0 {
		return
	}
	slices.Sort(c.heartbeats)
	found.Heartbeat = max(c.heartbeats[len(c.heartbeats)/2].Round(time.Millisecond), time.Millisecond)
	found.MinTimeout = max(slices.Min(c.timeouts), found.Heartbeat+time.Millisecond).Truncate(time.Millisecond)
	longest := max(slices.Max(c.timeouts), slices.Max(c.firstTimeouts), found.MinTimeout)
	found.MaxTimeout = (longest + (longest-found.MinTimeout)/10).Truncate(time.Millisecond) + time.Millisecond
}
