package etcd_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// cluster writes the lines that three nodes of etcd's Raft write, in the same
// order and with the same lag behind their state.
type cluster struct {
	lines []string
	nodes [4]node
}

type node struct {
	term, vote, commit int
	role               string
	log                []int // terms
}

func (c *cluster) line(id int, name, msg string) {
	n := c.nodes[id]
	c.lines = append(c.lines, fmt.Sprintf(`{"level":"debug","ts":%.4f,"caller":"x.go:1","msg":"trace","tag":"trace","event":{"name":%q,"nid":"%d",`+
		`"state":{"term":%d,"vote":"%d","commit":%d},"role":"State%s","log":%d,"conf":[["1","2","3"],[]]%s}}`,
		1.7e9+float64(len(c.lines))/1e3, name, id, n.term, n.vote, n.commit, n.role, len(n.log), msg))
}

func msg(kind string, term, from, to, index, entries int) string {
	return fmt.Sprintf(`,"msg":{"type":%q,"term":%d,"from":"%d","to":"%d","entries":%d,"logTerm":0,"index":%d,"commit":0,"vote":"0","reject":false,"rejectHint":0}`,
		kind, term, from, to, entries, index)
}

func bootstrap() *cluster {
	c := &cluster{}
	for id := 1; id <= 3; id++ {
		c.restart(id, node{})
		c.follow(id, 1)
		c.nodes[id].log, c.nodes[id].commit = []int{1, 1, 1}, 3
		c.line(id, "ApplyConfChange", "")
		c.line(id, "Ready", "")
	}
	return c
}

func (c *cluster) restart(id int, disk node) {
	c.nodes[id] = node{role: "Follower", log: disk.log}
	c.line(id, "InitState", "")
	c.line(id, "ApplyConfChange", "")
	disk.role = "Follower"
	c.nodes[id] = disk
	c.line(id, "BecomeFollower", "")
}

func (c *cluster) follow(id, term int) {
	if n := &c.nodes[id]; n.term < term {
		n.term, n.vote, n.role = term, 0, "Follower"
		c.line(id, "BecomeFollower", "")
	}
}

// canvass has a node stand and another queue its grant.
func (c *cluster) canvass(id, term, voter int) {
	c.nodes[id].term, c.nodes[id].vote, c.nodes[id].role = term, id, "Candidate"
	c.line(id, "BecomeCandidate", "")
	c.line(id, "SendRequestVoteRequest", msg("MsgVote", term, id, voter, 0, 0))
	c.line(voter, "ReceiveRequestVoteRequest", msg("MsgVote", term, id, voter, 0, 0))
	c.follow(voter, term)
	c.line(voter, "SendRequestVoteResponse", msg("MsgVoteResp", term, voter, id, 0, 0))
	c.nodes[voter].vote = id
	c.line(voter, "Ready", "")
}

func (c *cluster) elect(id, term, voter int) {
	c.canvass(id, term, voter)
	c.line(id, "ReceiveRequestVoteResponse", msg("MsgVoteResp", term, voter, id, 0, 0))
	c.nodes[id].role = "Leader"
	c.line(id, "BecomeLeader", "")
	c.propose(id)
}

func (c *cluster) propose(id int) {
	c.line(id, "Replicate", "")
	c.nodes[id].log = append(c.nodes[id].log, c.nodes[id].term)
	c.line(id, "Ready", "")
}

// replicate sends the leader's entries after prev, or with prev < 0 a snapshot, and commits them.
func (c *cluster) replicate(from, to, prev int) {
	leader, n := &c.nodes[from], &c.nodes[to]
	last := len(leader.log)
	m := msg("MsgApp", leader.term, from, to, prev, last-prev)
	if prev < 0 {
		m = msg("MsgSnap", leader.term, from, to, 0, last)
	}
	c.line(from, "SendAppendEntriesRequest", m)
	c.line(to, "ReceiveAppendEntriesRequest", m)
	c.follow(to, leader.term)
	n.log, n.commit = append(slices.Clip(n.log[:max(prev, 0)]), leader.log[max(prev, 0):]...), max(n.commit, leader.commit)
	if prev < 0 {
		c.line(to, "ApplyConfChange", "")
	}
	ack := msg("MsgAppResp", leader.term, to, from, last, 0)
	c.line(to, "SendAppendEntriesResponse", ack)
	c.line(to, "Ready", "")
	c.line(from, "ReceiveAppendEntriesResponse", ack)
	leader.commit = last
	c.line(from, "Commit", "")
}

func verify(input string) (r check.Report, state *trace.State, err error) {
	var runs tracetest.Runs
	if _, err = load.Read("t.ndjson", strings.NewReader(input), &runs, load.Options{}); err == nil {
		if r, err = check.Run(runs[0]); err == nil {
			state, err = runs[0].StateAt(r.Events)
		}
	}
	return r, state, err
}

func fired(t *testing.T, lines []string) string {
	t.Helper()
	r, _, err := verify(strings.Join(lines, "\n"))
	if err != nil {
		t.Fatal(err)
	}
	var ids []string
	for _, v := range r.Violations {
		ids = append(ids, v.Invariant)
	}
	return strings.Join(ids, " ")
}

