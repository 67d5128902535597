package probe

// This file is how a seed varies the run, besides the runtime's choice of who runs next.

import (
	"time"

	"github.com/raft-playground/raft-playground/sim/lab/probe/virtual"
	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
)

// style is drawn once for a run. Some races show only with fast RPCs, and others only with slow ones.
var style = drawStyle()

type runStyle struct {
	latency time.Duration // the most, of a request or a reply
	// Of 1000 points at which another goroutine could run, at so many one does, and
	// at so many the goroutine pauses, as if its thread had lost the CPU.
	switches, pauses uint32
	// slowPeer, if the group has one of that number, lags behind the others, as on a busy machine.
	slowPeer int
}

func drawStyle() runStyle {
	return runStyle{
		latency:  oneOf(0, 50*time.Microsecond, 300*time.Microsecond, time.Millisecond),
		switches: oneOf[uint32](0, 20, 100, 400),
		pauses:   oneOf[uint32](0, 0, 5, 30),
		slowPeer: int(virtual.Choose(6)),
	}
}

func oneOf[T any](values ...T) T { return values[virtual.Choose(uint32(len(values)))] }

func upTo(most time.Duration) time.Duration {
	return time.Duration(virtual.Choose(uint32(most/time.Microsecond)+1)) * time.Microsecond
}

// longestPause is short beside any timeout of a lab. The simulator's messages take
// longer than the tester's, so a pause must be longer there to let one overtake.
func longestPause() time.Duration {
	if orders.Job == wire.Replica {
		return 20 * time.Millisecond
	}
	return 2 * time.Millisecond
}

// stepTime is what the code between two such points takes. So two readings of the clock differ.
const stepTime = 50 * time.Nanosecond

// Yield is a point at which another goroutine could run: a lock, an unlock, an
// operation on a channel or a go statement. While a Raft's own lock is held or it
// is being made, nobody else gets a turn, so that its state is never seen half changed.
func Yield() {
	virtual.Spend(stepTime)
	Work()
	if justReceived {
		justReceived = false // so that a message and its effect stand together in the trace
		return
	}
	if n := MyProcess().node; orders.Job == wire.Calibrate || insideRaft() != nil || n != nil && n.down {
		return
	}
	if draw := virtual.Choose(1000); draw < style.pauses && mayPause() {
		pause := upTo(longestPause())
		pausedUntil = max(pausedUntil, virtual.Now()+pause)
		time.Sleep(pause)
	} else if draw < style.pauses+style.switches {
		time.Sleep(time.Nanosecond)
	}
}

// mayPause keeps a pause in the simulator from holding a lock, which other nodes may share.
func mayPause() bool { return orders.Job != wire.Replica || !holdsLock() }

// pausedUntil is when the last pause ends.
var pausedUntil time.Duration

// Killed is called as a Raft's Kill returns, and lets the pauses end. Else a goroutine that
// has just seen killed() to be false could apply an entry after the restart. The tester
// would blame that on the new Raft, and no lab can prevent it.
func Killed() { time.Sleep(max(pausedUntil-virtual.Now(), 0) + 20*time.Microsecond) }

// justReceived says that a request or a reply has reached the goroutine that is running.
var justReceived bool

// Lag is called as a process reads from a socket.
func Lag() { MyProcess().node.lag() }

func (n *node) lag() {
	if n != nil && n.me == style.slowPeer {
		time.Sleep(upTo(time.Millisecond))
	}
}

// busyUntil is when the network has carried all that it was given.
var busyUntil time.Duration

// travel is the way of a request or a reply. The network carries a limited number
// in a second, or a Raft that retries at once would do so forever at one moment.
func travel() {
	const (
		eachTakes = 100 * time.Microsecond
		burst     = 20 * eachTakes
	)
	now := virtual.Now()
	busyUntil = min(max(busyUntil, now)+eachTakes, now+2*burst)
	time.Sleep(upTo(style.latency) + max(busyUntil-now-burst, 0))
}
