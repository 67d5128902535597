// Package many tests the Raft of package lab with a process for each peer. A
// peer talks only to the tester, over Unix sockets, and the tester's network
// carries its RPCs and makes the faults. The peers print no trace.
package many

import (
	"log"
	"net"
	"net/rpc"

	"github.com/raft-playground/raft-playground/trace/emit/lab"
	"github.com/raft-playground/raft-playground/trace/emit/lab/labrpc"
)

const snapshotInterval = 10

// tester is this process's connection to the tester.
var tester *rpc.Client

// Disk is the content of a Persister.
type Disk struct{ RaftState, Snapshot []byte }

// Config is what a peer starts from.
type Config struct {
	Me       int
	Endnames []string // of the tester's ends, by peer
	Disk     Disk
	Bug      string
}

// Request is an RPC between peers, on its way through the tester.
type Request struct {
	Endname, SvcMeth string
	Args             []byte
}

// Response answers a Request.
type Response struct {
	OK    bool
	Reply []byte
}

// State is the result of Start, and without an index that of GetState.
type State struct {
	Index, Term int
	IsLeader    bool
}

// Applied is the state of a peer's service: all commands so far.
type Applied struct {
	Peer     int
	Commands []int
}

// Peer has the methods that the tester calls.
type Peer struct {
	rf        *lab.Raft
	persister *lab.Persister
	handle    labrpc.Handler
}

// RunPeer serves the tester until it hangs up, so that no peer outlives it.
func RunPeer(testerSocket, ownSocket string) error {
	listener, err := net.Listen("unix", ownSocket)
	if err != nil {
		return err
	}
	// The tester takes this connection as the sign that the peer is listening.
	conn, err := net.Dial("unix", testerSocket)
	if err != nil {
		return err
	}
	tester = rpc.NewClient(conn)
	if conn, err = listener.Accept(); err != nil {
		return err
	}
	listener.Close() // removes the socket's file, which a killed process would leave behind
	serve(conn, new(Peer))
	return nil
}

// serve answers calls of the receiver's methods until the connection ends.
func serve(conn net.Conn, receiver any) {
	server := rpc.NewServer()
	if err := server.Register(receiver); err != nil {
		log.Fatal(err)
	}
	server.ServeConn(conn)
}

// Init makes the Raft. It is the tester's first call.
func (p *Peer) Init(config Config, _ *struct{}) error {
	var ends []*labrpc.ClientEnd
	for _, endname := range config.Endnames {
		ends = append(ends, labrpc.MakeRemoteEnd(endname, func(svcMeth string, args []byte) ([]byte, bool) {
			return relay(tester, "Tester.Forward", Request{endname, svcMeth, args})
		}))
	}
	lab.Bug = config.Bug
	p.persister = lab.MakePersister()
	p.persister.Save(config.Disk.RaftState, config.Disk.Snapshot)
	applyCh := make(chan lab.ApplyMsg)
	p.rf = lab.Make(ends, config.Me, p.persister, applyCh)
	p.handle = labrpc.MakeServer(labrpc.MakeService(p.rf))
	go p.apply(config, applyCh)
	return nil
}

// relay hands a request to another process. If that has ended, the request is lost.
func relay(client *rpc.Client, method string, request Request) (reply []byte, ok bool) {
	var response Response
	err := client.Call(method, request, &response)
	return response.Reply, err == nil && response.OK
}

// apply is the peer's service. It tells the tester of each change to its state.
func (p *Peer) apply(config Config, applyCh chan lab.ApplyMsg) {
	var commands []int
	labrpc.Decode(config.Disk.Snapshot, &commands)
	for m := range applyCh {
		switch {
		case m.SnapshotValid && m.SnapshotIndex >= len(commands):
			labrpc.Decode(m.Snapshot, &commands)
		case m.CommandValid && m.CommandIndex == len(commands)+1:
			commands = append(commands, m.Command.(int))
		default:
			log.Fatalf("apply error: server %d got index %d after %d", config.Me, max(m.CommandIndex, m.SnapshotIndex), len(commands))
		}
		if tester.Call("Tester.Record", Applied{config.Me, commands}, nil) != nil {
			return
		}
		if m.CommandValid && m.CommandIndex%snapshotInterval == 0 {
			p.rf.Snapshot(m.CommandIndex, labrpc.Encode(commands))
		}
	}
}

// Dispatch runs the handler of another peer's RPC.
func (p *Peer) Dispatch(request Request, response *Response) error {
	response.Reply, response.OK = p.handle(request.SvcMeth, request.Args)
	return nil
}

// Start proposes a command.
func (p *Peer) Start(command int, state *State) error {
	state.Index, state.Term, state.IsLeader = p.rf.Start(command)
	return nil
}

// GetState returns the term, and whether the peer leads.
func (p *Peer) GetState(_ struct{}, state *State) error {
	state.Term, state.IsLeader = p.rf.GetState()
	return nil
}

// Checkpoint returns the disk that the peer's next process will start from.
func (p *Peer) Checkpoint(_ struct{}, disk *Disk) error {
	saved := p.persister.Checkpoint()
	*disk = Disk{saved.ReadRaftState(), saved.ReadSnapshot()}
	return nil
}
