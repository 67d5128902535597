package check_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
)

// base has A lead term 1, and 1:1 applied on A, B and C.
const base = "A wins 1 BC; ABC store 1:1; ABC commit 1; ABC apply 1\n"

// In each of these, the last statement breaks the checks that are named, and nothing before it breaks any.
var breaches = []struct{ want, script, message string }{
	{"vote-quorum election-safety", "A crash; B leader", "A and B were both leader in term 1"},
	{"vote-quorum election-safety", "B wins 2 C; A term 2", "B and A were both leader in term 2"},
	{"leader-append-only", "A store 2:1; A truncate 2", "A removed entry 2:1"},
	{"leader-append-only", "A append 2:1; A crash; A restart; !A truncate 2; A leader", "A is leader of term 1 again"},
	{"log-matching", "A store 2:1:p; B store 2:1:p; B truncate 2; C append 2:1:q", "already exists: 2:1 (p)"},
	{"log-matching", "A store 2:1; B wins 2 C; BC store 2:2; BC store 3:2; A follower; A term 2; A append 3:2", "after an entry of term 1"},
	{"leader-completeness", "AB store 2:1; A commit 2; C wins 2 B", "C, leader of term 2, does not have entry 2:1"},
	{"leader-completeness", "AB store 2:1; C wins 2 B; A commit 2", "committed in term 1"},
	{"state-machine-safety", "A store 2:1; B wins 2 C; BC store 2:2; B commit 2; A follower; A term 2; A commit 2", "A committed 2:1, but B had committed 2:2"},
	{"state-machine-safety", "AB store 2:1:p; AB commit 2; B apply 2 q", "B applied 2 (q)"},
	{"linearizability", "c1 put x 1; c1 ok; c2 get x; c2 ok", `client c2 read "" from key "x"`},
	{"exactly-once", "AB store 2:1:#1; AB store 3:1:#1; A commit 3; A apply 2; A apply 3", "at index 2 and again at index 3"},
	{"exactly-once", "c1 put x 1; c1 ok a 1; c1 ok b 1", `answered with "a" and with "b"`},
	{"single-vote", "B vote -; B vote C", "B voted for both A and C in term 1"},
	{"single-vote", "B crash; B restart; !B vote -; B vote C", "B voted for both A and C"},
	{"term-monotonic", "B term 3; B term 2", "decreased from 3 to 2"},
	{"term-monotonic", "B term 3; B sync; B crash; B restart; !B term 1", "restarted in term 1"},
	{"vote-quorum", "B stands 2; B leader", "with the votes of B,"},
	{"vote-quorum", "DE store 1:1; ABDE store 2:1:+ADE/ABC; D wins 2 AE", "{A, B, C} + {A, D, E}"},
	{"commit-quorum", "A store 2:1; B append 2:1; A commit 2", "stored only on A,"},
	{"commit-quorum", "ABC store 2:1; B wins 2 C; B commit 2", "an entry of another term"},
	{"commit-kept", "AB store 2:1; A commit 2; B truncate 2", "B removed entry 2:1"},
	{"commit-kept", "B crash; B restart; !B truncate 1", "B restarted without entry 1:1"},
	{"ack-matches", "A store 2:1; B wins 2 C; B store 2:2; A follower; A term 2; A ack B 2", "at index 2"},
	{"durable-reply", "B stands 2; C term 2; C vote B; C grant B", "before it had persisted that vote"},
	{"durable-reply", "AB append 2:1; B ack A 2", "only up to index 1"},
	{"apply-order", "B commit 0", "decreased from 1 to 0"},
	{"apply-order", "B commit 2", "its log ends at index 1"},
	{"apply-order", "AB store 2:1; B apply 2", "while its commit index was 1"},
	{"apply-order", "B apply 1", "index 1 right after index 1"},
	{"apply-order", "AB store 2:1; AB store 3:1; AB commit 3; B apply 3", "index 3 right after index 1"},
	{"apply-order", "AB store 2:1; AB commit 2; B apply 2; B install 1:1", "went back to a snapshot"},
	{"snapshot-prefix", "B store 2:1; B snapshot 2:1", "only up to index 1"},
	{"snapshot-prefix state-machine-safety", "D install 1:2", "D committed 1:2"},
	{"snapshot-prefix", "B snapshot 1:1:99", "differs from the state"},
	{"snapshot-prefix", "B snapshot 1:1 +AB", "a different membership"},
	{"snapshot-prefix log-matching", "A store 2:1; A store 3:1; B wins 2 C; BC store 2:2; B commit 2; A follower; A term 2; A install 2:2", "A has 3:1"},
	{"config-overlap", "A append 2:1:+ABCDE", "in one step"},
	{"config-overlap", "A append 2:1:+AB; A append 3:1:+A", "the change at index 2 was not committed"},
	{"config-overlap", "B wins 2 C; B append 2:2:+BC", "an entry of its term 2"},
}

func TestEachCheckFires(t *testing.T) {
	var all []string
	for _, b := range breaches {
		run := build(untimed, "ABC", base+b.script)
		r := report(t, run)
		if fired(r) != b.want || r.Verdict != check.Violated {
			t.Errorf("%s: fired %q, want %q", b.script, fired(r), b.want)
			continue
		}
		v := r.Violations[len(r.Violations)-1]
		if !strings.Contains(v.Message.String(), b.message) || v.Event < run.Len()-1 {
			t.Errorf("%s: event %d of %d: %s", b.script, v.Event, run.Len(), v.Message)
		}
		all = append(all, strings.Fields(b.want)...)
	}
	for _, info := range check.All() {
		if info.Class != check.Liveness && !slices.Contains(all, info.ID) {
			t.Errorf("nothing here breaks %s", info.ID)
		}
	}
}

