package many

import (
	"crypto/rand"
	"fmt"
	"log"
	"net"
	"net/rpc"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/raft-playground/raft-playground/trace/emit/lab"
	"github.com/raft-playground/raft-playground/trace/emit/lab/labrpc"
)

const (
	program = "raftd"
	// patience is far more than a correct Raft needs, even on a loaded machine.
	patience = 10 * time.Second
)

// programDir is the folder in which the program has been built.
var programDir = "../main"

// Tester is a cluster of processes. Its exported methods are those that the peers call.
type Tester struct {
	t         *testing.T
	net       *labrpc.Network
	names     []string
	processes []*process // nil while down
	disks     []Disk

	mu        sync.Mutex
	committed []int
	applied   []int // how many commands, by peer
}

// process is one life of a peer.
type process struct {
	cmd      *exec.Cmd
	client   *rpc.Client
	endnames []string
}

func makeTester(t *testing.T, n int) *Tester {
	ts := &Tester{t: t, net: labrpc.MakeNetwork(), processes: make([]*process, n), disks: make([]Disk, n), applied: make([]int, n)}
	for id := range n {
		ts.names = append(ts.names, fmt.Sprint("server-", id))
	}
	for id := range n {
		ts.start(id)
	}
	return ts
}

func (ts *Tester) cleanup() {
	for id := range ts.processes {
		ts.kill(id)
	}
}

func (ts *Tester) must(err error) {
	ts.t.Helper()
	if err != nil {
		ts.t.Fatalf("a peer's process has failed: %v", err)
	}
}

// socketPath is short, since a socket's path may have only about 100 bytes.
func socketPath() string { return filepath.Join(os.TempDir(), "lab-"+rand.Text()[:12]) }

func (ts *Tester) start(id int) {
	testerSocket, peerSocket := socketPath(), socketPath()
	listener, err := net.Listen("unix", testerSocket)
	ts.must(err)
	defer listener.Close()

	cmd := exec.Command(filepath.Join(programDir, program), testerSocket, peerSocket)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	ts.must(cmd.Start())
	fromPeer, err := listener.Accept()
	ts.must(err)
	go serve(fromPeer, ts)
	toPeer, err := net.Dial("unix", peerSocket)
	ts.must(err)
	p := &process{cmd: cmd, client: rpc.NewClient(toPeer)}
	ts.processes[id] = p

	_, p.endnames = ts.net.MakeEnds(ts.names)
	ts.must(p.client.Call("Peer.Init", Config{id, p.endnames, ts.disks[id], lab.Bug}, nil))
	ts.net.AddServer(ts.names[id], func(svcMeth string, args []byte) ([]byte, bool) {
		return relay(p.client, "Peer.Dispatch", Request{SvcMeth: svcMeth, Args: args})
	})
	for _, endname := range p.endnames {
		ts.net.Enable(endname, true)
	}
}

// crash cuts a peer off before it fetches the disk, so nobody hears of what the copy lacks.
func (ts *Tester) crash(id int) {
	p := ts.processes[id]
	ts.net.DeleteServer(ts.names[id])
	for _, endname := range p.endnames {
		ts.net.Enable(endname, false)
	}
	var disk Disk
	ts.must(p.client.Call("Peer.Checkpoint", struct{}{}, &disk))
	ts.disks[id] = disk
	ts.kill(id)
}

func (ts *Tester) kill(id int) {
	p := ts.processes[id]
	if p == nil {
		return
	}
	ts.processes[id] = nil
	// Neither error matters: the process may have ended by itself, and Wait reports the kill.
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
	p.client.Close()
}

// Forward takes a peer's RPC through the network.
func (ts *Tester) Forward(request Request, response *Response) error {
	response.Reply, response.OK = ts.net.Forward(request.Endname, request.SvcMeth, request.Args)
	return nil
}

// Record holds a peer's commands against those of the others.
func (ts *Tester) Record(a Applied, _ *struct{}) error {
	ts.mu.Lock()
	for i, command := range a.Commands {
		if i == len(ts.committed) {
			ts.committed = append(ts.committed, command)
		} else if command != ts.committed[i] {
			log.Fatalf("apply error: server %d has %v at index %d, where another has %v", a.Peer, command, i+1, ts.committed[i])
		}
	}
	ts.applied[a.Peer] = len(a.Commands)
	ts.mu.Unlock()
	return nil
}

// one has a command applied by so many peers, and returns the leader that took it.
// It proposes the command again to each new leader, since the last one may have lost it.
func (ts *Tester) one(command, peers int) (leader int) {
	ts.t.Helper()
	var proposed State
	for start := time.Now(); time.Since(start) < patience; time.Sleep(10 * time.Millisecond) {
		for id, p := range ts.processes {
			if p == nil {
				continue
			}
			if now := ts.ask(p, "Peer.GetState", struct{}{}); now.IsLeader && now.Term > proposed.Term {
				if started := ts.ask(p, "Peer.Start", command); started.IsLeader {
					leader, proposed = id, started
				}
			}
		}
		if proposed.IsLeader && ts.count(proposed.Index, command) >= peers {
			return leader
		}
	}
	ts.t.Fatalf("one(%v) failed to reach agreement", command)
	return -1
}

func (ts *Tester) ask(p *process, method string, args any) (state State) {
	ts.t.Helper()
	ts.must(p.client.Call(method, args, &state))
	return state
}

// count returns how many peers have applied that command at index.
func (ts *Tester) count(index, command int) (count int) {
	ts.mu.Lock()
	defer ts.mu.Unlock()
	for _, applied := range ts.applied {
		if applied >= index && ts.committed[index-1] == command {
			count++
		}
	}
	return count
}
