package check

import (
	"slices"
	"sort"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
)

// A search's memory grows with the square of a history's length, so a key is
// checked a window at a time. That rests on two implications:
//
//   - If the operations of a window can be ordered after those settled so far,
//     the whole history up to there is linearizable.
//   - If they cannot be ordered even from an unknown value, with every earlier
//     write that overlaps them optional, it is not.
//
// While neither holds, the window grows backwards, in the end to the whole history.
const (
	stride = 128 // returns that a window adds
	lag    = 32  // its last returns stay unsettled, since later reads may reorder them

	// maxLingering is the most open writes that skim searches among, which keeps it linear.
	maxLingering = 1024
)

// register is the history of one key, with what has been worked out about it.
type register struct {
	key      *key
	taken    int32        // the key's last link that is in these two
	writes   []*operation // in order of call
	returned []*operation // in order of return, with the writes that failed

	// last has each client's latest operation among returned[:listed] that succeeded.
	last    map[*client]*operation
	listed  int
	written vocabulary

	// settled starts a valid order of the history up to the checked'th return.
	settled []*operation
	checked int
	// Of writes[:passed], which were called by then, only lingering were still open.
	passed    int
	lingering []*operation
	stuck     bool // the search after that ran out of budget
	skimmed   int  // the returns in which skim has found no violation
}

// lastOf returns a client's latest operation that succeeded, if that returned no earlier than an event.
func (r *register) lastOf(c *client, since int32) *operation {
	if r.last == nil {
		r.last = map[*client]*operation{}
	}
	for _, o := range r.returned[r.listed:] {
		if !o.failed && o.ret.event >= since {
			r.last[o.client] = o
		}
	}
	if r.listed = len(r.returned); r.last[c] == nil || r.last[c].ret.event < since {
		return nil
	}
	return r.last[c]
}

// horizon is the event number of the nth return, or 0.
func (r *register) horizon(n int) int32 {
	if n == 0 {
		return 0
	}
	return r.returned[n-1].ret.event
}

// check judges the history before an event. If that is illegal, so are its first n
// returns, and no fewer that a search could refute. Windows end at fixed places,
// so that the result does not depend on how often it was asked for.
func (r *register) check(event int32) (result outcome, n int) {
	last := max(returnedBefore(r.returned, event), r.checked)
	for !r.stuck {
		n = min(r.checked+stride, last)
		result, kept, order := r.decide(n)
		switch full := n == r.checked+stride; {
		case result == illegal:
			return illegal, r.firstIllegal(n)
		case result == undecided:
			r.stuck = full
			return r.skim(last)
		case !full:
			return legal, n
		}
		r.settle(kept, order, n)
	}
	return r.skim(last)
}

// firstIllegal returns the first return after which the history is illegal, given
// that it is by the nth. That is nearly always the first that does not follow on
// from the settled operations, which takes far less to find.
func (r *register) firstIllegal(n int) int {
	fails := func(n int) bool {
		result, _, _ := r.decide(n)
		return result == illegal
	}
	suspect := firstOf(r.checked, n, func(n int) bool {
		result, _ := r.attempt(r.standing(r.horizon(n)), n, true).search(searchBudget)
		return result != legal
	})
	if suspect == n || fails(suspect) {
		return suspect
	}
	return firstOf(suspect, n, fails)
}

// firstOf returns the least number above from that fails, given that to does.
func firstOf(from, to int, fails func(int) bool) int {
	return from + 1 + sort.Search(to-from-1, func(i int) bool { return fails(from + 1 + i) })
}

// skim goes on, up to the last'th return, after a search that ran out of budget. It
// finds the violations that show in a short window, whatever came before.
func (r *register) skim(last int) (result outcome, n int) {
	for r.skimmed = max(r.skimmed, r.checked); ; r.skimmed = n {
		from, searchable := max(r.skimmed-lag, 0), len(r.lingering) <= maxLingering
		if r.stuck && searchable {
			r.pass(r.horizon(r.skimmed))
		}
		fails := func(n int) bool {
			return r.unwritten(from, n) != nil || searchable && r.relaxed(from, n).failsWithin(shortBudget)
		}
		if n = max(min(r.skimmed+lag, last), r.skimmed); fails(n) {
			return illegal, firstOf(r.skimmed, n, fails)
		} else if n < r.skimmed+lag {
			return undecided, 0
		}
	}
}

func (r *register) settle(kept int, order []*operation, n int) {
	for _, o := range r.settled[kept:] {
		o.rank = 0
	}
	for len(order) > 0 && order[len(order)-1].ret.event > r.horizon(n-lag) {
		order = order[:len(order)-1]
	}
	r.settled, r.checked = append(r.settled[:kept], order...), n
	for i, o := range order {
		o.rank = int32(kept + i + 1)
	}
	r.pass(r.horizon(n))
}

// pass moves lingering on to an event, before which no window will end again.
func (r *register) pass(end int32) {
	called := calledBy(r.writes, end)
	r.lingering = slices.DeleteFunc(append(r.lingering, r.writes[r.passed:called]...), func(o *operation) bool { return o.ret.event <= end })
	r.passed = called
}

