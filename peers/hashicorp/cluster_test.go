//go:build !js

package hashicorp

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hashicorp/go-hclog"
	"github.com/hashicorp/raft"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/emit"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

const size = 5

// register is the state machine: one key, and the commands "get" and "put VALUE".
type register struct{ value string }

func (r *register) Apply(log *raft.Log) any {
	if value, isPut := strings.CutPrefix(string(log.Data), "put "); isPut {
		r.value = value
	}
	return r.value
}

func (r *register) Snapshot() (raft.FSMSnapshot, error) { return frozen(r.value), nil }

func (r *register) Restore(from io.ReadCloser) error { return json.NewDecoder(from).Decode(&r.value) }

type frozen string

func (f frozen) Persist(to raft.SnapshotSink) error { return json.NewEncoder(to).Encode(f) }

func (frozen) Release() {}

// cluster is five nodes, each on the library's own goroutines and timers. Only
// the test's goroutine changes it; clients read nodes under the lock.
type cluster struct {
	*testing.T
	lines      bytes.Buffer
	run        *emit.Run
	disks      [size]*Disk
	transports [size]*raft.InmemTransport
	cutOff     []int

	mu    sync.Mutex
	nodes [size]*Node // nil while down
	calls int
}

func name(id int) string { return strconv.Itoa(id) }

func config(id int) *raft.Config {
	c := raft.DefaultConfig()
	c.LocalID, c.Logger = raft.ServerID(name(id)), hclog.NewNullLogger()
	c.HeartbeatTimeout, c.ElectionTimeout, c.LeaderLeaseTimeout = 100*time.Millisecond, 100*time.Millisecond, 100*time.Millisecond
	c.CommitTimeout, c.TrailingLogs = 10*time.Millisecond, 2
	return c
}

func newCluster(t *testing.T) *cluster {
	c := &cluster{T: t}
	c.run = emit.Start(&c.lines, size)
	t.Cleanup(func() {
		for id := range size {
			c.crash(id)
		}
	})
	for id := range size {
		c.format(id)
		c.restart(id)
	}
	return c
}

func (c *cluster) must(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

// format gives a node an empty disk.
func (c *cluster) format(id int) {
	var servers raft.Configuration
	for id := range size {
		servers.Servers = append(servers.Servers, raft.Server{ID: raft.ServerID(name(id)), Address: raft.ServerAddress(name(id))})
	}
	var err error
	c.disks[id], err = NewDisk(config(id), servers)
	c.must(err)
}

func (c *cluster) node(id int) *Node {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.nodes[id]
}

func (c *cluster) setNode(id int, n *Node) {
	c.mu.Lock()
	c.nodes[id] = n
	c.mu.Unlock()
	c.wire()
}

func (c *cluster) crash(id int) {
	if n := c.nodes[id]; n != nil {
		c.setNode(id, nil)
		c.must(n.Crash())
	}
}

func (c *cluster) restart(id int) {
	c.crash(id)
	_, c.transports[id] = raft.NewInmemTransport(raft.ServerAddress(name(id)))
	n, err := Boot(c.run, config(id), c.disks[id], new(register), c.transports[id])
	c.must(err)
	c.setNode(id, n)
}

// split cuts some nodes off from the others. With none, it heals the network.
func (c *cluster) split(some ...int) {
	c.cutOff = some
	c.wire()
	if rest := slices.DeleteFunc([]int{0, 1, 2, 3, 4}, c.isCutOff); len(some) == 0 {
		c.run.Partition(rest)
	} else {
		c.run.Partition(some, rest)
	}
}

func (c *cluster) isCutOff(id int) bool { return slices.Contains(c.cutOff, id) }

func (c *cluster) wire() {
	for from, transport := range c.transports {
		for to := range size {
			switch {
			case transport == nil:
			case c.nodes[from] != nil && c.nodes[to] != nil && c.isCutOff(from) == c.isCutOff(to):
				transport.Connect(raft.ServerAddress(name(to)), c.transports[to])
			default:
				transport.Disconnect(raft.ServerAddress(name(to)))
			}
		}
	}
}

// try makes one call at a node that thinks it leads, and returns its index, or 0.
// Each call is a new client's, since one that fails may yet take effect.
func (c *cluster) try(id int, op string) uint64 {
	n := c.node(id)
	if n == nil || n.State() != raft.Leader {
		return 0
	}
	c.mu.Lock()
	c.calls++
	client := c.calls
	c.mu.Unlock()
	c.run.Call(client, op, "x", name(client))
	future := n.Apply(fmt.Appendf(nil, "%s %d", op, client), time.Second)

	// A node that shuts down may never answer.
	answered := make(chan error, 1)
	go func() { answered <- future.Error() }()
	select {
	case err := <-answered:
		// A node that does not lead has appended nothing. After any other error, the entry may yet commit.
		if errors.Is(err, raft.ErrNotLeader) {
			c.run.Fail(client)
		}
		if err != nil {
			return 0
		}
	case <-time.After(2 * time.Second):
		return 0
	}
	c.run.Return(client, future.Response().(string))
	return future.Index()
}

// await waits for a state, never for a time, so a slow machine only takes longer.
func (c *cluster) await(what string, done func() bool) {
	c.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			c.Fatalf("waited in vain for %s", what)
		}
	}
}

// write has a put committed by the nodes that are not cut off, and waits until
// all of those have applied it. It returns the leader.
func (c *cluster) write() (leader int) {
	c.Helper()
	var index uint64
	c.await("a write", func() bool {
		if leader = (leader + 1) % size; !c.isCutOff(leader) {
			index = c.try(leader, "put")
		}
		return index > 0
	})
	for id, n := range c.nodes {
		c.await("node "+name(id), func() bool { return n == nil || c.isCutOff(id) || n.AppliedIndex() >= index })
	}
	return leader
}

// verify ends the trace and judges it, as raft-replay verify does.
func (c *cluster) verify() (*trace.Trace, check.Report) {
	c.Helper()
	c.run.End()
	c.Cleanup(func() {
		if c.Failed() {
			c.Log("the trace:\n" + c.lines.String())
		}
	})
	var runs tracetest.Runs
	_, err := load.Read("hashicorp", bytes.NewReader(c.lines.Bytes()), &runs, load.Options{})
	c.must(err)
	report, err := check.Run(runs[0])
	c.must(err)
	return runs[0], report
}
