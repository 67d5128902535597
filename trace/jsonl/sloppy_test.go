package jsonl_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/load"
)

// habits are the ways in which a program prints a run.
type habits struct {
	Dumps, OnlyChanges, Syncs, Messages bool
	Restarts                            string       // "lines", "instance" or "unmarked"
	Paper                               bool         // it uses the paper's names
	Key, KeyAs                          string       // this key has another name, or with "" is left out
	KeyOn                               trace.NodeID // on this node, or with 0 on all
	Late                                int          // by how many lines a node may lag
	Files                               bool         // one for each node, each with its own clock
	Cut                                 int          // the percentage of its lines that is lost at the end
}

func drawHabits(rng *rand.Rand) habits {
	chance := func(percent int) bool { return rng.IntN(100) < percent }
	h := habits{
		Dumps: chance(50), OnlyChanges: chance(30), Syncs: chance(50), Messages: chance(30), Paper: chance(30), Files: chance(25),
		Restarts: []string{"lines", "instance", "unmarked"}[rng.IntN(3)],
	}
	if chance(40) {
		names := [][2]string{{"term", "myTerm"}, {"role", "mode"}, {"vote", "votedIn"}, {"commit", "committed"}, {"log", "logEntries"}, {"data", "payload"}}[rng.IntN(6)]
		// A program that prints appends and hides what it recovered tells a lie, which nothing can see through.
		if h.Key, h.KeyOn = names[0], trace.NodeID(rng.IntN(3)); chance(50) || h.Key == "log" && !h.Dumps {
			h.KeyAs = names[1]
		}
	}
	if chance(35) {
		h.Late = 1 + rng.IntN(30)
	}
	if chance(30) {
		h.Cut = rng.IntN(60)
	}
	return h
}

type object = map[string]any

// printed is a line, with the first event of the true run that it tells of.
type printed struct {
	fields object
	node   trace.NodeID
	event  int
}

// sloppy prints a run of the simulator as a program with those habits would.
type sloppy struct {
	habits
	state   *trace.State
	lines   []printed
	changed trace.NodeID // has yet to print its state
	since   int          // the first event that is yet to be printed
	applies []object     // and these
	shown   map[trace.NodeID]trace.Node
	lives   map[trace.NodeID]int
	stated  map[trace.NodeID]object
	snaps   map[trace.NodeID]object
}

func (s *sloppy) print(node trace.NodeID, kind string, fields object) {
	if fields["ev"] = kind; node != 0 {
		if fields["node"] = s.state.Name(node); s.Restarts == "instance" {
			fields["instance"] = s.lives[node] + 1
		}
	}
	s.lines = append(s.lines, printed{fields, node, s.since})
}

func (s *sloppy) members(c trace.Config) object {
	names := func(set trace.NodeSet) []string {
		return strings.Fields(strings.ReplaceAll(s.state.Names(set), ",", ""))
	}
	return object{"voters": names(c.Voters), "outgoing": names(c.Outgoing), "learners": names(c.Learners)}
}

func (s *sloppy) name(id trace.NodeID) any {
	if id == 0 {
		return nil
	}
	return s.state.Name(id)
}

func (s *sloppy) entry(node trace.NodeID, fields object, p *trace.Payload) object {
	switch {
	case p == nil:
	case p.Op != nil:
		fields["data"] = fmt.Sprint(*p.Op)
	case p.Config != nil && fields["term"] != nil:
		fields["config"] = s.members(*p.Config)
	default:
		fields["data"] = nil
	}
	s.rename(node, fields, "data")
	return fields
}

func (s *sloppy) rename(node trace.NodeID, fields object, keys ...string) {
	paper := map[string]string{"term": "currentTerm", "vote": "votedFor", "commit": "commitIndex", "role": "state", "log": "entries", "data": "cmd"}
	for _, key := range keys {
		value, has := fields[key]
		name := key
		if key == s.Key && (s.KeyOn == 0 || s.KeyOn == node) {
			name = s.KeyAs
		} else if s.Paper {
			name = paper[key]
		}
		if delete(fields, key); has && name != "" {
			fields[name] = value
		}
	}
}

