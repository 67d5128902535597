package lab

import (
	"math/rand"
	"testing"
	"time"
)

// The others replace a leader that is cut off.
func TestElection(t *testing.T) {
	c := makeCluster(t, 3)
	defer c.cleanup()
	c.split(c.leader())
	c.leader()
	c.split()
	c.one("a", 3)
}

// A leader that was cut off comes back with a long log that nobody else has.
func TestRejoin(t *testing.T) {
	c := makeCluster(t, 3)
	defer c.cleanup()
	c.one("a", 3)
	old := c.leader()
	c.split(old)
	c.propose(old, 5)
	c.one("b", 2)
	c.split(c.leader())
	c.one("c", 2)
	c.split()
	c.one("d", 3)
}

// A new leader needs a follower that is far behind.
func TestBackup(t *testing.T) {
	c := makeCluster(t, 3)
	defer c.cleanup()
	c.one("a", 3)
	behind := (c.leader() + 1) % 3
	c.crash(behind)
	c.fill(250, 2)
	c.crash(c.leader())
	c.restart(behind)
	c.one("b", 2)
}

// All nodes crash at once, and the next leader inherits entries of an earlier term.
func TestPersist(t *testing.T) {
	c := makeCluster(t, 3)
	defer c.cleanup()
	c.one("a", 3)
	c.propose(c.leader(), 2)
	c.restartAll()
	c.leader()
	time.Sleep(3 * heartbeat)
	c.one("b", 3)
	c.restart(c.leader())
	c.one("c", 3)
}

// Nodes compact entries of an earlier term than their own. Then a follower needs
// its leader's snapshot, and at last each node starts from its own.
func TestSnapshot(t *testing.T) {
	c := makeCluster(t, 3)
	defer c.cleanup()
	c.fill(12, 3)
	c.interval = 10
	c.restartAll()
	c.one("a", 3)
	behind := (c.leader() + 1) % 3
	c.crash(behind)
	c.fill(25, 2)
	c.restart(behind)
	c.one("b", 3)
	c.restartAll()
	c.one("c", 3)
}

// Messages are late or lost, while nodes crash, are cut off and take snapshots.
func TestUnreliable(t *testing.T) {
	c := makeCluster(t, 5)
	defer c.cleanup()
	c.interval = 10
	c.restartAll()
	c.net.Reliable(false)
	for round := range 4 {
		c.one(100+round, 3)
		c.propose(c.leader(), 7)
		time.Sleep(time.Duration(rand.Intn(40)) * time.Millisecond)
		c.split(rand.Perm(5)[:rand.Intn(3)]...)
		c.restart(rand.Intn(5))
	}
	c.split()
	c.one("end", 5)
}
