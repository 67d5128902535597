package sim

import (
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
)

// endpoint is a node, by its id, or a client, by its number plus MaxNodes.
type endpoint uint32

func clientEndpoint(number uint64) endpoint { return endpoint(number) + MaxNodes }

func (e endpoint) isClient() bool { return e > MaxNodes }

func (e endpoint) String() string {
	switch {
	case e == 0:
		return "none"
	case e.isClient():
		return "C" + strconv.Itoa(int(e-MaxNodes))
	}
	return "S" + strconv.Itoa(int(e))
}

// NodeName returns the name of a node, or "none" for 0.
func NodeName(id trace.NodeID) string { return endpoint(id).String() }

// HeaderBytes stands for the size of a message on the wire, besides what it carries.
const HeaderBytes = 48

type network struct {
	routes map[routeKey]*route
	// cut and stalled give, for each sender, the receivers concerned. Clients
	// reach every node.
	cut, stalled [MaxNodes + 1]trace.NodeSet
	// delays has, by sender and receiver, a route's own delay or else the zero Range.
	delays [MaxNodes + 1][MaxNodes + 1]Range
	// first and last are the ends of the list of messages under way, oldest first.
	first, last    *flight
	sent, underWay uint64
	// spare are flights that have arrived, to be used again.
	spare []*flight
}

type routeKey struct{ from, to endpoint }

type route struct {
	delays, fates stream
	lastDue       trace.Time // keeps messages in order
	counts        []typeCount
}

type typeCount struct {
	name string
	sent uint64
}

// count counts a message, and returns its number among those of its type.
func (r *route) count(messageType string) uint64 {
	for i := range r.counts {
		if c := &r.counts[i]; c.name == messageType {
			c.sent++
			return c.sent
		}
	}
	r.counts = append(r.counts, typeCount{messageType, 1})
	return 1
}

// flight is a message under way.
type flight struct {
	task
	routeKey
	c          *Cluster
	route      *route
	prev, next *flight

	shown *trace.Message
	body  any // a replica's own, a *Request or a *Reply; copies share it
	held  bool
	lost  string // how it is going to be lost, if that is settled
}

func (c *Cluster) route(key routeKey) *route {
	r := c.net.routes[key]
	if r == nil {
		owner := uint64(key.from)<<16 | uint64(key.to)
		r = &route{delays: c.stream(forDelays, owner), fates: c.stream(forFates, owner)}
		c.net.routes[key] = r
	}
	return r
}

func (k routeKey) in(sets *[MaxNodes + 1]trace.NodeSet) bool {
	return !k.from.isClient() && !k.to.isClient() && sets[k.from].Has(trace.NodeID(k.to))
}

func (c *Cluster) newFlight(key routeKey, shown *trace.Message, body any) (f *flight) {
	if last := len(c.net.spare) - 1; last >= 0 {
		f, c.net.spare = c.net.spare[last], c.net.spare[:last]
	} else {
		f = new(flight)
	}
	f.c, f.routeKey, f.route, f.shown, f.body = c, key, c.route(key), shown, body
	return f
}

// Send sends another node a message. The network carries body, and the trace has shown.
func (h *Host) Send(to trace.NodeID, shown *trace.Message, body any) {
	h.c.send(routeKey{endpoint(h.id), endpoint(to)}, shown, body)
}

// Busy returns how many messages are moving and timers are running, in the whole cluster.
func (h *Host) Busy() int { return len(h.c.queue.tasks) }

// send draws a new message's fate, and puts it on its way.
func (c *Cluster) send(key routeKey, shown *trace.Message, body any) {
	f := c.newFlight(key, shown, body)
	s, r := &c.settings, f.route
	fate := r.fates.below(100 * 100 * 100)
	lost, repeated, late := fate%100 < s.Loss, fate/100%100 < s.Duplication, fate/10_000 < s.Reordering

	due := c.now + c.delay(f)
	if late {
		due += r.delays.within(Range{0, lateFactor * s.Delay.Max})
	} else {
		due = max(due, r.lastDue)
		r.lastDue = due
	}
	switch {
	case f.in(&c.net.cut):
		f.lost = "cut"
	case lost:
		f.lost = "loss"
	}
	c.launch(f, trace.Send, due)
	if repeated && f.lost == "" {
		c.duplicate(f)
	}
}