func (s *sloppy) printState(id trace.NodeID, fields object) {
	last := s.stated[id]
	for key, value := range fields {
		text := fmt.Sprint(value)
		if s.OnlyChanges && last[key] == text && key != "first" && key != "log" {
			delete(fields, key)
		}
		last[key] = text
	}
	s.rename(id, fields, "term", "role", "vote", "commit", "log")
	s.print(id, "state", fields)
}

// unlock prints the node that has changed, as at the end of a critical section.
func (s *sloppy) unlock() {
	defer func() { s.since = s.state.Events + 1 }()
	id := s.changed
	if s.changed = 0; id == 0 {
		return
	}
	n := s.state.Node(id)
	old, known := s.shown[id]
	fields := object{"term": n.Term, "role": n.Role.String(), "vote": s.name(n.Vote)}
	if s.Dumps || !known {
		if snapshot := s.snaps[id]; snapshot != nil && !s.Dumps {
			s.print(id, "snapshot", snapshot)
		}
		log := []object{}
		for _, e := range n.Log.Range(n.Snapshot+1, n.Log.LastIndex()) {
			log = append(log, s.entry(id, object{"term": e.Term}, e.Payload))
		}
		fields["first"], fields["log"], fields["commit"] = n.Snapshot+1, log, n.Commit
		s.printState(id, fields)
	} else {
		s.printState(id, fields)
		from := cmp.Or(old.Log.Conflict(n.Log), min(old.Log.LastIndex(), n.Log.LastIndex())+1)
		if snapshot := s.snaps[id]; snapshot != nil {
			next := old.Log.At(n.Snapshot + 1)
			snapshot["kept"] = next != nil && n.Log.At(next.Index) != nil && next.Matches(n.Log.At(next.Index))
			s.print(id, "snapshot", snapshot)
		}
		if from = max(from, n.Snapshot+1); from <= old.Log.LastIndex() {
			s.print(id, "truncate", object{"from": from})
		}
		for _, e := range n.Log.Range(from, n.Log.LastIndex()) {
			s.print(id, "append", s.entry(id, object{"index": e.Index, "term": e.Term}, e.Payload))
		}
		s.printState(id, object{"commit": n.Commit})
	}
	for _, apply := range s.applies {
		s.print(id, "apply", apply)
	}
	s.shown[id], s.snaps[id], s.applies = *n, nil, nil
}

