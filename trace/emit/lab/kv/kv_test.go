package kv

import (
	"flag"
	"fmt"
	"os"
	"testing"

	"github.com/raft-playground/raft-playground/trace/emit"
	"github.com/raft-playground/raft-playground/trace/emit/lab"
	"github.com/raft-playground/raft-playground/trace/emit/lab/labrpc"
)

func init() {
	flag.StringVar(&lab.Bug, "bug", lab.Bug, "give every node one of the bugs in ../bugs.go")
}

const replicas = 3

// group is one Raft cluster, on a network that it may share with others.
type group struct {
	net      *labrpc.Network
	trace    *emit.Run
	names    []string
	servers  [replicas]*Server
	disks    [replicas]*lab.Persister
	endnames [replicas][]string
}

func makeGroup(net *labrpc.Network, gid int, trace *emit.Run) *group {
	g := &group{net: net, trace: trace}
	for id := range replicas {
		g.names = append(g.names, fmt.Sprintf("server-%d-%d", gid, id))
	}
	for id := range replicas {
		g.disks[id] = lab.MakePersister()
		g.start(id)
	}
	return g
}

// dial returns an enabled end for each server.
func (g *group) dial() (ends []*labrpc.ClientEnd, endnames []string) {
	ends, endnames = g.net.MakeEnds(g.names)
	for _, endname := range endnames {
		g.net.Enable(endname, true)
	}
	return ends, endnames
}

func (g *group) start(id int) {
	ends, endnames := g.dial()
	lab.Trace = g.trace
	s := StartServer(ends, id, g.disks[id])
	g.servers[id], g.endnames[id] = s, endnames
	g.net.AddServer(g.names[id], labrpc.MakeServer(labrpc.MakeService(s), labrpc.MakeService(s.Raft)))
}

func (g *group) crash(id int) {
	g.net.DeleteServer(g.names[id])
	for _, endname := range g.endnames[id] {
		g.net.Enable(endname, false)
	}
	g.trace.Crash(id)
	g.disks[id] = g.disks[id].Copy()
	g.servers[id].Raft.Kill()
}

func (g *group) cleanup() {
	g.trace.End()
	for id := range replicas {
		g.crash(id)
	}
}

// Each group keeps its own key, and one restarts its leader from a snapshot.
func TestTwoGroups(t *testing.T) {
	var trace *emit.Run
	if os.Getenv("RAFT_REPLAY_LAB") == "" {
		trace = emit.Start(os.Stdout, replicas)
	}
	net := labrpc.MakeNetwork()
	groups := []*group{makeGroup(net, 100, trace), makeGroup(net, 101, trace.Group(101, replicas))}
	var clerks []*Clerk
	for id, g := range groups {
		defer g.cleanup()
		ends, _ := g.dial()
		clerks = append(clerks, MakeClerk(ends, id))
	}

	const want = "abcdefgh"
	for i, letter := range want {
		for id, ck := range clerks {
			ck.Append(fmt.Sprint("key", id), string(letter))
		}
		if i == snapshotInterval {
			groups[0].crash(clerks[0].leader)
			groups[0].start(clerks[0].leader)
		}
	}
	for id, ck := range clerks {
		if got := ck.Get(fmt.Sprint("key", id)); got != want {
			t.Fatalf("Get(key%d) = %q, expected %q", id, got, want)
		}
	}
}
