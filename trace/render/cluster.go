package render

import (
	"maps"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Cluster shows a state: each node, the logs, the membership, the faults in
// force and what has been applied.
func Cluster(s *trace.State) string {
	if len(s.Nodes) == 0 {
		return words.Say("draw.no-node").String() + "\n"
	}
	var (
		w       = wording{state: s, limit: longestValue}
		leader  = s.Leader()
		logs    []check.NodeLog
		longest = &s.Nodes[0]
		ahead   = longest
	)
	rows := [][]string{{"node", "role", "term", "vote", "last", "synced", "commit", "applied", "snapshot"}}
	if leader != nil && len(leader.Peers) > 0 {
		rows[0] = append(rows[0], Name(leader.Name)+"'s next", "match")
	}
	for _, id := range Order(s) {
		n := s.Node(id)
		row := []string{
			Name(n.Name), either(n.Down, "down", n.Role.String()), decimal(n.Term), either(n.Vote == 0, "-", Name(s.Name(n.Vote))),
			decimal(n.Log.LastIndex()), decimal(n.Synced), decimal(n.Commit), decimal(n.Applied), decimal(n.Snapshot),
		}
		if leader != nil {
			if i := slices.IndexFunc(leader.Peers, func(p trace.PeerProgress) bool { return p.ID == n.ID }); i >= 0 {
				row = append(row, decimal(leader.Peers[i].Next), decimal(leader.Peers[i].Match))
			}
		}
		rows, logs = append(rows, row), append(logs, check.NodeLog{Node: n.ID, Name: n.Name, Log: n.Log})
		if n.Log.LastIndex() > longest.Log.LastIndex() {
			longest = n
		}
		if n.Applied > ahead.Applied {
			ahead = n
		}
	}

	text := Table(rows)
	if longest.Log.LastIndex() > 0 {
		text += "\n" + Logs(s, logs, 0)
	}
	text += "\n" + Faults(s)
	if leader != nil && s.Config(leader.Log).Voters != 0 {
		text += words.Say("draw.membership", Name(leader.Name), w.config(s.Config(leader.Log))).String() + "\n"
	}
	if values := ahead.Log.Through(ahead.Applied).Values(); len(values) > 0 {
		text += words.Say("draw.store", Name(ahead.Name), w.store(values)).String() + "\n"
	}
	return text
}

// Faults gives a line with the faults in force.
func Faults(s *trace.State) string {
	return words.Say("draw.faults", wording{state: s, limit: longestValue}.faults(&s.Faults)).String() + "\n"
}

func (w wording) store(values map[string]string) (parts []words.Phrase) {
	const most = 8
	for _, key := range slices.Sorted(maps.Keys(values))[:min(len(values), most)] {
		parts = append(parts, words.Say("plain", w.value(key)+"="+w.value(values[key])))
	}
	if len(values) > most {
		parts = append(parts, words.Say("draw.more-keys", len(values)-most))
	}
	return parts
}
