package check

// This file writes the notes of a summary: what looks wrong short of a
// violation, and where the trace shows too little. A healthy run gets none.

import (
	"fmt"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	atEvent = words.Get("place.event")
	atLine  = words.Get("place.line")
)

// placedPhrase fills in a sentence whose first value is a place: a line of the
// input, or else an event.
func (c *Checker) placedPhrase(w *words.Wording, at moment, values ...any) words.Phrase {
	unit, place := atEvent, fmt.Sprint(at.event)
	if at.line != 0 {
		unit, place = atLine, fmt.Sprint(at.line)
	}
	if len(c.header.Files) > 1 && at.line != 0 {
		place += " (" + trace.Clean(c.fileName(at)) + ")"
	}
	if at.source != 0 {
		place += " (" + shorten(c.sources.name(at.source)) + ")"
	}
	return w.With(slices.Insert(values, 0, any(unit.With(place)))...)
}

// span is a stretch of a run: in time, or in events if the trace has no times.
type span struct {
	time   trace.Time
	events int32
}

var (
	// printingLag is how far apart the lines of one step may be.
	printingLag = span{50 * trace.Millisecond, 50}
	// shortWait is more than an election timeout.
	shortWait = span{trace.Second, 300}
	// longWait is more than several elections take.
	longWait = span{3 * trace.Second, 1000}
)

func (c *Checker) exceeds(from, to moment, s span) bool {
	if c.state.Time == 0 {
		return to.event-from.event > s.events
	}
	return to.time-from.time > s.time
}

var (
	noteUnseenLeader = words.Get("summary.unseen-leader")
	noteNoLogs       = words.Get("summary.no-logs")
	noteTermless     = words.Get("summary.silent")
	noteOneNode      = words.Get("summary.one-node")
	noteNoData       = words.Get("summary.no-data")
	noteDisjoint     = words.Get("summary.disjoint-quorums")
	noteNoApplies    = words.Get("summary.no-applies")
)

// noter collects the notes of one summary.
type noter struct {
	*Checker
	*Summary
	notes []words.Phrase
}

func (n *noter) add(w *words.Wording, values ...any) { n.notes = append(n.notes, w.With(values...)) }

func (n *noter) addAt(w *words.Wording, at moment, values ...any) {
	n.notes = append(n.notes, n.placedPhrase(w, at, values...))
}

func (c *Checker) notes(s *Summary) []words.Phrase {
	n := &noter{Checker: c, Summary: s}
	n.noteQuorumSizes()
	n.noteAnomalies()
	n.noteStalls()
	if !c.has(trace.FactOrder) {
		n.noteGaps()
	}
	return n.notes
}

// noteQuorumSizes is for sizes with which an election quorum need not meet every other quorum.
func (n *noter) noteQuorumSizes() {
	for _, config := range slices.Concat([]trace.Config{n.state.Initial}, n.memberships) {
		voters := config.Voters.Len()
		election, commit := trace.QuorumSize(config.Voters, config.ElectionQuorum), trace.QuorumSize(config.Voters, config.CommitQuorum)
		if election+min(election, commit) <= voters {
			n.add(noteDisjoint, voters, election, commit)
			return
		}
	}
}

func (n *noter) noteAnomalies() {
	for kind := range anomalyKinds {
		note := n.tally.anomalies[kind].note
		for i := range n.nodes {
			for _, s := range []*suspicion{&n.nodes[i].past.overrated, &n.nodes[i].past.unyielding} {
				// A follower prints its copy before it replies, so the end of the trace does not explain a matchIndex.
				if note.Wording == nil && s.kind == kind && (n.stands(s) || kind == falseMatch && s.since.event != 0 && len(n.header.Files) < 2) {
					note = s.note
				}
			}
		}
		if note.Wording != nil {
			n.notes = append(n.notes, note)
		}
	}
}

func (n *noter) noteGaps() {
	alone := len(n.Nodes) == 1 && n.state.Initial.Voters.Len() != 1
	if alone {
		n.add(noteOneNode)
	}
	// Nobody can make etcd print more.
	if n.header.Source == "etcd" {
		return
	}
	if n.Committed > 0 && n.Leaders == 0 {
		n.add(noteUnseenLeader)
	}
	if n.Committed > 0 && n.lastIndex() == 0 {
		n.add(noteNoLogs)
	}
	// Each leader may append one no-op, which has no data.
	if n.seen[trace.Append] > 0 && !n.tally.hasData && n.lastIndex() > uint64(n.Leaders) {
		n.addAt(noteNoData, n.tally.firstEntry)
	}
	if n.Committed > 0 && n.seen[trace.Apply] == 0 {
		n.add(noteNoApplies)
	}
	termless := n.state.Where(func(node *trace.Node) bool { return node.Term == 0 && !node.Down })
	if voters := n.state.Initial.AllVoters(); voters != 0 {
		termless &= voters
	}
	if termless != 0 && !alone && !n.testEnded(trace.Passed) {
		n.add(noteTermless, n.names(termless))
	}
}

// lastIndex is the end of the longest log.
func (n *noter) lastIndex() (last uint64) {
	for _, node := range n.Nodes {
		last = max(last, node.Last)
	}
	return last
}
