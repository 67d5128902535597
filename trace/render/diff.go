package render

import "github.com/raft-playground/raft-playground/trace"

// Difference is where two runs part.
type Difference struct {
	// A and B are the numbers of the first events that differ. One is 0 if that
	// run has ended there.
	A, B int
	// SharedA and SharedB number, in each run, the last event that both have, or are 0.
	SharedA, SharedB int
}

// Diff finds where two runs part, or returns nil if they do not. It compares
// what happened: not events that are only for display, not what only one of the
// sources can report, and not how nodes and messages are numbered. Times count
// only if both runs have true ones.
func Diff(a, b *trace.Trace) *Difference { return DiffAfter(a, b, 0, 0) }

// DiffAfter is Diff for runs that are known to agree in their first so many events.
func DiffAfter(a, b *trace.Trace, sharedA, sharedB int) *Difference {
	var (
		d      = Difference{SharedA: sharedA, SharedB: sharedB}
		facts  = a.Facts & b.Facts
		wa, wb = wording{state: Cast(a), limit: trace.MaxText}, wording{state: Cast(b), limit: trace.MaxText}
	)
	for {
		d.A, d.B = nextFact(a, d.SharedA, facts), nextFact(b, d.SharedB, facts)
		if d.A == 0 && d.B == 0 {
			return nil
		}
		if d.A == 0 || d.B == 0 {
			return &d
		}
		x, y := a.Event(d.A), b.Event(d.B)
		if facts.Has(trace.FactTiming) && x.Time != y.Time || x.Kind != y.Kind {
			return &d
		}
		if x.Payload == nil || y.Payload == nil {
			x.Payload, y.Payload = nil, nil
		}
		if x.Msg != nil && (len(x.Msg.Fields) == 0 || len(y.Msg.Fields) == 0) {
			x.Msg, y.Msg = bare(*x.Msg), bare(*y.Msg)
		}
		if wa.sentence(&x) != wb.sentence(&y) {
			return &d
		}
		d.SharedA, d.SharedB = d.A, d.B
	}
}

func bare(m trace.Message) *trace.Message {
	m.Fields = nil
	return &m
}

// nextFact returns the number of the first event after event n that Diff compares, or 0.
func nextFact(t *trace.Trace, n int, facts trace.Facts) int {
	for n++; n <= t.Len(); n++ {
		switch kind := t.KindOf(n); {
		case kind == trace.Boot, kind == trace.Note, kind == trace.Unsure, !Normal.Shows(kind):
		case kind == trace.Sync && !facts.Has(trace.FactSyncs):
		default:
			return n
		}
	}
	return 0
}
