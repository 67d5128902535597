package main

import (
	cryptorand "crypto/rand"
	"math/rand/v2"
	"reflect"

	"github.com/valyala/fastjson"
	"go.etcd.io/raft/v3"
)

// clock turns the simulator's time into ticks, of a millisecond each.
type clock struct {
	now, wake                    int
	shortest, longest, heartbeat int
	random                       *rand.Rand
	// The library's own counters, which it does not export, say when a timer fires.
	electionElapsed, electionTimeout, heartbeatElapsed reflect.Value
}

func (c *clock) start(boot *fastjson.Value) {
	c.now, c.heartbeat = boot.GetInt("t"), boot.GetInt("heartbeat")
	c.shortest, c.longest = boot.GetInt("timeout", "0"), boot.GetInt("timeout", "1")
	c.random = rand.New(rand.NewPCG(boot.GetUint64("seed"), 0))
	cryptorand.Reader = c
}

func (c *clock) watch(n *raft.RawNode) {
	field := reflect.ValueOf(n).Elem().FieldByName("raft").Elem().FieldByName
	c.electionElapsed, c.electionTimeout, c.heartbeatElapsed = field("electionElapsed"), field("randomizedElectionTimeout"), field("heartbeatElapsed")
}

// Read stands in for crypto/rand. The library reads from it only a big-endian
// number below the shortest timeout, which it adds to that.
func (c *clock) Read(p []byte) (int, error) {
	extra := c.random.IntN(min(c.longest-c.shortest+1, c.shortest))
	for i := range p {
		p[len(p)-1-i] = byte(extra >> (8 * i))
	}
	return len(p), nil
}

// advance begins a step at time t, and returns how many ticks are due. As with a
// time.Ticker, those that a paused node has missed are lost.
func (c *clock) advance(t int) (ticks int) {
	cryptorand.Reader = c
	ticks, c.now = min(t, c.wake)-c.now, t
	return ticks
}

// wakeLeader returns the time of the next heartbeat or check of the quorum.
func (c *clock) wakeLeader() int {
	return c.wakeIn(min(c.heartbeat-int(c.heartbeatElapsed.Int()), c.shortest-int(c.electionElapsed.Int())))
}

// wakeVoter returns the time of the next election.
func (c *clock) wakeVoter() int {
	return c.wakeIn(int(c.electionTimeout.Int() - c.electionElapsed.Int()))
}

// wakeIdle is for a node that cannot stand, whose ticks only make its leader's lease run out.
func (c *clock) wakeIdle() int { return c.wakeIn(c.longest) }

func (c *clock) wakeIn(ticks int) int {
	c.wake = c.now + max(ticks, 1)
	return c.wake
}