// lateFactor times the longest delay is the most by which reordering holds a message up.
const lateFactor = 10

func (c *Cluster) delay(f *flight) trace.Time {
	span := c.settings.Delay
	if f.from.isClient() || f.to.isClient() {
		span = c.settings.ClientDelay
	} else if own := c.net.delays[f.from][f.to]; own.Max != 0 {
		span = own
	}
	return f.route.delays.within(span)
}

// launch numbers a message, reports it and schedules its arrival.
func (c *Cluster) launch(f *flight, kind trace.Kind, due trace.Time) {
	n, r, m := &c.net, f.route, f.shown
	n.sent++
	if n.underWay++; n.underWay > MaxUnderWay {
		c.fail(ErrCongested)
	}
	m.ID, m.Ordinal, m.Due = n.sent, r.count(m.Type), due
	f.task = task{job: f}
	if !f.from.isClient() {
		m.From = trace.NodeID(f.from)
	}
	if !f.to.isClient() {
		m.To = trace.NodeID(f.to)
	}

	if f.prev, f.next, n.last = n.last, nil, f; f.prev != nil {
		f.prev.next = f
	} else {
		n.first = f
	}
	f.cause = c.emit(&trace.Event{Kind: kind, Node: m.From, Msg: m})

	if f.lost != "" {
		c.queue.put(&f.task, (c.now+due)/2) // it gets half way
		return
	}
	if m.To != 0 {
		f.host = c.hosts[m.To-1]
	}
	c.queue.put(&f.task, due)
	if f.held || f.in(&n.stalled) {
		f.held = false
		c.hold(f)
	}
}

// duplicate makes a copy, which is held if the original is.
func (c *Cluster) duplicate(f *flight) {
	twin, shown := *f, *f.shown
	twin.shown, shown.CopyOf = &shown, f.shown.ID
	c.launch(&twin, trace.Duplicate, c.now+c.delay(f))
}

func (c *Cluster) hold(f *flight) bool {
	if f.held || f.lost != "" {
		return false
	}
	f.held = true
	c.unschedule(f)
	c.emit(&trace.Event{Kind: trace.Hold, Msg: f.shown})
	return true
}

func (c *Cluster) release(f *flight) bool {
	if !f.held {
		return false
	}
	f.held = false
	c.queue.put(&f.task, c.now+c.delay(f))
	c.emit(&trace.Event{Kind: trace.Release, Msg: f.shown, Deadline: f.at})
	return true
}

// deliverNow makes a message arrive at this instant.
func (c *Cluster) deliverNow(f *flight) bool {
	f.held = false
	c.unschedule(f)
	c.queue.put(&f.task, c.now)
	return true
}

func (c *Cluster) unschedule(f *flight) {
	if f.host != nil {
		f.host.withdraw(&f.task)
	} else {
		c.queue.cancel(&f.task)
	}
}

func (c *Cluster) drop(f *flight, how string) {
	c.unschedule(f)
	c.net.remove(f)
	c.emit(&trace.Event{Kind: trace.Drop, Node: f.shown.To, Msg: f.shown, Text: how})
}

func (n *network) remove(f *flight) {
	n.underWay--
	if f.prev != nil {
		f.prev.next = f.next
	} else {
		n.first = f.next
	}
	if f.next != nil {
		f.next.prev = f.prev
	} else {
		n.last = f.prev
	}
}

// run is the arrival. A cut takes both what is sent into it and what is under way.
func (f *flight) run() {
	c, h := f.c, f.host
	switch {
	case f.lost != "":
		c.drop(f, f.lost)
		return
	case f.in(&c.net.cut):
		c.drop(f, "cut")
		return
	case h != nil && !h.up:
		c.drop(f, "down")
		return
	}
	c.net.remove(f)
	c.begin(&trace.Event{Kind: trace.Deliver, Node: f.shown.To, Msg: f.shown})
	switch {
	case f.to.isClient():
		c.receiveReply(f.shown.From, f.body.(*Reply))
	case f.from.isClient():
		h.replica.Serve(f.body.(*Request))
		h.drain()
	default:
		h.replica.Receive(f.shown.From, f.body)
		h.drain()
	}
	*f = flight{}
	c.net.spare = append(c.net.spare, f)
}
