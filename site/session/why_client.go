package session

import (
	"cmp"
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

// attempt is one sending of a client's request.
type attempt struct {
	sent    int // the event, or 0
	to      trace.NodeID
	refused bool
}

// whyClient tells what has become of a client's latest request.
func (r *Run) whyClient(m *moment, c *client) *Why {
	w := &Why{Title: r.tell(int(c.call)), Event: int(c.returned), StepsTitle: words.Say("why.client.steps")}
	tell := func(n int, text words.Phrase) { w.Steps = append(w.Steps, r.step(n, text)) }
	op, last := r.event(int(c.call)).Op, cmp.Or(int(c.returned), m.Events)
	var (
		latest   attempt
		arrival  int // of its latest request at a node
		decision int // the latest that this arrival led to
	)
	for n, e := range r.events.Range(max(int(c.call), last-denseEvents), last) {
		switch {
		case e.Kind == trace.Decision && e.Cause == arrival && arrival != 0:
			decision = n
			tell(n, r.tell(n))
		case e.Msg == nil || e.Msg.Client != c.name || belongsToAnother(e.Msg, op):
		case e.Kind == trace.Send && e.Msg.From == 0:
			tell(n, r.whySent(n, latest))
			latest, decision = attempt{sent: n, to: e.Msg.To}, 0
		case e.Kind == trace.Deliver && e.Node != 0:
			arrival, decision = n, 0
			tell(n, r.tell(n))
		case e.Kind == trace.Deliver && !e.Msg.OK:
			latest.refused = latest.refused || e.Msg.From == latest.to
			if leader := field(e.Msg.Fields, "leader"); leader == "none" || leader == "" {
				tell(n, words.Say("why.client.no-leader", m.Name(e.Msg.From)))
			} else {
				tell(n, words.Say("why.client.redirected", m.Name(e.Msg.From), trace.Clip(leader, longText)))
			}
		case e.Kind == trace.Drop || e.Kind == trace.Hold:
			tell(n, r.tell(n))
		}
	}
	if c.tries > 1 {
		w.Lines = append(w.Lines, words.Say("why.client.attempts", c.tries))
	}
	if c.returned != 0 {
		tell(last, r.tell(last))
	} else if op.Once {
		w.Lines = append(w.Lines, words.Say("why.client.once"))
	}
	if c.returned == 0 && decision != 0 {
		why := r.whyEvent(decision)
		w.Lines, w.Section = append(w.Lines, why.Lines...), why.Section
	}
	w.Steps = w.Steps[max(len(w.Steps)-check.MaxStory, 0):]
	return w
}

// belongsToAnother reports whether a client's message is known to be about an earlier operation.
func belongsToAnother(msg *trace.Message, op *trace.Op) bool {
	seq := field(msg.Fields, "seq")
	return seq != "" && op.Seq != 0 && seq != strconv.FormatUint(op.Seq, 10)
}

// whySent words the event in which a client sends its request, given the attempt before.
// The simulator's clients send later than the cause only when their timer fires.
func (r *Run) whySent(n int, before attempt) words.Phrase {
	e := r.event(n)
	client, to := r.endName(0, e.Msg), r.head.Name(e.Msg.To)
	switch {
	case before.sent == 0:
		return r.tell(n)
	case !r.driven() || e.Cause == 0 || r.timeOf(e.Cause) == e.Time:
		return words.Say("why.client.retries", client, to)
	case before.refused:
		return words.Say("why.client.waited", client, to)
	}
	return words.Say("why.client.timed-out", client, int((e.Time-r.timeOf(before.sent))/trace.Millisecond), r.head.Name(before.to), to)
}
