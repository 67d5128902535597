package check

// This file tells whether a violation of linearizability in merged files rests on
// their clocks. It does if an order exists that keeps the order within each file.

import (
	"math"
	"slices"
	"sort"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	storyClocks      = words.Get("story.clocks")
	storyMaybeClocks = words.Get("story.maybe-clocks")
)

// clockSteps returns the step, if any, that says how the violation at the nth
// return depends on the clocks.
func (c *Checker) clockSteps(r *register, n int, culprits []*operation) []Step {
	if len(c.header.Files) < 2 {
		return nil
	}
	last := r.returned[n-1]
	s, whole := r.skewed(n)
	result, worst := s.search(math.MaxInt64, 0)
	if result == legal && worst.ret != nil {
		allows := func(skew trace.Time, since int32) bool {
			result, pair := s.search(skew, since)
			if result == legal && pair.ret != nil {
				worst = pair
			}
			return result == legal
		}
		// The pair that matters is the one that is left with the least skew, for the fewest calls.
		sort.Search(int(worst.gap()), func(skew int) bool { return allows(trace.Time(skew), 0) })
		since := worst.call.call.event + 1
		sort.Search(int(c.now.event-since+1), func(i int) bool { return !allows(worst.gap(), since+int32(i)) })
		return []Step{c.step(worst.ret.ret, storyClocks.With(c.fileAndLine(worst.ret.ret), worst.gap(), c.fileAndLine(worst.call.call)), int(worst.call.call.event))}
	}
	elsewhere := func(o *operation) bool { return o.call.file != last.ret.file }
	if result == illegal && whole || !slices.ContainsFunc(culprits, elsewhere) {
		return nil
	}
	return []Step{c.step(last.ret, storyMaybeClocks.With())}
}

// skewedWindow is a window whose operations all overlap, so that precedes alone orders them.
type skewedWindow struct {
	window
	originals map[*operation]*operation
}

// skewed returns the end of the history up to the nth return, with the later writes
// that it may have read. It reports whether that leaves nothing out.
func (r *register) skewed(n int) (s skewedWindow, whole bool) {
	const reach = 2 * stride
	kept := max(r.standing(never)-reach, 0)
	from := r.settledReturns(kept)
	if r.stuck {
		return s, false
	}
	s = skewedWindow{window{end: r.horizon(n)}, map[*operation]*operation{}}
	called := calledBy(r.writes, s.end)
	later := min(called+reach, len(r.writes))
	var done, open []*operation
	for _, o := range slices.Concat(r.returned[from:n], slices.DeleteFunc(slices.Clone(r.writes[:later]), func(o *operation) bool { return o.ret.event <= s.end })) {
		twin := *o
		twin.start, s.originals[&twin] = 0, o
		switch {
		case o.failed:
		case o.ret.event <= s.end:
			done = append(done, &twin)
		default:
			open = append(open, &twin)
		}
	}
	s.ops = withSources(done, open)
	s.window = r.resume(s.window, kept)
	return s, kept == 0 && later == len(r.writes)
}

// inversion is an operation that returned before another was called, and is ordered after it.
type inversion struct{ ret, call *operation }

func (i inversion) gap() trace.Time { return i.call.call.time - i.ret.ret.time }

func (i inversion) outweighs(j inversion) bool {
	return i.gap() > j.gap() || i.gap() == j.gap() && i.call.call.event < j.call.call.event
}

// search looks for an order if the clocks of two files may differ by less than
// skew, or by just that for the calls since an event. Of the inversions in that
// order it returns the first with the widest gap.
func (s skewedWindow) search(skew trace.Time, since int32) (result outcome, worst inversion) {
	if s.ops == nil {
		return undecided, worst
	}
	s.precedes = func(p, o *operation) bool {
		if p.client == o.client {
			return p.ret.event < o.call.event
		}
		gap := inversion{p, o}.gap()
		tooWide := gap > skew || gap == skew && o.call.event < since
		return p.ret.event < s.originals[o].start && (p.ret.file == o.call.file || tooWide)
	}
	result, order := s.window.search(10 * shortBudget)
	for i, o := range order {
		for _, p := range order[i+1:] {
			if pair := (inversion{p, o}); p.ret.event < s.originals[o].start && (worst.ret == nil || pair.outweighs(worst)) {
				worst = pair
			}
		}
	}
	return result, worst
}