// standing returns how many of the settled operations still stand at an event.
// A write that was open when it was settled may since have failed, or have turned
// out to follow another.
func (r *register) standing(event int32) int {
	count := len(r.settled)
	for _, o := range r.lingering {
		p := o.after()
		tooEarly := p != nil && p.ret.event <= event && (p.rank == 0 || p.rank > o.rank)
		if o.rank != 0 && (o.failedBy(event) || tooEarly) {
			count = min(count, int(o.rank)-1)
		}
	}
	return count
}

// decide judges the history up to the nth return. If it is legal, the first
// kept of the settled operations and then order are a witness.
func (r *register) decide(n int) (result outcome, kept int, order []*operation) {
	standing := r.standing(r.horizon(n))
	for back := 0; ; back = max(4*back, lag) {
		kept = max(standing-back, 0)
		from := r.settledReturns(kept)
		result, order = r.attempt(kept, n, back == 0).search(searchBudget)
		switch {
		case result == legal:
			return legal, kept, order
		case back == 0 && r.unwritten(from, n) != nil:
			return illegal, 0, nil
		case kept == 0:
			return result, 0, nil
		case r.relaxed(from, n).failsWithin(searchBudget):
			return illegal, 0, nil
		case result == undecided:
			return undecided, 0, nil
		}
	}
}

// attempt returns the window from the first kept of the settled operations to the nth return.
func (r *register) attempt(kept, n int, first bool) window {
	from := r.settledReturns(kept)
	// A write that has long been open seldom matters, so the first try leaves it out.
	var since int32
	if first && kept > 0 {
		since = r.horizon(max(from-stride, 0))
	}
	return r.resume(r.window(from, n, since), kept)
}

// settledReturns counts the first returns whose operations, unless they failed, are
// all among the first kept of the settled ones.
func (r *register) settledReturns(kept int) int {
	// Everything that returned before the lag of the last window is settled.
	n := max(r.checked-lag, 0)
	for _, o := range r.settled[kept:] {
		n = returnedBefore(r.returned[:n], o.ret.event)
	}
	return n
}

// resume makes a window go on from the first kept of the settled operations.
func (r *register) resume(w window, kept int) window {
	w.ops = slices.DeleteFunc(w.ops, func(o *operation) bool { return o.rank != 0 && int(o.rank) <= kept })
	if slices.ContainsFunc(w.ops, (*operation).reads) {
		w.start = valueAfter(r.settled[:kept])
	}
	return w
}

// window returns the operations of the returns after the from'th up to the nth,
// and the writes called after since that are open then and that those may have read.
func (r *register) window(from, n int, since int32) window {
	end := r.horizon(n)
	const few = 4
	done := slices.DeleteFunc(append(make([]*operation, 0, n-from+few), r.returned[from:n]...), func(o *operation) bool { return o.failed })
	var open []*operation
	for _, writes := range [...][]*operation{r.lingering[calledBy(r.lingering, since):], r.writes[r.passed:calledBy(r.writes, end)]} {
		for _, o := range writes {
			if o.ret.event > end {
				open = append(open, o)
			}
		}
	}
	return window{ops: withSources(done, open), end: end}
}

// withSources adds to ops those of the writes that they may have read, directly or
// by way of a cas among the writes.
func withSources(ops, writes []*operation) []*operation {
	for asked := 0; asked < len(ops); {
		readers := ops[asked:]
		asked = len(ops)
		writes = slices.DeleteFunc(writes, func(o *operation) bool {
			read := isRead(o, readers)
			if read {
				ops = append(ops, o)
			}
			return read
		})
	}
	return ops
}

// calledBy returns how many of ops, which are in order of call, were called by an event.
func calledBy(ops []*operation, event int32) int {
	return sort.Search(len(ops), func(i int) bool { return ops[i].start > event })
}

// returnedBefore returns how many of ops, which are in order of return, did so before an event.
func returnedBefore(ops []*operation, event int32) int {
	return sort.Search(len(ops), func(i int) bool { return ops[i].ret.event >= event })
}

// relaxed returns a window that is legal if the history up to the nth return
// is, whatever happened up to the from'th.
func (r *register) relaxed(from, n int) window {
	w := r.window(from, n, 0)
	w.begin = r.horizon(from)
	w.ops = slices.DeleteFunc(w.ops, func(o *operation) bool { return o.isGet() && o.start <= w.begin })
	return w
}

// isRead reports whether any other of ops may have seen the write.
func isRead(write *operation, ops []*operation) bool {
	return slices.ContainsFunc(ops, func(o *operation) bool {
		if !o.reads() || o == write || o.ret.event < write.start {
			return false
		}
		if write.kind == trace.OpAppend {
			return strings.Contains(o.seen(), write.value)
		}
		return strings.HasPrefix(o.seen(), write.value)
	})
}

func valueAfter(order []*operation) string {
	from := len(order)
	for from > 0 {
		if from--; order[from].kind != trace.OpAppend {
			break
		}
	}
	var value strings.Builder
	for _, o := range order[from:] {
		value.WriteString(o.value)
	}
	return value.String()
}
