package course_test

import (
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/site/course"
	"github.com/raft-playground/raft-playground/trace"
)

func record(s *script.Script) *trace.Trace {
	t, _, err := s.Record()
	return must(t, err)
}

func linkTo(s *script.Script) string { return must(record(s).Link("", trace.Position{}, false)) }

func TestEveryChallenge(t *testing.T) {
	for _, id := range course.ChallengeIDs() {
		t.Run(id, func(t *testing.T) {
			c := must(course.FindChallenge(id))
			translated(t, c.Title, c.Task.Text, c.Task.Body[0], c.Hint)
			if idle := must(c.Solution.Play(nil)).Idle; len(idle) > 0 {
				t.Errorf("line %d of the solution does nothing", idle[0].Line)
			}
			start := c.Start.Plain()
			moves := strings.TrimPrefix(c.Solution.Plain(), start)
			for _, attempt := range []struct {
				script string
				want   course.Standing
				reason string
			}{
				{start + moves, course.Solved, "the goal is met"},
				{start + moves + "pause S1\n", course.Solved, "the goal is met"},
				{start + "wait 5s\n", course.Unsolved, "without meeting the goal"},
				{start + "pause S1\nresume S1\n" + moves, course.Refused, "“pause S1” at"},
				{start + "set loss 1%\n" + moves, course.Refused, "“set loss 1%” at"},
				{"break commit-own-term\n" + start + moves, course.Refused, "has “break commit-own-term”"},
				{"set seed 2\n" + start + moves, course.Refused, "has “set seed 2”"},
			} {
				o := must(c.JudgeLink(linkTo(must(script.Parse("attempt", attempt.script)))))
				translated(t, o.Reason)
				if o.Standing != attempt.want || !strings.Contains(o.Reason.English, attempt.reason) {
					t.Errorf("%s: %s, of:\n%s", o.Standing, o.Reason.English, attempt.script)
				}
			}
		})
	}
}

func TestNearMisses(t *testing.T) {
	for _, attempt := range []struct{ id, moves string }{
		{"two-leaders", "partition S4 S5\nwait 2s"},
		{"no-winner", "timeout S1\nsettle\ntimeout S2\nsettle"},
		{"logged-twice", "put x 1 by C1\nwait 200ms\nput x 1 by C1\nwait 200ms"},
		{"send-a-snapshot", "snapshot S2\nwait 50ms\nrestart S2\nwait 200ms"},
		{"stale-lease", "isolate S1\nuntil leaders = 2\nput x 2 at leader by C1\nuntil C1 answer = ok\nget x at S1\nwait 1s"},
		{"vote-twice", "timeout S1\nwait 100ms\nrestart S2\ntimeout S3\nwait 100ms"},
		{"shortest-log", "isolate S1\nput x 1 at S1\ntimeout S2\nuntil S2 role = leader"},
		{"overwrite-majority", "isolate S1\nput x 1 at S1\ntimeout S2\nwait 50ms\nput x 2 at S2\nheal\nuntil S1 log = 2"},
	} {
		c := must(course.FindChallenge(attempt.id))
		if o := must(c.Judge(must(script.Parse("attempt", c.Start.Plain()+attempt.moves)))); o.Standing != course.Unsolved {
			t.Errorf("%s: %s: %s", attempt.id, o.Standing, o.Reason.English)
		}
	}
}

func TestTheStartMustBeKept(t *testing.T) {
	for _, attempt := range []struct{ id, script, want string }{
		{"two-leaders", "timeout S2\nat 110ms isolate S2\nwait 1s", "differs from the challenge's start, which has “timeout S1” at 0ms"},
		{"two-leaders", "wait 1s", "differs from the challenge's start"},
		{"two-leaders", "timeout S1\nat 50ms isolate S1\nwait 1s", "“isolate S1” at 50ms comes before the start ends, at 110ms"},
		{"vote-twice", "set nodes 3\nset timers leader\nwait 1s", "the challenge has “break persist-vote”"},
	} {
		o := must(must(course.FindChallenge(attempt.id)).Judge(must(script.Parse("attempt", attempt.script))))
		if o.Standing != course.Refused || !strings.Contains(o.Reason.English, attempt.want) {
			t.Errorf("%q is %s: %s", attempt.script, o.Standing, o.Reason.English)
		}
	}
}

func TestTheEventsOfALinkAreNotBelieved(t *testing.T) {
	c := must(course.FindChallenge("two-leaders"))
	for recipe, want := range map[string]string{c.Start.Recipe(): "does not produce the run that was shared", "": "no script"} {
		forged := record(c.Solution)
		forged.Recipe = recipe
		if o, err := c.JudgeLink(must(forged.Link("", trace.Position{}, true))); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, %v; want %q", o, err, want)
		}
	}
}
