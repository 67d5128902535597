package check

// The demand that a request which its client retries completes.

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	writeStuck  = words.Get("check.progress.write")
	readStuck   = words.Get("check.progress.read")
	requestOpen = words.Get("check.progress.short-request")
	readsWait   = words.Get("check.progress.no-entry")

	storyCalled = words.Get("story.still-waiting")
)

type openRequests struct {
	open    map[string]openRequest // by client
	awaited int
	unmet   *words.Wording // why they are still open
	byHand  int32          // the latest action that starts a request, by its event
}

type openRequest struct {
	op     *trace.Op
	at     moment
	since  trace.Time // when it last had a good reason to wait
	orders int        // how many there had been by then
	taken  uint64     // the latest term in which it got an entry
	// awaited says that the check does not pass while it is open. Under load some
	// request always is, so that holds only for the old ones and those made by hand.
	awaited bool
}

func (c *Checker) noteRequest(e *trace.Event) {
	q := &c.progress.requests
	if q.open[e.Op.Client].awaited {
		q.awaited--
	}
	if e.Kind == trace.Return || e.Op.Once || e.Op.Kind == trace.OpGet && !c.knowsTimers() {
		delete(q.open, e.Op.Client)
		return
	}
	r := openRequest{op: e.Op, at: c.now, since: c.now.time, orders: c.progress.calm.orders}
	if q.open[e.Op.Client] = r; q.byHand == c.now.event-1 {
		q.await(r)
	}
}

func (q *openRequests) await(r openRequest) {
	if !r.awaited {
		r.awaited, q.unmet = true, requestOpen
		q.open[r.op.Client] = r
		q.awaited++
	}
}

func (c *Checker) awaitRequests() {
	for _, r := range c.progress.requests.open {
		c.progress.requests.await(r)
	}
}

// noteRefusal excuses a write that a leader turns away while it commits others.
// That is back-pressure, and Raft does not promise each client its turn.
func (c *Checker) noteRefusal(client string, leader trace.NodeID) {
	q := &c.progress.requests
	if r, found := q.open[client]; found && c.now.time-c.record(leader).past.committed.time < c.timeouts(1) {
		r.since, r.orders = c.now.time, c.progress.calm.orders
		q.open[client] = r
	}
}

// noteOffer is for a Raft that may drop a write in silence. Until a leader has
// given the write an entry, that cannot be told from a refusal.
func (c *Checker) noteOffer(m *trace.Message) {
	if m.From != 0 || m.To == 0 || c.has(trace.FactMessages) {
		return
	}
	if n := c.state.Node(m.To); n.Role == trace.Leader && c.progress.requests.open[m.Client].taken != n.Term {
		c.noteRefusal(m.Client, n.ID)
	}
}

func (c *Checker) noteTaken(e *trace.Event) {
	if c.has(trace.FactMessages) || e.Payload == nil || e.Payload.Op == nil {
		return
	}
	q, op := &c.progress.requests, e.Payload.Op
	if r, found := q.open[op.Client]; found && r.op.Seq == op.Seq {
		r.taken = max(r.taken, e.Term)
		q.open[op.Client] = r
	}
}

func (c *Checker) judgeRequests(group trace.NodeSet) {
	p, q, now := &c.progress, &c.progress.requests, c.now.time
	// Until a leader commits an entry of its own, it does not know what is committed (§8).
	leader := c.state.Leader()
	readsMayWait := leader != nil && leader.Log.LastTerm() != leader.Term
	var oldest openRequest
	q.unmet = requestOpen
	for client, r := range q.open {
		if r.op.Kind == trace.OpGet && readsMayWait {
			r.since, q.unmet = now, readsWait
			q.open[client] = r
		}
		// An order may hold requests up for a timeout, and then cost an election.
		waited := now - max(r.since, p.owed, p.steady.busy) - c.timeouts(steadyAfter*(p.calm.orders-r.orders))
		if waited >= c.timeouts(steadyAfter) {
			q.await(r)
		}
		if waited >= c.timeouts(progressWindow) && (oldest.op == nil || r.at.event < oldest.at.event) {
			oldest = r
		}
	}
	if oldest.op == nil {
		return
	}
	op := shorten(oldest.op.String())
	message := writeStuck.With(c.state.Names(group), now-p.owed, op)
	if oldest.op.Kind == trace.OpGet {
		message = readStuck.With(c.state.Names(group), now-p.owed, shorten(oldest.op.Key))
	}
	steps := c.withStall(c.step(oldest.at, storyCalled.With(shorten(oldest.op.Client), op)))
	c.stall(message, 0, steps, slices.Collect(group.All())...)
}
