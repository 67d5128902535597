package check

import "github.com/raft-playground/raft-playground/trace"

// rejections counts the appends that one follower refused.
type rejections struct {
	total   int // by its replies
	lowered int // by its leader's next index

	// A streak is refusals in a row, each one entry below the last. Those that
	// repeat an index may all have been under way at once, so they count apart.
	streak, longest, repeats streak
	index                    uint64 // at which it last refused

	// Its leader's latest indexes for it, and that leader's term.
	next, match, term uint64
}

type streak struct {
	count      int
	start, end moment
}

func (s *streak) extend(now moment) {
	if s.count, s.end = s.count+1, now; s.count == 1 {
		s.start = now
	}
}

func (r *rejections) backUp(now moment) {
	if r.streak.extend(now); r.streak.count > r.longest.count {
		r.longest = r.streak
	}
}

// repliesAreKnown reports whether a reply that is not OK is a refusal, as
// opposed to one whose outcome the trace leaves out.
func (c *Checker) repliesAreKnown() bool { return c.tally.acks > 0 || c.has(trace.FactMessages) }

func (c *Checker) countReply(rec *nodeRecord, reply *trace.Message) {
	r := &rec.rejections
	if reply.OK {
		c.tally.acks++
		r.streak.count, r.repeats.count = 0, 0
		return
	}
	r.total++
	rec.past.rejected = c.now
	// An append of an earlier term is refused whatever the log holds.
	request := rec.past.received.msg
	if request == nil || request.Type != trace.AppendEntries || rec.past.received.isStale() {
		return
	}
	switch request.Index {
	case r.index:
		r.repeats.extend(c.now)
	case r.index - 1:
		r.repeats.count = 0
		r.backUp(c.now)
	default:
		r.streak.count, r.repeats.count = 0, 0
	}
	r.index = request.Index
}

func (c *Checker) countLowering(e *trace.Event) {
	r, term := &c.record(e.Peer).rejections, c.state.Node(e.Node).Term
	if c.tally.acks == 0 && e.Next != 0 {
		if term == r.term && e.Next < r.next {
			r.lowered++
		}
		if term == r.term && e.Next == r.next-1 {
			r.backUp(c.now)
		} else if term != r.term || e.Next != r.next {
			r.streak.count = 0
		}
	}
	r.next, r.match, r.term = e.Next, e.Index, term
}
