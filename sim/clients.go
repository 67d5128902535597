package sim

import (
	"cmp"
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
)

type clients struct {
	all           []*client // client n is all[n-1]
	busy          uint64    // all[:busy] are known to be waiting
	writes, reads load
	written       uint64 // how many values the load has made up
}

// client is one session (§8). It has one request open at a time, and sends that
// same request until it is answered.
type client struct {
	number uint64
	name   string
	open   *Request // nil while it is idle
	seq    uint64
	once   bool // the open request is sent once, and never again
	// target is where it sends, and guess the node that it last picked by itself.
	// Going on from that reaches every node, even if some point to a dead leader.
	target, guess trace.NodeID
	timeout       task
}

func (cl *client) busy() bool { return cl.open != nil }

// request is an operation that somebody asks a client to do.
type request struct {
	op         trace.OpKind
	key, value string
	client     uint64       // 0 for the first that is idle
	target     trace.NodeID // 0 for wherever the client last got an answer
	once       bool
}

// firstIdle returns the lowest number of a client that is idle, or yet to be made.
func (cs *clients) firstIdle() uint64 {
	for cs.busy < uint64(len(cs.all)) && cs.all[cs.busy].busy() {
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
		first := trace.NodeID(1 + pick.below(uint64(len(c.hosts))))
		cl := &client{number: id, name: clientEndpoint(id).String(), target: first, guess: first}
		cl.timeout = task{job: jobFunc(func() { c.retry(cl, 0) }), timer: true}
		*all = append(*all, cl)
	}
	return (*all)[n-1]
}

func (c *Cluster) call(r request) bool {
	cl := c.client(r.client)
	if cl == nil || cl.busy() {
		return false
	}
	cl.seq++
	cl.open = &Request{cl.number, cl.seq, r.op, r.key, r.value}
	cl.once, cl.target = r.once, cmp.Or(r.target, cl.target)
	op := cl.open.Op()
	op.Once = r.once
	c.begin(&trace.Event{Kind: trace.Call, Op: op})
	c.sendRequest(cl)
	return true
}

// retry sends the open request again: to target, or for 0 to the next node.
func (c *Cluster) retry(cl *client, target trace.NodeID) {
	if target == 0 {
		nodes := trace.NodeID(len(c.hosts))
		if cl.guess = cl.guess%nodes + 1; cl.guess == cl.target {
			cl.guess = cl.guess%nodes + 1
		}
	}
	cl.target = cmp.Or(target, cl.guess)
	c.sendRequest(cl)
}

func (c *Cluster) sendRequest(cl *client) {
	r := cl.open
	shown := &trace.Message{Type: trace.ClientRequest, Client: cl.name, Bytes: HeaderBytes + uint64(len(r.Key)+len(r.Value))}
	if !c.terse {
		shown.Fields = []trace.Field{{Name: "seq", Value: strconv.FormatUint(r.Seq, 10)}, {Name: "op", Value: r.Op().String()}}
	}
	c.send(routeKey{clientEndpoint(r.Client), endpoint(cl.target)}, shown, r)
	c.armClient(cl, c.settings.ClientTimeout)
}

func (c *Cluster) armClient(cl *client, after trace.Time) {
	if cl.busy() && !cl.once && c.settings.Timers == TimersAuto {
		c.schedule(&cl.timeout, after)
	} else {
		c.queue.cancel(&cl.timeout)
	}
}

// Reply sends a client an answer.
func (h *Host) Reply(r Reply) {
	c := h.c
	shown := &trace.Message{Type: trace.ClientReply, Client: c.clients.all[r.Client-1].name, OK: r.OK, Bytes: HeaderBytes + uint64(len(r.Value))}
	if !c.terse {
		detail := trace.Field{Name: "value", Value: r.Value}
		if !r.OK {
			detail = trace.Field{Name: "leader", Value: endpoint(r.Leader).String()}
		}
		shown.Fields = []trace.Field{{Name: "seq", Value: strconv.FormatUint(r.Seq, 10)}, detail}
	}
	c.send(routeKey{endpoint(h.id), clientEndpoint(r.Client)}, shown, &r)
}

func (c *Cluster) receiveReply(from trace.NodeID, r *Reply) {
	switch cl := c.clients.all[r.Client-1]; {
	case !cl.busy() || r.Seq != cl.seq: // late, or repeated
	case r.OK:
		op := cl.open.Op()
		op.Value, cl.open, cl.target = r.Value, nil, from
		c.clients.busy = min(c.clients.busy, r.Client-1)
		c.emit(&trace.Event{Kind: trace.Return, Op: op})
		c.queue.cancel(&cl.timeout)
	case from != cl.target:
	case r.Leader == 0:
		c.armClient(cl, c.settings.Heartbeat)
	default:
		if cl.target = r.Leader; !cl.once {
			c.sendRequest(cl)
		}
	}
}
