package session

import (
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
)

// says fails unless an answer has all these pieces of text, in this order.
func says(t *testing.T, w *Why, pieces ...string) {
	t.Helper()
	var all strings.Builder
	for _, text := range w.texts() {
		all.WriteString(text.String() + "\n")
	}
	rest := all.String()
	for _, piece := range pieces {
		var found bool
		if _, rest, found = strings.Cut(rest, piece); !found {
			t.Errorf("%q is missing from:\n%s", piece, &all)
			return
		}
	}
}

func withoutRule(t *testing.T, rule string) *driver {
	t.Helper()
	d := newDriver(t)
	d.do("script", fields{"id": rule, "contrast": true})
	d.do("seek", fields{"time": 1 << 50})
	return d
}

func TestWhyALeaderWon(t *testing.T) {
	node := func(id int) Selection { return Selection{Kind: "node", Node: id} }
	const contested = "set timers manual\nstart S1 log 1 1\nstart S2 log 1\ncut S5 *\nstall S4 S1\ntimeout S5\ntimeout S1\nwait 100ms\ncrash S2"
	says(t, playing(t, "start S5 term 1\n"+contested).ask(node(1)),
		"It won with the votes of S1, S2, S3.", "Its log then ended at term 1, index 2.", "S1 voted for itself.",
		"S2 voted for it: S2 had not voted for another node in this term, and its own log (term 1, index 1) was not ahead.",
		"S4 also voted for it, but that reply had not arrived.", "S5 voted for S5.",
		"can receive its entries now: S1, S3, S4.", "is down", "Its state")
	says(t, playing(t, "set nodes 3\ntimeout S1\nuntil S1 commit = 1\ncut S1 S3\nremove S3\nuntil S1 commit = 2").ask(node(1)), "It still sends to S3")

	// With a rule off, it tells what happened, and not what should have.
	says(t, withoutRule(t, "count-vote-once").ask(node(1)), "only the votes of S1, S2, which is not enough")
	says(t, withoutRule(t, "one-vote-per-term").ask(node(3)), "S2 voted for it, although it had voted for S1 in this term.")
	says(t, withoutRule(t, "persist-vote").ask(node(3)), "Before a crash, it had voted for S1")
	says(t, withoutRule(t, "step-down-on-higher-term").ask(node(1)), "no election that it won in term 2")
	says(t, playing(t, "break election-restriction\nset nodes 2\nstart S1 term 1\nstart S2 log 1\ntimeout S1\nwait 60ms").ask(node(1)),
		"although its own log (term 1, index 1) was ahead")

	const (
		stands = `{"ev":"state","node":"a","term":1,"role":"candidate","vote":"a"}` + "\n"
		votes  = `{"ev":"state","node":"b","term":1,"role":"follower","vote":"a"}` + "\n"
		leads  = `{"ev":"state","node":"a","term":1,"role":"leader"}` + "\n"
	)
	for text, want := range map[string][]string{
		stands + votes + leads: {"When it won, a, b had voted for it.", "is unknown which logs", "b voted for it.\n", "As far as the trace shows,"},
		leads:                  {"the reason for its win is unknown"},
	} {
		d := newDriver(t)
		d.must("open", fields{"name": "a.jsonl"}, []byte(text), nil)
		says(t, d.ask(node(1)), want...)
	}
}

// The answer is drawn from votes and replies, and must agree with the winner's own count.
func TestTheVotesOfEveryWinnerAreThoseThatItCounted(t *testing.T) {
	wins := 0
	for _, id := range script.IDs("") {
		d := newDriver(t)
		d.do("script", fields{"id": id})
		r := d.session.run()
		var counted string
		for n, e := range r.Trace().All() {
			if e.Kind == trace.Decision && e.Text == "election-won" {
				counted = field(e.Fields, "votes")
			}
			if e.Kind != trace.Become || e.Role != trace.Leader || len(r.header.Broken) > 0 {
				continue
			}
			m := r.after(n)
			names := func(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }
			// A candidate that is being removed votes for itself, and is no voter.
			voters := names(m.Names(m.voters(m.Node(e.Node)).AllVoters()))
			want := slices.DeleteFunc(names(counted), func(name string) bool { return !slices.Contains(voters, name) })
			if line := r.whyWon(m, m.Node(e.Node)).Lines[0]; line.ID != "why.won.votes" || !slices.Equal(names(line.Args[0].Value), want) {
				t.Errorf("%s, event %d: it counted %s, and the answer is %q", id, n, counted, line)
			}
			wins++
		}
	}
	if wins < 100 {
		t.Errorf("only %d elections were seen", wins)
	}
}

func TestAClientTellsItsTimeoutsAndRetries(t *testing.T) {
	client := Selection{Kind: "client", ID: "C1"}
	says(t, playing(t, "timeout S1\nwait 100ms\ncrash S3\nput x 1 at S3\nuntil C1 answer = ok").ask(client),
		"has sent this request", "S3 is down", "C1 times out after 200 ms without an answer from S3")
	says(t, playing(t, "timeout S1\nwait 100ms\nput x 1 at S3\nuntil C1 answer = ok").ask(client), "2 times", "redirects the client to S1", "C1 retries at S1.")
	says(t, playing(t, "put x 1 at S3\nwait 62ms").ask(client), "no other leader", "After a short wait, C1 retries")
	says(t, playing(t, "put x 1 at S3 once\nwait 62ms").ask(client), "will not retry")
}

func TestAWarningLeadsToItsHarm(t *testing.T) {
	d := withoutRule(t, "persist-vote")
	if harm := d.ask(Selection{Kind: "check", ID: "durable-reply"}).Harm; harm == nil || harm.Check != "election-safety" {
		t.Errorf("the warning leads to %+v", harm)
	}
	if harm := d.ask(Selection{Kind: "check", ID: "election-safety"}).Harm; harm != nil {
		t.Errorf("the harm leads to %+v", harm)
	}
}

func TestAHeldMessageIsDrawnInAWindowThatItOnlyCrosses(t *testing.T) {
	d := playing(t, "set nodes 2\nset timers manual\ntimeout S1\nwait 5ms\nhold S1 S2\nat 100ms\nrelease S1 S2\nwait 1ms\nhold S1 S2\nat 300ms")
	r := d.session.run()
	held := r.window(50*trace.Millisecond, 100*trace.Millisecond, 100).diagram(0, nil, nil).Held
	if len(held) != 1 || held[0][5] != lineOpen || !slices.Equal(held[0][7:], []int{-45, 50, 51, 100}) {
		t.Fatalf("the held messages are %v", held)
	}
	var told []Happening
	if d.must("describe", fields{"event": held[0][6]}, nil, &told); len(told) != 4 || told[2].Text.ID != "event.release" {
		t.Errorf("its tooltip is %s", asJSON(told))
	}
}