// eventful is a safe run with an overwritten tail, a snapshot and a vote that never reached the disk.
func eventful() *cluster {
	c := bootstrap()
	c.elect(1, 2, 2)
	c.replicate(1, 2, 3)
	c.propose(1)
	c.propose(1)
	disk := c.nodes[3]
	c.canvass(1, 3, 3)
	c.restart(3, disk)
	c.elect(2, 3, 3)
	c.replicate(2, 1, 4)
	c.replicate(2, 3, -1)
	c.propose(2)
	c.replicate(2, 3, 5)
	return c
}

func TestLogsAreRebuilt(t *testing.T) {
	c := eventful()
	r, state, err := verify("other output\n{\"tag\":\"raft\",\"event\":{\"nid\":1}}\n" + strings.Join(c.lines, "\n"))
	if err != nil || r.Verdict != check.OK || slices.Contains(r.Unchecked, "commit-quorum") {
		t.Fatal(err, r.Violations, r.Unchecked)
	}
	for _, n := range state.Nodes {
		var terms []int
		for _, e := range n.Log.Range(1, n.Log.LastIndex()) {
			terms = append(terms, int(e.Term))
		}
		if want := c.nodes[n.Name[0]-'0'].log; !slices.Equal(terms, want) {
			t.Errorf("node %s has %v, want %v", n.Name, terms, want)
		}
	}
}

func TestSafeTraceMayStartAnywhere(t *testing.T) {
	lines := eventful().lines
	for start := range lines {
		if got := fired(t, lines[start:]); got != "" {
			t.Errorf("from line %d: %s", start+1, got)
		}
	}
}

func TestUnknownEntriesDoNotPass(t *testing.T) {
	r, _, err := verify(strings.Join(eventful().lines[40:], "\n"))
	if err != nil || !slices.Contains(r.Unchecked, "log-matching") || slices.Contains(r.Unchecked, "election-safety") {
		t.Error(err, r.Unchecked)
	}
}

func TestForgetfulHostsAreCaught(t *testing.T) {
	c := bootstrap()
	midLife := len(c.lines)
	c.elect(1, 2, 2)
	c.restart(2, node{term: 2, commit: 3, log: c.nodes[2].log})
	c.elect(3, 2, 2)
	if got := fired(t, c.lines[midLife:]); got != "single-vote election-safety" {
		t.Errorf("a lost vote fired %q", got)
	}
	// Both leaders start with the same empty entry, so only proposals differ.
	c.propose(1)
	c.propose(3)
	if got := fired(t, c.lines); got != "single-vote election-safety log-matching" {
		t.Errorf("rival proposals fired %q", got)
	}

	c = bootstrap()
	c.elect(1, 2, 2)
	disk := c.nodes[2]
	c.replicate(1, 2, 3)
	c.restart(2, disk)
	c.elect(3, 3, 2)
	c.replicate(3, 2, 3)
	if got := fired(t, c.lines); got != "commit-kept leader-completeness state-machine-safety" {
		t.Errorf("a lost tail fired %q", got)
	}
}

func TestBadLinesAreRefused(t *testing.T) {
	c := bootstrap()
	c.elect(1, 2, 2)
	last := len(c.lines) - 1
	for _, bad := range [][3]string{
		{`"log":4`, `"log":4000000000`, "far past its end"},
		{`StateLeader`, `StateBoss`, `"role" is "StateBoss"`},
		{`"term":2`, `"term":"x"`, `"term" is "x"`},
		{`[]]}}`, `[`, "not valid JSON"},
	} {
		_, _, err := verify(strings.Join(c.lines[:last], "\n") + "\n" + strings.Replace(c.lines[last], bad[0], bad[1], 1))
		if err == nil || !strings.HasPrefix(err.Error(), fmt.Sprintf("t.ndjson:%d: ", last+1)) || !strings.Contains(err.Error(), bad[2]) {
			t.Errorf("%s: %v", bad[1], err)
		}
	}
}

// FuzzRead changes one line of a trace, and demands an answer or an error with its place.
func FuzzRead(f *testing.F) {
	lines := eventful().lines
	for i, line := range lines {
		f.Add(uint8(0), uint8(i), line)
	}
	f.Fuzz(func(t *testing.T, start, at uint8, line string) {
		changed := slices.Clone(lines)
		changed[int(at)%len(lines)] = line
		_, _, err := verify(strings.Join(changed[int(start)%len(lines):], "\n"))
		if err != nil && (!strings.HasPrefix(err.Error(), "t.ndjson:") || strings.Contains(err.Error(), "leaves a gap")) {
			t.Error(err)
		}
	})
}

type checking struct{ *check.Checker }

func (c *checking) Begin(h trace.Header) error { c.Checker = check.New(h); return nil }

func BenchmarkVerify(b *testing.B) {
	tracetest.Scaling(b, func(size int) func() int {
		c := bootstrap()
		c.elect(1, 2, 2)
		for i := range 2000 * size {
			c.replicate(1, 2, 3+i)
			c.replicate(1, 3, 3+i)
			c.propose(1)
		}
		input := strings.Join(c.lines, "\n")
		return func() int {
			var sink checking
			if _, err := load.Read("", strings.NewReader(input), &sink, load.Options{}); err != nil || sink.Report().Verdict != check.OK {
				b.Fatal(err)
			}
			return sink.State().Events
		}
	})
}
