package probe

// Some tests send commands as fast as they are committed. A real machine slows
// those clients down, since each persist encodes the whole log. Virtual time would
// not, and the run would take more CPU than a real one. So once a leader has taken
// a few hundred commands in a hurry, its clients have to wait for their answers.

import (
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe/virtual"
)

const (
	// commandTime is less than half of what the course's speed tests allow for an operation.
	commandTime   = 15 * time.Millisecond
	burstCommands = 150
	longestWait   = 200 * time.Millisecond
)

// replyAt has, for each goroutine that handles an RPC, when its reply may leave.
var replyAt = map[uint64]time.Duration{}

// Started is called when Start has returned.
func Started(raft any, accepted bool) {
	n := nodes[address(raft)]
	if n == nil || !accepted || n.group == driven {
		return
	}
	const burst = burstCommands * commandTime
	self, now := virtual.Self(), virtual.Now()
	n.busyUntil = min(max(n.busyUntil, now)+commandTime, now+burst+longestWait)
	if _, handling := replyAt[self]; handling {
		replyAt[self] = n.busyUntil - burst
	} else if !holdsLock() {
		time.Sleep(n.busyUntil - burst - now)
	}
}

// holdBackReply is called as a handler starts, and its result as the handler ends.
func holdBackReply() (wait func()) {
	self := virtual.Self()
	replyAt[self] = 0
	return func() {
		at := replyAt[self]
		delete(replyAt, self)
		time.Sleep(at - virtual.Now())
	}
}

var modelSteps int

// ModelStep is called in each step of the tester's search for a linearizable order. That search
// may never end, and only a timeout stops it. So it takes about as much virtual time as real time.
func ModelStep() {
	if modelSteps++; modelSteps%500 == 0 {
		time.Sleep(time.Millisecond)
	}
}
