package check_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// lines makes a script of three nodes, of which S1 leads after the settings.
func lines(settings, actions string) string {
	return strings.ReplaceAll("set nodes 3;"+settings+";timeout S1;wait 80ms;"+actions, ";", "\n")
}

func wantProgress(t *testing.T, got string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if want == "ok" && got != "ok" || !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestProgressFiresWithoutEachRuleForLoad(t *testing.T) {
	for name, c := range map[string]struct {
		rule, settings, actions string
		story                   []string
	}{
		"step down": {
			"review-during-reads", "set pre-vote on;set check-quorum on;set read-batching off;set clients 40",
			"set read-rate 150;wait 100ms;cut * S1;wait 4s",
			[]string{"S1 kept sending, but no other node answered", "S1 is still leader of term 1"},
		},
		"transfer": {
			"review-during-reads", "set clients 20",
			"set read-rate 300;wait 100ms;transfer S3;drop S1 S3 TimeoutNow;wait 2s",
			[]string{"early enough for S1 to send it again", "S3 was connected to the leader S1 and had its whole log"},
		},
		"chunks, with slow timing": {
			"finish-snapshot", "set delay 32ms;set snapshot-threshold 2;set clients 20;set keys 20",
			"crash S2;set write-rate 100;wait 700ms;restart S2;wait 6s",
			[]string{"changed to another snapshot", "but got no closer to a complete snapshot"},
		},
		"snapshots": {
			"keep-log-for-follower", "set snapshot-threshold 10;set chunk-size 16;set keys 30",
			"crash S2;set write-rate 80;wait 1s;restart S2;wait 5s",
			[]string{"S2 acknowledged a snapshot", "3 snapshots in a row"},
		},
		"promotion": {
			"catch-up-in-rounds", "set learners S3;set delay 1ms;set clients 20",
			"delay S3 * 12ms;delay * S3 12ms;set write-rate 200;wait 200ms;promote S3;wait 2s",
			[]string{"was asked: promote S3", "S3 kept up with the leader S1"},
		},
		"removed voter": {
			"tell-removed-node", "", "remove S2;wait 3s",
			[]string{"committed the configuration without S2", "but did not know of the removal"},
		},
		"removed learner": {
			"tell-removed-node", "set learners S2", "remove S2;wait 3s",
			[]string{"the log of S2 ends at index 1", "but did not know of the removal"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			wantProgress(t, progressOf(t, lines(c.settings, c.actions), nil), "ok")
			broken := played(t, lines("break "+c.rule+";"+c.settings, c.actions))
			wantProgress(t, progressIn(t, broken), append(c.story, "violated")...)

			broken.MinTimeout, broken.Heartbeat = 0, 0
			if got := progressIn(t, broken); strings.Contains(got, c.story[1]) {
				t.Errorf("without the timers in the header, got %q", got)
			}
		})
	}
}

func TestProgressExcusesWhatIsHonest(t *testing.T) {
	const guarded = "set pre-vote on;set check-quorum on"
	for name, c := range map[string]struct{ settings, actions, want string }{
		"steady load":             {"", "set write-rate 100;set read-rate 100;wait 2s", "ok"},
		"a change of load":        {"", "wait 1500ms;set write-rate 100;wait 100ms", "ok"},
		"duplicates":              {"set duplication 30%", "set write-rate 50;wait 2s", "ok"},
		"back-pressure":           {"set max-uncommitted 1;set clients 30", "set write-rate 300;wait 15s;set write-rate 0;wait 5s", "ok"},
		"a backlog":               {"set max-entries 1;set pipeline 1;set clients 30", "set write-rate 100;wait 15s", "ok"},
		"small chunks":            {"set snapshot-threshold 5;set chunk-size 1;set keys 99", "crash S3;set write-rate 50;wait 3s;restart S3;wait 8s", "still catching up"},
		"and a bare quorum":       {"set snapshot-threshold 5;set chunk-size 1;set keys 99", "crash S3;set write-rate 50;wait 3s;restart S3;crash S2;wait 8s", "still catching up"},
		"a read, no no-op":        {"set no-op off", "get x;wait 7s", "no entry of its own term"},
		"a leader's disk":         {guarded, "disk S1 stuck;put x 1;wait 7s", "ok"},
		"a paused leader":         {guarded, "pause S1;wait 3s;isolate S1;resume S1;wait 2s", "ok"},
		"a slow clock":            {guarded, "clock S1 5%;set read-rate 50;cut * S1;wait 6s", "ok"},
		"timers manually":         {guarded, "set timers manual;isolate S1;set clients 99;set write-rate 30;wait 3s", "only manually"},
		"a target that left":      {"", "crash S2;wait 400ms;transfer S2;wait 2s", "ok"},
		"a late drop":             {"set heartbeat 140ms;set delay 1ms;set disk 0ms", "wait 130ms;transfer S2;drop S1 S2 TimeoutNow;wait 2s", "ok"},
		"many transfers":          {"", "crash S2;put x 1" + strings.Repeat(";transfer S2;wait 150ms", 50) + ";wait 2s", "ok"},
		"a slow learner":          {"set learners S3;set max-entries 1;set pipeline 1;set delay 1ms", "delay * S3 20ms;set write-rate 60;wait 1s;promote S3;wait 9s", "ok"},
		"a node not told":         {guarded, "isolate S3;remove S3;wait 3s;heal;wait 7s", "ok"},
		"messages of a slow time": {"", "set delay 10s;wait 200ms;set delay 5ms;wait 8s", "too slow"},
		"syncs of a slow time":    {"", "set disk 10s;put x 1;wait 200ms;set disk 1ms;wait 8s", "too slow"},
		"and once they are over":  {"", "set disk 10s;put x 1;wait 200ms;set disk 1ms;wait 13s", "ok"},
		"added again half way":    {"set snapshot-threshold 5;set chunk-size 1;set keys 99", "set write-rate 50;wait 3s;add S4;wait 6s;remove S4;wait 99ms;add S4;wait 7s", "still catching up"},
		"a fresh order":           {"", "wait 2s;remove S3;wait 100ms", "too soon after a leadership transfer or a membership change"},
	} {
		t.Run(name, func(t *testing.T) {
			wantProgress(t, progressOf(t, lines(c.settings, c.actions), nil), c.want)
		})
	}
}

// edited plays a script, and lets a function put other events in the place of each.
func edited(t *testing.T, script string, edit func(trace.Event) []trace.Event) string {
	t.Helper()
	run := played(t, script)
	var events []trace.Event
	for _, e := range tracetest.Events(run) {
		events = append(events, edit(e)...)
	}
	return progressIn(t, tracetest.Of(run.Header, events...))
}

// asking shows an order in the place of a get, so that no leader acts on it.
func asking(order string) func(trace.Event) []trace.Event {
	return func(e trace.Event) []trace.Event {
		if e.Kind == trace.Action && strings.HasPrefix(e.Text, "get") {
			e.Text = order
		}
		return []trace.Event{e}
	}
}

func TestProgressFiresOnBugsThatNoRuleMakes(t *testing.T) {
	t.Run("a read is never answered", func(t *testing.T) {
		got := progressOf(t, lines("", "get x;wait 7s"), func(e *trace.Event) bool { return e.Kind == trace.Return })
		wantProgress(t, got, "C1 called get x", "the read of x did not complete")
	})
	t.Run("a follower stops under load", func(t *testing.T) {
		got := progressOf(t, lines("", "set write-rate 20;wait 10s"), func(e *trace.Event) bool {
			return e.Time > 2*trace.Second && e.Node == 3 && (e.Kind == trace.Commit || e.Kind == trace.Apply)
		})
		wantProgress(t, got, "S3 was connected to the leader S1", "its commit index stayed")
	})
	t.Run("an order is ignored", func(t *testing.T) {
		wantProgress(t, edited(t, lines("", "get x;wait 2s"), asking("remove S3")), "was able to change the membership")
		wantProgress(t, edited(t, lines("", "wait 50ms;get x;wait 2s"), asking("transfer S3")), "S1 has sent no TimeoutNow")
	})
	t.Run("the target of a transfer does not win", func(t *testing.T) {
		got := progressOf(t, lines("", "wait 50ms;transfer S2;wait 1s"), func(e *trace.Event) bool {
			return e.Kind == trace.Become && e.Node == 2 && e.Role == trace.Leader
		})
		wantProgress(t, got, "S2 started an election in term 2 to take over from S1")
	})
	t.Run("the configuration stays joint", func(t *testing.T) {
		got := edited(t, lines("", "voters S1 S4 S5;wait 8s"), func(e trace.Event) []trace.Event {
			if e.Kind == trace.Append && e.Index == 3 {
				e.Payload = new(trace.Payload)
			}
			return []trace.Event{e}
		})
		wantProgress(t, got, "the configuration of S1 is joint", "did not finish the membership change at index 2")
	})
	t.Run("a node stands that knows of its removal", func(t *testing.T) {
		got := edited(t, lines("", "remove S3;wait 2s;get x;wait 1s"), func(e trace.Event) []trace.Event {
			if e.Kind != trace.Return {
				return []trace.Event{e}
			}
			return []trace.Event{e, {Kind: trace.Term, Node: 3, Term: 2, Time: e.Time}, {Kind: trace.Become, Node: 3, Role: trace.Candidate, Time: e.Time}, {Kind: trace.Vote, Node: 3, Peer: 3, Time: e.Time}}
		})
		wantProgress(t, got, " but it started an election")
	})
	t.Run("chunks of one snapshot never advance", func(t *testing.T) {
		script := lines("set snapshot-threshold 5;set chunk-size 1;set keys 99", "crash S3;set write-rate 50;wait 3s;restart S3;wait 6s")
		got := edited(t, script, func(e trace.Event) []trace.Event {
			if e.Kind == trace.Send && e.Msg.Type == trace.InstallSnapshotReply {
				e.Msg.Fields = []trace.Field{{Name: "offset", Value: "1"}}
			}
			return []trace.Event{e}
		})
		wantProgress(t, got, "but got no closer to a complete snapshot")
	})
}

// S1 has removed itself, and S2 lacks that entry, so only S1 can win.
func TestProgressIsOwedIfOnlyARemovedNodeCanWin(t *testing.T) {
	script := strings.Replace(lines("", "isolate S2;remove S1;wait 10ms;restart S1;heal;wait 8s;put x 1;wait 1s"), "nodes 3", "nodes 2", 1)
	wantProgress(t, progressOf(t, script, nil), "ok")

	got := progressOf(t, script, func(e *trace.Event) bool {
		changes := []trace.Kind{trace.Become, trace.Append, trace.Commit, trace.Apply}
		return e.Time > 85*trace.Millisecond && slices.Contains(changes, e.Kind)
	})
	wantProgress(t, got, "no node stayed leader")
}
