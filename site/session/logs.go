package session

import (
	"slices"
	"sort"

	"github.com/raft-playground/raft-playground/trace"
)

// Logs is the nodes' logs as a grid. Near the place of interest a column is one
// index; the rest is folded, by term as far as there is room.
type Logs struct {
	Columns [][2]uint64 `json:"columns" js:"nonnull"` // the first and the last index of each
	Rows    []LogRow    `json:"rows"`
	// Leader is the node whose next and match indexes the rows give, or 0.
	Leader int `json:"leader"`
}

// LogRow is one node's log, with a cell for each column that it reaches.
type LogRow struct {
	Cells []Cell `json:"cells"`
	Next  uint64 `json:"next,omitempty"`
	Match uint64 `json:"match,omitempty"`
	State string `json:"state,omitempty"`
}

// Cell is what a log holds of a column.
type Cell struct {
	Term uint64 `json:"term"` // of its last entry; 0 if unknown
	// First is the term of its first entry, if that is another.
	First uint64 `json:"first,omitempty"`
	Count uint64 `json:"count"`
	Label string `json:"label,omitempty"`
	// Committed is how many of its entries the node knows to be committed.
	Committed uint64 `json:"committed,omitempty"`
	// Flags has those of "applied unsynced compacted config" that apply.
	Flags string `json:"flags,omitempty"`
}

func (r *Run) logs(m *moment, v *View) Logs {
	logs := Logs{Columns: logColumns(m.State, uint64(min(max(v.Columns, 4), 64)), v.LogIndex)}
	leader := m.Leader()
	if n := m.selectedNode(v); n != nil && n.Role == trace.Leader {
		leader = n
	}
	for i := range m.Nodes {
		n := &m.Nodes[i]
		var row LogRow
		if n.Log.LastIndex() > 0 {
			row.Cells = make([]Cell, 0, len(logs.Columns))
		}
		if !n.Down {
			row.State = m.extras[i].store.String()
		}
		for _, c := range logs.Columns {
			if c[0] <= n.Log.LastIndex() {
				row.Cells = append(row.Cells, r.cell(m.State, n, c[0], min(c[1], n.Log.LastIndex())))
			}
		}
		logs.Rows = append(logs.Rows, row)
	}
	if leader != nil {
		for _, p := range leader.Peers {
			if p.ID != 0 {
				logs.Leader, logs.Rows[p.ID-1].Next, logs.Rows[p.ID-1].Match = int(leader.ID), p.Next, p.Match
			}
		}
	}
	return logs
}

func termAt(l trace.Log, index uint64) uint64 {
	if e := l.At(index); e != nil {
		return e.Term
	}
	return 0
}

// onDisk is how far a node's disk holds its log. A snapshot is there at once,
// unless the run's settings make it wait for a sync.
func (r *Run) onDisk(n *trace.Node) uint64 {
	if r.settings.SnapshotSync {
		return n.Synced
	}
	return max(n.Synced, n.Snapshot)
}

func (r *Run) cell(s *trace.State, n *trace.Node, from, to uint64) Cell {
	c := Cell{Term: termAt(n.Log, to), Count: to - from + 1, Committed: min(max(knownCommit(n), from-1), to) - (from - 1)}
	if first := termAt(n.Log, from); first != c.Term {
		c.First = first
	}
	if e := n.Log.At(to); e != nil && from == to {
		c.Label = trace.Clip(withoutKeys(payloadLabel(s, e.Payload)), 2*shortText)
		if e.Payload != nil && e.Payload.Config != nil {
			c.Flags += " config"
		}
	}
	if to <= n.Applied && !n.Down {
		c.Flags += " applied"
	}
	if to > r.onDisk(n) {
		c.Flags += " unsynced"
	}
	if to <= n.Snapshot {
		c.Flags += " compacted"
	}
	return c
}

// logColumns lays the indexes out in room columns, with single ones around the
// index focus, or if that is 0, at the end.
func logColumns(s *trace.State, room, focus uint64) [][2]uint64 {
	var last uint64
	for i := range s.Nodes {
		last = max(last, s.Nodes[i].Log.LastIndex())
	}
	var columns [][2]uint64
	from, to := uint64(1), max(room, last+1) // one more, for nextIndex to point at
	if to > room {
		if focus != 0 && focus+room-room/3 <= to {
			room--
			to = max(focus+room/3, room)
		}
		if to > room {
			starts := termStarts(s, to-room+room/3, room/3)
			from = to - (room - uint64(len(starts))) + 1
			for i, start := range starts {
				columns = append(columns, [2]uint64{start, append(starts[1:len(starts):len(starts)], from)[i] - 1})
			}
		}
	}
	for index := from; index <= to; index++ {
		columns = append(columns, [2]uint64{index, index})
	}
	if to < last {
		columns = append(columns, [2]uint64{to + 1, last})
	}
	return columns
}

// termStarts returns 1 and the latest indexes at which a term begins in some
// log, at most count in all. They leave room for single columns through end.
func termStarts(s *trace.State, end, count uint64) []uint64 {
	starts := []uint64{1}
	for i := range s.Nodes {
		l := s.Nodes[i].Log
		for index, found := min(end, l.LastIndex()), uint64(0); index > 1 && found < count; found++ {
			term := termAt(l, index)
			index = uint64(sort.Search(int(index), func(i int) bool { return termAt(l, uint64(i)+1) >= term }))
			starts = append(starts, index+1)
		}
	}
	slices.Sort(starts)
	starts = slices.Compact(starts)
	if extra := len(starts) - int(count); extra > 0 {
		starts = slices.Delete(starts, 1, 1+extra)
	}
	// Each fold that is not needed gives its column to a single index.
	for len(starts) > 1 && starts[len(starts)-1] > end-count+uint64(len(starts)) {
		starts = starts[:len(starts)-1]
	}
	return starts
}
