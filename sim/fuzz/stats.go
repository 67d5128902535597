package fuzz

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
)

// Stats adds up what runs did. A search that reaches nothing proves nothing, and
// these counts show it.
type Stats struct {
	Seeds, Events, Messages uint64
	Simulated               trace.Time

	reached   [len(states)]uint64
	unchecked [mostChecks]uint64 // in the order of check.All
}

const mostChecks = 32

var checks = check.All()

// Count is how often a state was reached.
type Count struct {
	Name string
	N    uint64
	// ByDecision says that only a Raft that reports its decisions shows it.
	ByDecision bool
}

// The states that are told from plain events.
const (
	progressed = iota
	completed
	lostUnsynced
	configUndone
	restartedFromSnapshot
	jointSnapshot
	chunked
	wiped
	won
	advanced
	cutBack
	snapshotTaken
	snapshotInstalled
)

// states lists what is counted: first those above, then those that a decision shows.
var states = [...]struct{ name, reason string }{
	progressed:            {name: "healed periods with progress"},
	completed:             {name: "client operations completed"},
	lostUnsynced:          {name: "crashes that lost entries"},
	configUndone:          {name: "configurations undone"},
	restartedFromSnapshot: {name: "restarts from a snapshot"},
	jointSnapshot:         {name: "snapshots of a joint configuration"},
	chunked:               {name: "snapshot chunks other than the last"},
	wiped:                 {name: "nodes wiped"},
	won:                   {name: "elections won"},
	advanced:              {name: "commits"},
	cutBack:               {name: "truncations"},
	snapshotTaken:         {name: "snapshots taken"},
	snapshotInstalled:     {name: "snapshots installed"},
	{"votes refused for a stale log", "vote-refused-log"},
	{"votes ignored for a live leader", "vote-ignored"},
	{"pre-votes refused for a live leader", "pre-vote-refused-leader"},
	{"step-downs by check-quorum", "quorum-lost"},
	{"transfers", "told-to-stand"},
	{"transfers abandoned", "transfer-abandoned"},
	{"commits withheld for an old term", "commit-withheld"},
	{"repeated appends", "append-repeated"},
	{"backtracks past a term", "backtracked-past-term"},
	{"stale rejections", "stale-rejection"},
	{"snapshots installed over a log", "snapshot-replaces-log"},
	{"snapshots installed under a log", "snapshot-keeps-log"},
	{"stale snapshots ignored", "snapshot-stale"},
	{"logs kept for a follower", "log-kept"},
	{"single-server changes", "change-direct"},
	{"joint configurations", "joint-committed"},
	{"promotions that waited", "promotion-waits"},
	{"promotions after a round of catching up", "promotion-ready"},
	{"removed nodes told", "removed-told"},
	{"leaders that removed themselves", "leader-removed"},
	{"reads confirmed by a round", "read-confirmed"},
	{"reads that waited for the next round", "read-awaits-next-round"},
	{"lease reads", "read-leased"},
	{"repeated requests skipped", "request-repeated"},
}

var stateByReason = func() map[string]int {
	byReason := map[string]int{}
	for i, state := range states {
		byReason[state.reason] = i
	}
	return byReason
}()

// Reached returns every counted state, in a fixed order.
func (s *Stats) Reached() []Count {
	counts := make([]Count, len(states))
	for i, state := range states {
		counts[i] = Count{state.name, s.reached[i], state.reason != ""}
	}
	return counts
}

// Add adds the figures of other runs.
func (s *Stats) Add(other Stats) {
	s.Seeds += other.Seeds
	s.Events += other.Events
	s.Messages += other.Messages
	s.Simulated += other.Simulated
	for i, n := range other.reached {
		s.reached[i] += n
	}
	for i, n := range other.unchecked {
		s.unchecked[i] += n
	}
}

// Unchecked returns, for each check that some run has not passed, how many have not.
func (s *Stats) Unchecked() (counts []Count) {
	for i, c := range checks {
		if s.unchecked[i] > 0 {
			counts = append(counts, Count{Name: c.ID, N: s.unchecked[i]})
		}
	}
	return counts
}

func (s *Stats) countUnchecked(report *check.Report) {
	for _, id := range slices.Concat(report.Unchecked, report.Unknown) {
		s.unchecked[slices.IndexFunc(checks, func(c check.Info) bool { return c.ID == id })]++
	}
}

func (s *Stats) countSnapshot(e *trace.Event) {
	switch {
	case e.Restored:
		s.reach(restartedFromSnapshot)
		return
	case e.Installed:
		s.reach(snapshotInstalled)
	default:
		s.reach(snapshotTaken)
	}
	if e.Config != nil && e.Config.Joint() {
		s.reach(jointSnapshot)
	}
}

func (s *Stats) reach(state int) { s.reached[state]++ }

// count takes an event, and the state before it.
func (s *Stats) count(e *trace.Event, before *trace.State) {
	switch e.Kind {
	case trace.Send:
		s.Messages++
		if e.Msg.Type == trace.InstallSnapshotReply && !e.Msg.OK {
			s.reach(chunked)
		}
	case trace.Decision:
		if state, counted := stateByReason[e.Text]; counted {
			s.reach(state)
		}
	case trace.Wipe:
		s.reach(wiped)
	case trace.Become:
		if e.Role == trace.Leader {
			s.reach(won)
		}
	case trace.Commit:
		if before.Node(e.Node).Role == trace.Leader {
			s.reach(advanced)
		}
	case trace.Return:
		s.reach(completed)
	case trace.Truncate:
		if e.Restored {
			s.reach(lostUnsynced)
		} else {
			s.reach(cutBack)
		}
		if config := before.Node(e.Node).Log.ConfigEntry(); config != nil && config.Index >= e.Index {
			s.reach(configUndone)
		}
	case trace.Snapshot:
		s.countSnapshot(e)
	default:
	}
}