func TestLegalRunsThatLookWrong(t *testing.T) {
	for name, run := range map[string]struct{ voters, script string }{
		"two leaders of different terms": {"ABC", base + "B wins 2 C; A store 2:1; B store 2:2"},
		"a late winner of a lower term": {"ABC", base + `A store 2:1; C stands 2; B term 2; B vote C; B sync; B grant C
			A wins 3 B; B store 2:1; AB store 3:3; A commit 3; C leader`},
		"a stale leader overwrites a committed copy": {"ABCDE", `A wins 1 BCDE; ABCDE store 1:1; AD store 2:1; C wins 2 BE; C store 2:2
			A wins 3 BE; BE store 2:1; ABE store 3:3; A commit 3; D term 2; D truncate 2; D store 2:2; D ack C 2`},
		"an entry on a majority is overwritten": {"ABC", base + `A store 2:1; C wins 2 B; C store 2:2; A wins 3 B; B store 2:1
			C wins 4 B; B truncate 2; B store 2:2; BC store 3:4; C commit 3`},
		"replay after a restart":           {"ABC", base + "B crash; B restart; B commit 1; B apply 1"},
		"the leader's own copy is lost":    {"ABC", base + "A append 2:1; BC store 2:1; A commit 2; A apply 2; A crash; A restart; !A truncate 2"},
		"a leader with only a snapshot":    {"ABC", base + "AC store 2:1; A commit 2; A apply 2; A snapshot 2:1; B install 2:1; B sync; B wins 2 C"},
		"a configuration is undone":        {"ABC", base + "AB store 2:1:+ABCD; C term 2; B term 2; B truncate 2; B wins 3 C"},
		"a removed leader commits its end": {"ABC", base + "A store 2:1:+BC; BC store 2:1:+BC; BC ack A 2; A commit 2; A follower"},
		"a write that timed out lands late": {"ABC", base + `c1 put x 1; c2 get x; c2 ok; AB store 2:1:#1; AB store 3:1:#1; A commit 3; A apply 2; A skip 3
			c2 get x; c2 ok 1`},
		"an unsynced term and vote are lost": {"ABC", base + "B term 2; B vote C; B crash; B restart; !B term 1; B term 2; B vote A"},
		"a joint change":                     {"ABC", base + "DE store 1:1; ABDE store 2:1:+ADE/ABC; A commit 2; AD store 3:1:+ADE; A commit 3"},
		"a forged reply":                     {"ABC", base + "B forged-ack A 7"},
		"a restored commit sets no term":     {"ABC", "!AB append 1:3; !A commit 1; C wins 2 B"},
	} {
		if r := report(t, build(untimed, run.voters, run.script)); r.Verdict != check.OK {
			t.Errorf("%s: %s: %s", name, r.Violations[0].Invariant, r.Violations[0].Message)
		}
	}
}

func TestForeignTracesMayBeOutOfStep(t *testing.T) {
	const led = "AB term 1; AB vote A; A leader; "
	for script, want := range map[string]string{
		"A term 1; A vote A; A leader; B term 1; B vote A; BC term 2": "",
		"A term 1; A vote A; A leader; B term 2":                      "",
		"A term 1; A vote A; A leader; B term 2; C term 1; C vote C":  "vote-quorum",
		led + "A append 1:1; A commit 1; B append 1:1; BC term 2":     "",
		led + "A append 1:1; A commit 1; BC term 2":                   "commit-quorum",
		led + "A append 1:1; A commit 1; BC term 2; C append 1:1":     "",
		led + "AB append 1:1:p; B apply 1; B commit 1":                "",
		led + "AB append 1:1:p; B apply 1; B commit 0":                "apply-order",
		led + "B apply 1 q; AB append 1:1:p; A commit 1":              "state-machine-safety",
		led + "C term 5; C vote C; C restart; !C term 1":              "",
		led + "B restart; !B term 0":                                  "term-monotonic",
		"A apply 1 p; B apply 1 q":                                    "state-machine-safety",
		led + "AB append 1:1; AB append 2:1; AB commit 2; AB apply 2": "",
	} {
		if got := fired(report(t, build(0, "ABC", script))); got != want {
			t.Errorf("%s: fired %q, want %q", script, got, want)
		}
	}
}

func TestWhatCannotBeCheckedNeverPasses(t *testing.T) {
	checked := func(facts trace.Facts, voters, script string) string {
		r := report(t, build(facts, voters, script))
		var ids []string
		for _, info := range check.All() {
			if !slices.Contains(r.Unchecked, info.ID) {
				ids = append(ids, info.ID)
			} else if r.Why[info.ID].Wording == nil {
				t.Errorf("%s has no reason", info.ID)
			}
		}
		return strings.Join(ids, " ")
	}
	for script, want := range map[string]string{
		"c1 put x 1; c1 ok":  "linearizability",
		"A term 1; A leader": "election-safety term-monotonic",
		base:                 "election-safety leader-append-only log-matching leader-completeness state-machine-safety single-vote term-monotonic commit-kept apply-order",
	} {
		if got := checked(0, "", script); got != want {
			t.Errorf("%s: checked %q, want %q", script, got, want)
		}
	}
	if got := strings.Fields(checked(untimed, "ABC", "")); len(got) != 17 {
		t.Errorf("a kind of event that did not occur disabled a check: %v", got)
	}
}
