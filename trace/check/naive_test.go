package check_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// naive checks the five properties of the paper from their definitions. It copies
// logs, and after every event compares everything with everything.
type naive struct {
	nodes       [6]naiveNode
	leaderships []naiveLeadership
	committed   []naiveCommit
	entries     map[[2]uint64]string
	first       map[string]int
}

type naiveEntry struct {
	term uint64
	data string
}

type naiveNode struct {
	term, commit uint64
	leads        bool
	log          []naiveEntry
}

type naiveLeadership struct {
	node            int
	term            uint64
	elected, latest []naiveEntry
}

type naiveCommit struct {
	naiveEntry
	in uint64
}

func naiveCheck(run *trace.Trace) map[string]int {
	c := &naive{entries: map[[2]uint64]string{}, first: map[string]int{}}
	for i, e := range tracetest.Events(run) {
		n := &c.nodes[e.Node]
		switch e.Kind {
		case trace.Term:
			n.term = e.Term
		case trace.Become:
			n.leads = e.Role == trace.Leader
		case trace.Append:
			n.log = append(slices.Clone(n.log), naiveEntry{e.Term, e.Payload.Data + fmt.Sprint(e.Payload.Op)})
		case trace.Truncate:
			n.log = n.log[:min(int(e.Index-1), len(n.log))]
		case trace.Commit:
			n.commit = e.Index
		case trace.Crash, trace.Restart:
			n.leads, n.commit = false, 0
		default:
			continue
		}
		c.judge(int(e.Node), e.Kind != trace.Term && !e.Restored, func(id string, broken bool) {
			if broken && c.first[id] == 0 {
				c.first[id] = i + 1
			}
		})
	}
	return c.first
}

func (c *naive) judge(id int, setsCommitTerm bool, verdict func(string, bool)) {
	n := c.nodes[id]
	for i, e := range n.log {
		key, value := [2]uint64{uint64(i), e.term}, e.data
		if i > 0 {
			value += fmt.Sprint(" after ", n.log[i-1].term)
		}
		if _, seen := c.entries[key]; !seen {
			c.entries[key] = value
		}
		verdict("log-matching", c.entries[key] != value)
	}
	for i, e := range n.log[:min(int(n.commit), len(n.log))] {
		if i == len(c.committed) {
			c.committed = append(c.committed, naiveCommit{e, 1 << 62})
		}
		verdict("state-machine-safety", c.committed[i].naiveEntry != e)
		if setsCommitTerm {
			c.committed[i].in = min(c.committed[i].in, n.term)
		}
	}
	holds := func(log []naiveEntry, term uint64) {
		for i, e := range c.committed {
			verdict("leader-completeness", e.in < term && (i >= len(log) || log[i] != e.naiveEntry))
		}
	}
	if n.leads {
		i := slices.IndexFunc(c.leaderships, func(r naiveLeadership) bool { return r.node == id && r.term == n.term })
		if i < 0 {
			i, c.leaderships = len(c.leaderships), append(c.leaderships, naiveLeadership{id, n.term, n.log, n.log})
		}
		old := c.leaderships[i].latest
		verdict("leader-append-only", len(n.log) < len(old) || !slices.Equal(old, n.log[:len(old)]))
		c.leaderships[i].latest = n.log
		holds(n.log, n.term)
	}
	for _, r := range c.leaderships {
		holds(r.elected, r.term)
		verdict("election-safety", n.leads && r.term == n.term && r.node != id)
	}
}

// agree compares the checker with the naive one, and returns what they found.
func agree(t *testing.T, name string, run *trace.Trace) map[string]int {
	t.Helper()
	want, got := naiveCheck(run), map[string]int{}
	for _, v := range report(t, run).Violations {
		if v.Class == check.Safety && v.Invariant != "linearizability" && v.Invariant != "exactly-once" {
			got[v.Invariant] = v.Event
		}
	}
	// Once two entries are committed at an index, "the committed entry" has no meaning.
	for _, found := range []map[string]int{got, want} {
		if fork := found["state-machine-safety"]; fork != 0 && found["leader-completeness"] >= fork {
			delete(found, "leader-completeness")
		}
	}
	if !maps.Equal(got, want) {
		t.Fatalf("%s: the checker found %v, the naive one %v", name, got, want)
	}
	return got
}

// randomRun is loosely like Raft, so that about half of its runs are safe.
func randomRun(seed uint64) *trace.Trace {
	rng := rand.New(rand.NewPCG(seed, 1))
	b := &builder{Trace: *build(untimed, "ABC", "ABC term 1")}
	b.state, _ = b.StateAt(b.Len())
	for range 10 + rng.IntN(40) {
		n, other := b.state.Node(trace.NodeID(1+rng.IntN(3))), b.state.Node(trace.NodeID(1+rng.IntN(3)))
		last, wild := n.Log.LastIndex(), rng.IntN(12) == 0
		switch move := rng.IntN(10); {
		case move == 0 && wild:
			b.run("%s leader", n.Name)
		case move == 0:
			b.run("%s follower; %[1]s term %d; %[1]s leader", n.Name, max(n.Term, other.Term)+1)
		case move <= 2 && (n.Role == trace.Leader || wild):
			b.run("%s append %d:%d:%d", n.Name, last+1, n.Term, rng.IntN(2))
		case move <= 5 && (n.Role != trace.Leader || wild):
			if index := n.Log.Conflict(other.Log); index != 0 && !wild {
				b.run("%s truncate %d", n.Name, index)
			}
			for _, e := range other.Log.Range(n.Log.LastIndex()+1, other.Log.LastIndex()) {
				b.run("%s append %d:%d:%s", n.Name, e.Index, e.Term, e.Payload.Data)
			}
		case move <= 7 && last > n.Commit:
			b.run("%s commit %d", n.Name, n.Commit+1+rng.Uint64N(last-n.Commit))
		case move == 8:
			b.run("%s crash; %[1]s restart", n.Name)
		case wild:
			b.run("%s truncate %d", n.Name, 1+rng.Uint64N(last+1))
		}
	}
	return &b.Trace
}

