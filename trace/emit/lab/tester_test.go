package lab

import (
	"flag"
	"math/rand/v2"
	"os"
	"reflect"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/raft-playground/raft-playground/trace/emit"
)

var bug = flag.String("bug", "", "give every node a bug: "+LongerLogWins+", "+OneStepBack+" or "+SnapshotTerm)

// cluster is the tester: a network, disks, and a record of what was applied.
type cluster struct {
	t     *testing.T
	mu    sync.Mutex
	nodes []*Raft // nil while down
	disks []Disk
	group []int // nodes reach those with the same number
	// applied has, for each command, the nodes that have applied it.
	applied map[any]map[int]bool
	byIndex map[int]any
}

// test runs a cluster on a simulated clock, so that its seconds take no time.
func test(t *testing.T, n int, body func(*cluster)) {
	synctest.Test(t, func(t *testing.T) {
		Trace = emit.Start(os.Stdout, n)
		c := &cluster{t: t, nodes: make([]*Raft, n), disks: make([]Disk, n), group: make([]int, n), applied: map[any]map[int]bool{}, byIndex: map[int]any{}}
		defer c.cleanup()
		for id := range n {
			c.disks[id] = Disk{VotedFor: -1, Log: []LogEntry{{}}}
			c.restart(id)
		}
		body(c)
	})
}

func (c *cluster) cleanup() {
	Trace.End()
	for id := range c.nodes {
		c.crash(id)
	}
	time.Sleep(time.Second)
}

func (c *cluster) locked(f func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	f()
}

func (c *cluster) crash(id int) {
	if rf := c.nodes[id]; rf != nil {
		c.locked(func() { c.nodes[id] = nil })
		Trace.Crash(id)
		rf.Kill()
	}
}

func (c *cluster) restart(id int) {
	c.crash(id)
	var rf *Raft
	hop := func(to int) (peer *Raft) {
		time.Sleep(rand.N(10 * time.Millisecond))
		c.locked(func() {
			if c.nodes[id] == rf && c.group[id] == c.group[to] {
				peer = c.nodes[to]
			}
		})
		return peer
	}
	host := Host{
		Peers: len(c.nodes), Bug: *bug,
		Call: func(to int, method string, args, reply any) bool {
			peer := hop(to)
			if peer != nil {
				reflect.ValueOf(peer).MethodByName(method).Call([]reflect.Value{reflect.ValueOf(args), reflect.ValueOf(reply)})
			}
			return peer != nil && hop(to) == peer
		},
		Save:  func(d Disk) { c.locked(func() { c.disks[id] = d }) },
		Apply: func(index int, command any) { c.locked(func() { c.apply(id, index, command) }) },
	}
	c.locked(func() {
		rf = Make(id, host, c.disks[id])
		c.nodes[id] = rf
	})
}

func (c *cluster) apply(id, index int, command any) {
	if other, ok := c.byIndex[index]; ok && other != command {
		c.t.Errorf("node %d applied %v at index %d, where another applied %v", id, command, index, other)
	}
	if c.applied[command] == nil {
		c.applied[command] = map[int]bool{}
	}
	c.byIndex[index], c.applied[command][id] = command, true
}

// split cuts some nodes off from the others. With none, it heals the network.
func (c *cluster) split(some ...int) {
	var others []int
	c.locked(func() {
		for id := range c.group {
			if c.group[id] = 1; !slices.Contains(some, id) {
				c.group[id], others = 0, append(others, id)
			}
		}
	})
	Trace.Partition(slices.DeleteFunc([][]int{some, others}, func(group []int) bool { return len(group) == 0 })...)
}

// agree has a command applied by so many nodes within ten seconds, on the side
// of the network that was not cut off. It returns the leader that took it.
func (c *cluster) agree(command any, nodes int) (leader int) {
	c.t.Helper()
	for range 10 {
		for id, rf := range c.nodes {
			if rf != nil && c.group[id] == 0 && rf.Start(command) {
				leader = id
			}
		}
		time.Sleep(time.Second)
		var count int
		if c.locked(func() { count = len(c.applied[command]) }); count >= nodes {
			return leader
		}
	}
	c.t.Fatalf("no agreement on %v", command)
	return 0
}
