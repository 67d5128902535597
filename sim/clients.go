package sim

import (
	"strconv"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/raft/kv"
	"github.com/raft-playground/raft-playground/trace"
)

type clients struct {
	all           []*client // client n is all[n-1]
	busy          uint64    // all[:busy] are known to be waiting
	writes, reads load
	written       uint64 // how many values the load has made up
}

// client gives a kv.Client a timer and a network.
type client struct {
	*kv.Client
	name    string
	once    bool // the open request is sent once, and never again
	timeout task
}

// request is an operation that somebody asks a client to do.
type request struct {
	op         kv.Op
	key, value string
	client     uint64       // 0 for the first that is idle
	target     trace.NodeID // 0 for wherever the client last got an answer
	once       bool
}

// firstIdle returns the lowest number of a client that is idle, or yet to be made.
func (cs *clients) firstIdle() uint64 {
	for cs.busy < uint64(len(cs.all)) && cs.all[cs.busy].Busy() {
		cs.busy++
	}
	return cs.busy + 1
}

// client returns client number n, or for 0 the first idle one.
func (c *Cluster) client(n uint64) *client {
	all := &c.clients.all
	if n == 0 {
		n = c.clients.firstIdle()
	}
	if n > MaxClients {
		return nil
	}
	for uint64(len(*all)) < n {
		id := uint64(len(*all)) + 1
		pick := c.stream(forClient, id)
		cl := &client{Client: kv.NewClient(id, raft.ID(1+pick.below(uint64(len(c.hosts))))), name: clientEndpoint(id).String()}
		cl.timeout = task{job: jobFunc(func() { c.retry(cl, 0) }), timer: true}
		*all = append(*all, cl)
	}
	return (*all)[n-1]
}

func (c *Cluster) call(r request) bool {
	cl := c.client(r.client)
	if cl == nil || cl.Busy() {
		return false
	}
	cl.Start(r.op, r.key, r.value)
	cl.once = r.once
	if r.target != 0 {
		cl.Target = raft.ID(r.target)
	}
	op := traceOp(cl.Request)
	op.Once = r.once
	c.begin(&trace.Event{Kind: trace.Call, Op: op})
	c.sendRequest(cl)
	return true
}

// retry sends the open request again: to target, or for 0 to the next node.
func (c *Cluster) retry(cl *client, target trace.NodeID) {
	if target != 0 {
		cl.Target = raft.ID(target)
	} else {
		cl.MoveOn(raftIDs(trace.FirstNodes(len(c.hosts))))
	}
	c.sendRequest(cl)
}

func (c *Cluster) sendRequest(cl *client) {
	r := cl.Request
	shown := &trace.Message{Type: trace.ClientRequest, Client: cl.name, Bytes: headerBytes + uint64(len(r.Key)+len(r.Value))}
	if !c.terse {
		shown.Fields = []trace.Field{{Name: "seq", Value: strconv.FormatUint(r.Seq, 10)}, {Name: "op", Value: traceOp(r).String()}}
	}
	f := c.newFlight(routeKey{clientEndpoint(r.Client), endpoint(cl.Target)}, clientRequest, shown)
	f.client = &clientMessage{request: r}
	c.send(f)
	c.armClient(cl, c.settings.ClientTimeout)
}

func (c *Cluster) armClient(cl *client, after trace.Time) {
	if cl.Busy() && !cl.once && c.settings.Timers == TimersAuto {
		c.schedule(&cl.timeout, after)
	} else {
		c.queue.cancel(&cl.timeout)
	}
}

func (c *Cluster) sendReply(from trace.NodeID, r kv.Reply) {
	to := clientEndpoint(r.Client)
	shown := &trace.Message{Type: trace.ClientReply, Client: c.clients.all[r.Client-1].name, OK: r.OK, Bytes: headerBytes + uint64(len(r.Value))}
	if !c.terse {
		detail := trace.Field{Name: "value", Value: r.Value}
		if !r.OK {
			detail = trace.Field{Name: "leader", Value: endpoint(r.Leader).String()}
		}
		shown.Fields = []trace.Field{{Name: "seq", Value: strconv.FormatUint(r.Seq, 10)}, detail}
	}
	f := c.newFlight(routeKey{endpoint(from), to}, clientReply, shown)
	f.client = &clientMessage{reply: r}
	c.send(f)
}

func (c *Cluster) receiveReply(f *flight) {
	r := f.client.reply
	cl := c.clients.all[r.Client-1]
	switch cl.Receive(raft.ID(f.from), r) {
	case kv.Done:
		c.clients.busy = min(c.clients.busy, r.Client-1)
		op := traceOp(cl.Request)
		op.Value = r.Value
		c.emit(&trace.Event{Kind: trace.Return, Op: op})
		c.queue.cancel(&cl.timeout)
	case kv.Resend:
		if !cl.once {
			c.sendRequest(cl)
		}
	case kv.BackOff:
		c.armClient(cl, c.settings.Heartbeat)
	case kv.Ignore:
	}
}