func TestAgreesWithNaiveCheckerOnRandomRuns(t *testing.T) {
	counts := map[string]int{}
	for seed := range uint64(5000) {
		found := agree(t, fmt.Sprint("seed ", seed), randomRun(seed))
		for id := range found {
			counts[id]++
		}
		if len(found) == 0 {
			counts["safe"]++
		}
	}
	if len(counts) != 6 || slices.Min(slices.Collect(maps.Values(counts))) < 20 {
		t.Errorf("the runs are too much alike: %v", counts)
	}
}

// safeRun is a correct run of many terms, with writes, reads and overwritten entries.
func safeRun(terms, writes int, keys uint64) *trace.Trace {
	b := &builder{Trace: *build(untimed, "ABC", "")}
	b.state, _ = b.StateAt(b.Len())
	index := 0
	for term := 1; term <= terms; term++ {
		leader := "ABC"[term%3 : term%3+1]
		followers := strings.Replace("ABC", leader, "", 1)
		b.run("%s wins %d %s; %[3]s truncate %d", leader, term, followers, index+1)
		for range writes {
			index++
			b.run("c1 put k%d %d; ABC store %[2]d:%d:%[2]d; %[4]s ack %[5]s %[2]d; %[5]s commit %[2]d; %[4]s commit %[2]d; ABC apply %[2]d; c1 ok; c2 get k%[1]d; c2 ok %[2]d",
				uint64(index)%keys, index, term, followers, leader)
		}
		b.run("%s append %d:%d:lost", leader, index+1, term)
	}
	return &b.Trace
}

func TestPlantedFaultsAreFound(t *testing.T) {
	safe := safeRun(6, 4, 2)
	if r := report(t, safe); r.Verdict != check.OK {
		t.Fatal(r.Violations[0].Message)
	}
	planted := map[string]int{}
	all := tracetest.Events(safe)
	for i, e := range all {
		events := slices.Clone(all[:i+1])
		state, _ := safe.StateAt(i + 1)
		var want string
		switch {
		case e.Kind == trace.Append && e.Payload.Data != "lost" && e.Node == 2:
			want = "state-machine-safety" // a changed term
			events[i].Term += 100
			events = append(events, all[i+1:min(i+14, safe.Len())]...)
		case e.Kind == trace.Commit:
			want = "election-safety" // a second leader
			events = append(events, trace.Event{Kind: trace.Become, Node: state.Leader().ID%3 + 1, Role: trace.Leader})
		case e.Kind == trace.Become && e.Role == trace.Leader && state.Node(e.Node).Commit > 0:
			want = "leader-completeness" // a lost committed entry
			events = slices.Insert(events, i, trace.Event{Kind: trace.Truncate, Node: e.Node, Index: state.Node(e.Node).Commit})
		case e.Kind == trace.Return && number(e.Op.Value) > 2:
			want = "linearizability" // a stale read
			events[i].Op = &trace.Op{Client: e.Op.Client, Value: fmt.Sprint(number(e.Op.Value) - 2)}
		default:
			continue
		}
		run := tracetest.Of(safe.Header, events...)
		agree(t, fmt.Sprint("event ", i+1), run)
		if got := fired(report(t, run)); !strings.Contains(got, want) {
			t.Errorf("a fault at event %d fired %q, want %s", i+1, got, want)
		}
		planted[want]++
	}
	if len(planted) != 4 {
		t.Errorf("planted only %v", planted)
	}
}

func BenchmarkCheck(b *testing.B) {
	for name, generate := range map[string]func(size int) *trace.Trace{
		"log":   func(size int) *trace.Trace { return safeRun(1, 5000*size, 1) },
		"terms": func(size int) *trace.Trace { return safeRun(2000*size, 1, 1) },
		"keys":  func(size int) *trace.Trace { return safeRun(1, 5000*size, uint64(5000*size)) },
		"calls": func(size int) *trace.Trace {
			return workload{ops: 10_000 * size, clients: 5, keys: 1, abandon: 200}.history(1)
		},
		"clients": func(size int) *trace.Trace {
			return workload{ops: 5000 * size, clients: 50 * size, keys: 10 * size}.history(1)
		},
	} {
		b.Run(name, func(b *testing.B) {
			tracetest.Scaling(b, func(size int) func() int {
				run := generate(size)
				return func() int {
					if r := report(b, run); r.Verdict != check.OK {
						b.Fatal(r.Verdict)
					}
					return run.Len()
				}
			})
		})
	}
}