func (s *sloppy) add(e *trace.Event) error {
	switch e.Kind {
	case trace.Timer, trace.Progress, trace.Decision:
		return s.state.Fold(e)
	case trace.Term, trace.Become, trace.Vote, trace.Append, trace.Truncate, trace.Commit, trace.Apply, trace.Snapshot:
		// A leadership that ends in the step in which it began needs a line with its role.
		n := s.state.Node(e.Node)
		brief := e.Kind == trace.Become && n.Role == trace.Leader && n.Term != s.shown[e.Node].Term
		if brief {
			delete(s.stated[e.Node], "role")
		}
		if brief || e.Node != s.changed {
			s.unlock()
		}
		s.changed = e.Node
	default:
		s.unlock()
	}
	if err := s.state.Fold(e); err != nil {
		return err
	}
	switch m, op := e.Msg, e.Op; e.Kind {
	case trace.Boot:
		s.stated[e.Node] = object{}
	case trace.Cluster:
		s.print(0, "cluster", s.members(*e.Config))
		for id := range s.state.Everyone().All() {
			s.changed = id
			if s.unlock(); s.Syncs {
				s.print(id, "sync", object{})
			}
		}
	case trace.Apply:
		s.applies = append(s.applies, s.entry(e.Node, object{"index": e.Index, "digest": e.Digest}, e.Payload))
	case trace.Snapshot:
		if s.snaps[e.Node] = (object{"index": e.Index, "term": e.Term, "digest": e.Digest}); e.Installed {
			s.applies = append(s.applies, object{"index": e.Index, "snapshot": true})
		}
	case trace.Sync:
		if s.Syncs {
			s.print(e.Node, "sync", object{"term": e.Term, "vote": s.name(e.Peer), "index": e.Index})
		}
	case trace.Crash:
		if s.Restarts == "lines" {
			s.print(e.Node, "crash", object{})
		}
	case trace.Wipe:
		s.print(e.Node, "wipe", object{})
	case trace.Restart:
		s.lives[e.Node]++
		if s.Restarts == "lines" {
			s.print(e.Node, "restart", object{})
		}
		s.changed, s.stated[e.Node] = e.Node, object{}
		delete(s.shown, e.Node)
	case trace.Send:
		if s.Messages && m.From != 0 && m.To != 0 && !m.Forged {
			s.print(m.From, "send", object{"id": m.ID, "to": s.name(m.To), "type": m.Type, "term": m.Term, "success": m.OK, "index": m.Index})
		}
	case trace.Deliver:
		if s.Messages && m.From != 0 && m.To != 0 {
			s.print(m.To, "recv", object{"id": cmp.Or(m.CopyOf, m.ID)})
		}
	case trace.Call:
		s.print(0, "call", object{"client": fmt.Sprint(op.Client, ".", op.Seq), "op": op.Kind.String(), "key": op.Key, "value": op.Value})
	case trace.Return:
		if client := fmt.Sprint(op.Client, ".", op.Seq); !slices.ContainsFunc(s.lines, func(p printed) bool { return p.fields["ev"] == "return" && p.fields["client"] == client }) {
			s.print(0, "return", object{"client": client, "value": op.Value})
		}
	default:
	}
	return nil
}

// printSloppily returns the files, and the number of the last event before any that they lack.
func printSloppily(run *trace.Trace, h habits, rng *rand.Rand) (files []load.Input, complete int, err error) {
	s := &sloppy{
		habits: h, state: trace.NewState(run.Facts),
		shown: map[trace.NodeID]trace.Node{}, lives: map[trace.NodeID]int{}, stated: map[trace.NodeID]object{}, snaps: map[trace.NodeID]object{},
	}
	for _, e := range run.All() {
		if err := s.add(e); err != nil {
			return nil, 0, err
		}
	}
	s.unlock()

	// A line is late by its node's clock, or in its way to the file. Each node's own order stays.
	skew, due := map[trace.NodeID]int{}, map[trace.NodeID]int{}
	for id := range s.state.Everyone().All() {
		if h.Files {
			skew[id] = rng.IntN(40)
		}
	}
	for i, p := range s.lines {
		if due[p.node] = max(due[p.node], i+skew[p.node]); p.node != 0 && h.Late > 0 && rng.IntN(10) == 0 {
			due[p.node] += rng.IntN(h.Late)
		}
		p.fields["t"] = due[p.node]
	}
	slices.SortStableFunc(s.lines, func(a, b printed) int { return cmp.Compare(a.fields["t"].(int), b.fields["t"].(int)) })

	complete = run.Len()
	kept := max(len(s.lines)*(100-h.Cut)/100, 2)
	texts := map[trace.NodeID]*strings.Builder{}
	for i, p := range s.lines {
		if i >= kept {
			complete = min(complete, p.event-1)
			continue
		}
		if !h.Files {
			p.node = 0
		}
		if texts[p.node] == nil {
			texts[p.node] = new(strings.Builder)
		}
		if err := json.NewEncoder(texts[p.node]).Encode(p.fields); err != nil {
			return nil, 0, err
		}
	}
	for id := range trace.NodeID(len(s.state.Nodes) + 1) {
		if text := texts[id]; text != nil {
			files = append(files, load.Input{Name: fmt.Sprint("node", id), Reader: strings.NewReader(text.String())})
		}
	}
	return files, complete, nil
}
