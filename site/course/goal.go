package course

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
)

// goal is met at the first event that a watcher accepts, or else at the first
// breach of an invariant.
type goal struct {
	newWatcher func() watcher
	invariant  string
}

// watcher is shown each event of one run, with the state after it.
type watcher func(*trace.State, *trace.Event) bool

func watching(newWatcher func() watcher) goal { return goal{newWatcher: newWatcher} }

func violating(invariant string) goal { return goal{invariant: invariant} }

func count(s *trace.State, is func(trace.Node) bool) (n int) {
	for _, node := range s.Nodes {
		if is(node) {
			n++
		}
	}
	return n
}

func isMajority(s *trace.State, n int) bool { return 2*n > len(s.Nodes) }

func twoLeaders() watcher {
	return func(s *trace.State, _ *trace.Event) bool {
		return count(s, func(n trace.Node) bool { return n.Role == trace.Leader }) >= 2
	}
}

func allVotedNoneWon() watcher {
	return func(s *trace.State, e *trace.Event) bool {
		return e.Kind == trace.Vote && !slices.ContainsFunc(s.Nodes, func(n trace.Node) bool {
			return n.Term != s.Nodes[0].Term || n.Vote == 0 || isMajority(s, count(s, func(m trace.Node) bool { return m.Vote == n.Vote }))
		})
	}
}

func repeatSkipped() watcher {
	return func(_ *trace.State, e *trace.Event) bool { return e.Kind == trace.Apply && e.Skipped }
}

func snapshotInstalled() watcher {
	return func(_ *trace.State, e *trace.Event) bool {
		return e.Kind == trace.Snapshot && e.Installed && !e.Restored
	}
}

func shortestElected() watcher {
	return func(s *trace.State, e *trace.Event) bool {
		return e.Kind == trace.Become && e.Role == trace.Leader &&
			count(s, func(n trace.Node) bool { return n.Log.LastIndex() <= s.Node(e.Node).Log.LastIndex() }) == 1
	}
}

// majorityOverwritten counts only copies that are on disk: losing any other in
// a crash is no feat.
func majorityOverwritten() watcher {
	type position struct{ index, term uint64 }
	onMajority := map[position]bool{}
	synced := map[trace.NodeID]trace.Log{} // as of each node's latest sync
	return func(s *trace.State, e *trace.Event) bool {
		switch e.Kind {
		case trace.Sync:
			log := s.Node(e.Node).Log.Through(e.Index)
			synced[e.Node] = log
			for entry := log.Last(); entry != nil && !onMajority[position{entry.Index, entry.Term}]; entry = entry.Prev() {
				copies := count(s, func(n trace.Node) bool { return n.Synced >= entry.Index && n.Log.At(entry.Index).Term == entry.Term })
				onMajority[position{entry.Index, entry.Term}] = isMajority(s, copies)
			}
		case trace.Truncate:
			lost := synced[e.Node].At(e.Index)
			return !e.Restored && lost != nil && onMajority[position{lost.Index, lost.Term}]
		default:
		}
		return false
	}
}
