package fuzz

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
)

// Shrink returns a shorter run that fails the same check, and from which no
// single action can be removed. If ctx ends first, it returns the best so far.
func Shrink(ctx context.Context, f *Failure) *Failure {
	s := &shrinker{ctx: ctx, best: *f}
	s.best.Trace, s.best.Replicas = nil, nil
	s.accept(s.best)
	for shrunk := true; shrunk; {
		shrunk = s.removeActions() || s.plainerSettings() || s.forgetAbsentNodes() || s.plainerTimes() || s.removePairs()
	}
	return &s.best
}

type shrinker struct {
	ctx  context.Context
	best Failure
}

// slack lets a candidate fail a little later than the best run does.
const slack = 100 * ms

// accept plays a candidate. If that fails the check, it becomes the best run,
// without the actions that did not apply and without all that follows the breach.
func (s *shrinker) accept(f Failure) bool {
	if s.ctx.Err() != nil {
		return false
	}
	f.end += slack
	violations, applied, err := f.replay(sim.Options{Terse: true})
	if err != nil {
		return false
	}
	i := check.IndexOf(violations, f.Invariant)
	if i < 0 {
		return false
	}
	f.end = violations[i].Time
	f.history = slices.DeleteFunc(applied, func(a sim.Timed) bool { return a.At > f.end })
	s.best = f
	return true
}

func (s *shrinker) acceptHistory(history []sim.Timed) bool {
	f := s.best
	f.history = history
	return s.accept(f)
}

func without(history []sim.Timed, from, to int) []sim.Timed {
	return slices.Concat(history[:from], history[to:])
}

// removeActions tries ever shorter stretches, down to single actions.
func (s *shrinker) removeActions() (shrunk bool) {
	for size := max(len(s.best.history)/2, 1); size > 0; size /= 2 {
		for to := len(s.best.history); to > 0; to -= size {
			if to = min(to, len(s.best.history)); to > 0 {
				shrunk = s.acceptHistory(without(s.best.history, max(to-size, 0), to)) || shrunk
			}
		}
	}
	return shrunk
}

// removePairs finds two actions that can only go together, such as a fault and its repair.
func (s *shrinker) removePairs() bool {
	const longest = 60 // the pairs of more actions take too long
	history := s.best.history
	for j := 1; j < len(history) && len(history) <= longest; j++ {
		for i := range j {
			if s.acceptHistory(without(without(history, j, j+1), i, i+1)) {
				return true
			}
		}
	}
	return false
}

// plainerSettings takes the highest node away, and puts settings back to their
// defaults, so that those left over are the ones that matter.
func (s *shrinker) plainerSettings() (shrunk bool) {
	fewer := s.best
	fewer.settings.Nodes--
	if sizes := fewer.settings.Raft.Profile().Sizes; sizes != nil {
		fewer.settings.Nodes = sizes[0]
	}
	shrunk = fewer.settings.Nodes < s.best.settings.Nodes && s.accept(fewer)

	defaults := sim.Defaults(s.best.settings.Raft)
	for _, doc := range sim.SettingDocs() {
		f, usual := s.best, defaults.Value(doc.Name)
		if doc.Name != "nodes" && f.settings.Value(doc.Name) != usual &&
			f.settings.Configure(append([]string{"set", doc.Name}, strings.Fields(usual)...)...) == nil {
			shrunk = s.accept(f) || shrunk
		}
	}
	return shrunk
}

// forgetAbsentNodes takes the nodes that the cluster no longer has out of lists, as in "partition S3 S4".
func (s *shrinker) forgetAbsentNodes() (shrunk bool) {
	for i := 0; i < len(s.best.history); i++ {
		words := strings.Fields(s.best.history[i].String())
		kept := slices.DeleteFunc(slices.Clone(words), func(word string) bool {
			id, err := strconv.ParseUint(word[1:], 10, 64)
			return err == nil && id > s.best.settings.Nodes && word == sim.NodeName(trace.NodeID(id))
		})
		if action, err := sim.ParseAction(kept...); err == nil && len(kept) < len(words) {
			history := slices.Clone(s.best.history)
			history[i].Action = action
			shrunk = s.acceptHistory(history) || shrunk
		}
	}
	return shrunk
}

// plainerTimes moves actions on to whole milliseconds.
func (s *shrinker) plainerTimes() (shrunk bool) {
	for i := 0; i < len(s.best.history); i++ {
		if at := s.best.history[i].At; at%ms != 0 {
			history := slices.Clone(s.best.history)
			for j := i; j < len(history); j++ {
				history[j].At = max(history[j].At, roundUp(at))
			}
			shrunk = s.acceptHistory(history) || shrunk
		}
	}
	return shrunk
}

func roundUp(t trace.Time) trace.Time { return (t + ms - 1) / ms * ms }
