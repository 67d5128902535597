package lab

import (
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/raft-playground/raft-playground/trace/emit"
	"github.com/raft-playground/raft-playground/trace/emit/lab/labrpc"
)

func init() { flag.StringVar(&Bug, "bug", Bug, "give every node one of the bugs in bugs.go") }

// patience is far more than a correct Raft needs, even on a loaded machine.
const patience = 6 * time.Second

// cluster is the tester: a network, disks, and a record of what was applied.
type cluster struct {
	t        *testing.T
	net      *labrpc.Network
	names    []string
	nodes    []*node // nil while down
	disks    []*Persister
	cutOff   []int       // these nodes reach only each other
	leaders  map[int]int // by term
	interval int         // nodes started from now on take a snapshot after so many entries; 0 for never

	mu        sync.Mutex // guards committed, and each node's applied
	committed []any
}

// node is one life of a server.
type node struct {
	*Raft
	endnames []string
	applied  int
}

func makeCluster(t *testing.T, n int) *cluster {
	// "raft-replay lab" traces the nodes by itself.
	if os.Getenv("RAFT_REPLAY_LAB") == "" {
		Trace = emit.Start(os.Stdout, n)
	}
	c := &cluster{t: t, net: labrpc.MakeNetwork(), nodes: make([]*node, n), leaders: map[int]int{}}
	for id := range n {
		c.names, c.disks = append(c.names, fmt.Sprint("server-", id)), append(c.disks, MakePersister())
	}
	c.restartAll()
	return c
}

func (c *cluster) cleanup() {
	Trace.End()
	for id := range c.nodes {
		c.crash(id)
	}
}

// crash cuts a node off before it copies the disk, so nobody hears of what the copy lacks.
func (c *cluster) crash(id int) {
	n := c.nodes[id]
	if n == nil {
		return
	}
	c.nodes[id] = nil
	c.net.DeleteServer(c.names[id])
	for _, endname := range n.endnames {
		c.net.Enable(endname, false)
	}
	Trace.Crash(id)
	c.disks[id] = c.disks[id].Copy()
	n.Kill()
}

func (c *cluster) restart(id int) {
	c.crash(id)
	var commands []any
	labrpc.Decode(c.disks[id].ReadSnapshot(), &commands)
	ends, endnames := c.net.MakeEnds(c.names)
	applyCh := make(chan ApplyMsg)
	n := &node{Raft: Make(ends, id, c.disks[id], applyCh), endnames: endnames, applied: len(commands)}
	go c.serve(id, n, applyCh, commands, c.interval)
	c.nodes[id] = n
	c.net.AddServer(c.names[id], labrpc.MakeServer(labrpc.MakeService(n.Raft)))
	c.wire()
}

func (c *cluster) restartAll() {
	for id := range c.nodes {
		c.crash(id)
	}
	for id := range c.nodes {
		c.restart(id)
	}
}

// serve is a node's service. Its state is the list of all commands so far.
func (c *cluster) serve(id int, n *node, applyCh chan ApplyMsg, commands []any, interval int) {
	for m := range applyCh {
		switch {
		case m.SnapshotValid && m.SnapshotIndex >= len(commands):
			commands = nil
			labrpc.Decode(m.Snapshot, &commands)
		case m.CommandValid && m.CommandIndex == len(commands)+1:
			commands = append(commands, m.Command)
		default:
			log.Fatalf("apply error: server %d got index %d after %d", id, max(m.CommandIndex, m.SnapshotIndex), len(commands))
		}
		c.record(id, n, commands)
		if m.CommandValid && interval > 0 && m.CommandIndex%interval == 0 {
			n.Snapshot(m.CommandIndex, labrpc.Encode(commands))
		}
	}
}

func (c *cluster) record(id int, n *node, commands []any) {
	c.mu.Lock()
	for ; n.applied < len(commands); n.applied++ {
		if i := n.applied; i == len(c.committed) {
			c.committed = append(c.committed, commands[i])
		} else if commands[i] != c.committed[i] {
			log.Fatalf("apply error: server %d has %v at index %d, where another has %v", id, commands[i], i+1, c.committed[i])
		}
	}
	c.mu.Unlock()
}

// split cuts some nodes off from the others. With none, it heals the network.
func (c *cluster) split(some ...int) {
	c.cutOff = some
	c.wire()
	var others []int
	for id := range c.nodes {
		if !slices.Contains(some, id) {
			others = append(others, id)
		}
	}
	Trace.Partition(slices.DeleteFunc([][]int{some, others}, func(group []int) bool { return len(group) == 0 })...)
}

func (c *cluster) wire() {
	for from, n := range c.nodes {
		if n == nil {
			continue
		}
		for to, endname := range n.endnames {
			c.net.Enable(endname, slices.Contains(c.cutOff, from) == slices.Contains(c.cutOff, to))
		}
	}
}

// latestLeader returns the leader of the highest term among the nodes that are not cut off, or -1.
func (c *cluster) latestLeader() (leader, latest int) {
	leader = -1
	for id, n := range c.nodes {
		if n == nil {
			continue
		}
		term, leads := n.GetState()
		if !leads {
			continue
		}
		if other, ok := c.leaders[term]; ok && other != id {
			c.t.Fatalf("term %d has two leaders, %d and %d", term, other, id)
		}
		if c.leaders[term] = id; term > latest && !slices.Contains(c.cutOff, id) {
			leader, latest = id, term
		}
	}
	return leader, latest
}

// eventually reports whether a condition comes true before patience runs out.
func eventually(condition func() bool) bool {
	for start := time.Now(); time.Since(start) < patience; time.Sleep(10 * time.Millisecond) {
		if condition() {
			return true
		}
	}
	return false
}

func (c *cluster) leader() (leader int) {
	c.t.Helper()
	if !eventually(func() bool { leader, _ = c.latestLeader(); return leader != -1 }) {
		c.t.Fatal("expected one leader, got none")
	}
	return leader
}

// one has a command applied by so many nodes, and returns its index. It proposes
// the command again to each new leader, since the last one may have lost it.
func (c *cluster) one(command any, nodes int) (index int) {
	c.t.Helper()
	proposedIn := 0
	agreed := eventually(func() bool {
		if leader, term := c.latestLeader(); term > proposedIn {
			if i, term, ok := c.nodes[leader].Start(command); ok {
				index, proposedIn = i, term
			}
		}
		return index > 0 && c.count(index, command) >= nodes
	})
	if !agreed {
		c.t.Fatalf("one(%v) failed to reach agreement", command)
	}
	return index
}

// count returns how many nodes have applied that command at index.
func (c *cluster) count(index int, command any) (count int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, n := range c.nodes {
		if n != nil && n.applied >= index && c.committed[index-1] == command {
			count++
		}
	}
	return count
}

// propose gives a node so many commands at once, and waits for none.
func (c *cluster) propose(id, commands int) {
	for i := range commands {
		c.nodes[id].Start(i)
	}
}

// fill has so many nodes apply the log through index, at least.
func (c *cluster) fill(index, nodes int) {
	c.t.Helper()
	for last := c.one("fill", nodes); last < index; last = c.one("fill", nodes) {
		c.propose(c.leader(), index-last-1)
	}
}
