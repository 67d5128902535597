package script_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
)

func TestErrorsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   `s: the script is empty`,
		"# only a comment\n":                 `s: the script is empty`,
		"wait 1s\n\ncrush S1":                `s:3: "crush" is not a known action; expected one of: put,`,
		"crash S10":                          `s:1: found "S10", expected a node, S1 to S9`,
		"crash":                              `s:1: the line ends too soon: expected a node`,
		"crash S1 now":                       `s:1: found "now" where the line should end`,
		"wait 5":                             `s:1: found "5", expected a time such as 150ms`,
		"wait 2h":                            `the limit of 3600s`,
		`put x "1`:                           `s:1: a quotation mark is not closed`,
		"put x \"\x1b[2J\"":                  `without control characters`,
		"set nodes 10":                       `s:1: found "10", expected a whole number from 1 to 9`,
		"set nodez 3":                        `s:1: "nodez" is not a known setting`,
		"set delay 5ms..1ms":                 `s:1: found "5ms..1ms", expected a time or a range`,
		"wait 1s\nset nodes 3":               `s:2: nodes cannot change during a run`,
		"wait 1s\nbreak persist-vote":        `s:2: "break" belongs to the set-up: move it above line 1`,
		"break the-law":                      `s:1: "the-law" is not a known rule`,
		"set nodes 2\nset voters S1 S3":      `s:2: the first configuration names S3, but there are only 2 nodes`,
		"set heartbeat 1s":                   `s:1: raft: the heartbeat interval (1s) must be`,
		"contrast set heartbeat 1s":          `s:1: raft: the heartbeat interval (1s) must be`,
		"partition S1 S2 / S2":               `s:1: S2 cannot be in two groups`,
		"drop S1 S2 Append":                  `s:1: "Append" is not a known type of message`,
		"expect S1 colour = red":             `s:1: "colour" is not a known fact about a node`,
		"expect S1 term > high":              `s:1: found "high", expected a number or a time after ">"`,
		"expect S1 term =":                   `s:1: the line ends too soon: expected a value`,
		"expect violated has":                `s:1: the line ends too soon: expected a value`,
		"otherwise expect leaders = 1":       `s:1: "otherwise" needs a "contrast" line`,
		"contrast set seed 2\nnormally heal": `s:2: "normally" can only come before an expectation`,

		"start S1 log 2 1":                         `s:1: in the log of S1, term 1 follows term 2 at index 2`,
		"start S1 log 1 3\nstart S2 log 2 3":       `s:2: these logs break Log Matching: S1 and S2 both have term 3 at index 2`,
		"start S1 log 1x3 4x3\nstart S2 log 1x7 4": `s:2: these logs break Log Matching: term 4 begins at index 4 on S1 and at index 8 on S2`,
		"start S1 log 3\nstart S2 term 2":          `s:2: S2 starts in term 2, but a log has an entry of term 3`,
		"start S1 log 1\nstart S1 term 2":          `s:2: S1 already has a "start" line`,
		"start S1":                                 `s:1: the line ends too soon: expected one of: term, log`,
		"start S7 log 1":                           `s:1: there is a "start" line for S7, but only 5 nodes`,
		"start S1 log 1x100001":                    `up to 100000 entries in total`,
		strings.Repeat("#", script.MaxScript+1):    `s: the script is longer than the limit`,
	} {
		_, err := script.Parse("s", text)
		if e := new(script.Error); !errors.As(err, &e) || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60q: got %.200v, want %q", text, err, want)
		}
	}
}

func record(t *testing.T, text []byte) (*trace.Trace, *script.Player) {
	t.Helper()
	s, err := script.Read(core.Raft, "s", bytes.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	run, p, err := s.Record()
	if err != nil {
		t.Fatal(err)
	}
	return run, p
}

func recordBuiltin(t *testing.T, id string) (*script.Script, *trace.Trace, *script.Player) {
	t.Helper()
	s, err := script.Builtin(id)
	if err != nil {
		t.Fatal(err)
	}
	run, p, err := s.Record()
	if err != nil {
		t.Fatal(err)
	}
	return s, run, p
}

func TestAScriptMayBeSavedAnyWay(t *testing.T) {
	const clean = "set nodes 3\nset loss 5%\ntimeout S1\nwait 100ms\nput x \"a b\" at leader by C2\ndrop S1 S2 AppendEntries\nuntil C2 answer = ok\nexpect S1 role = leader\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	want, _ := record(t, []byte(clean))
	for name, text := range map[string]string{
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":  "\ufeff" + clean,
		"UTF-16":           utf16,
		"no final newline": strings.TrimSpace(clean),
		"blanks, comments": "# it's mine\n\n" + strings.ReplaceAll(clean, "\n", " \t# why\n\n  "),
		"upper case":       strings.Replace(strings.ToUpper(clean), `X "A B"`, `x "a b"`, 1),
		"lower case":       strings.ToLower(clean),
		"from a slide":     "# it's mine\v" + strings.NewReplacer(`"a b"`, `"a b"`, " ", "\u00a0", "\n", "\u200b\u2028\u3000").Replace(clean),
	} {
		if got, p := record(t, []byte(text)); got.Fingerprint() != want.Fingerprint() || len(p.Failures) > 0 {
			t.Errorf("%s gives another run, or fails: %v", name, p.Failures)
		}
	}
}

func TestANoBreakSpaceInAValueStays(t *testing.T) {
	for _, text := range []string{"put\u00a0x\u00a0\"a\u00a0b\"", "put\u00a0x 'a\u00a0b'", "put\u00a0x a\\\u00a0b", "put x a\u00a0b"} {
		if s, err := script.Parse("s", text); err != nil || s.Steps[0].Text != "put x \"a\u00a0b\"" {
			t.Errorf("%q: %+v, %v", text, s, err)
		}
	}
	if s, err := script.ParseRecipe("put x a\u00a0", script.LinkLimits); err != nil || s.Steps[0].Text != "put x \"a\u00a0\"" {
		t.Errorf("in a recipe: %+v, %v", s, err)
	}
}

func TestAFalseExpectationFails(t *testing.T) {
	const start = "set timers manual\ntimeout S1\nsettle\nput x a at S1\nsettle\n"
	for _, condition := range []string{
		"S1 term = 2", "S1 term != 1", "S1 term < 1", "S1 term <= 0", "S1 term > 1", "S1 term >= 2", "S1 role > 0",
		"S1 log = 1x3", "S1 value x = A", "S1 voters has S6", "S7 role = follower", "leader = S2", "time < 1ms", "C2 answer = ok",
	} {
		if _, p := record(t, []byte(start+"expect "+condition)); len(p.Failures) != 1 || !strings.HasPrefix(p.Failures[0].Error(), "s:6: expect "+condition+": found") {
			t.Errorf("%s: %v", condition, p.Failures)
		}
	}
}

func TestAnActionThatDoesNotApplyLeavesNoMark(t *testing.T) {
	want, _ := record(t, []byte("wait 1s"))
	idle := []string{"crash leader", "resume S1", "crash S9", "heal", "drop S1 S2", "retry C1", "transfer S2", "sync S1", "set loss 0%", "snapshot S1", "timer S1 1ms"}
	got, p := record(t, []byte("wait 0s\n"+strings.Join(idle, "\n")+"\nwait 1s"))
	if len(p.Idle) != len(idle) || got.Len() != want.Len() || len(p.Cluster.History()) != 0 {
		t.Errorf("%d idle steps of %d, and %d events for %d", len(p.Idle), len(idle), got.Len(), want.Len())
	}
}

func TestARunStopsAtItsLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs up to each limit")
	}
	for text, want := range map[string]error{
		"set timers manual\nwait 3600s":                                         nil,
		"set timers manual\nwait 3600s\nwait 1us":                               sim.ErrTooLong,
		"set nodes 9\nset heartbeat 1ms\nwait 3600s":                            trace.LimitError(sim.MaxEvents),
		"timeout S1\nwait 5ms\n" + strings.Repeat("duplicate * *\n", 60):        sim.ErrCongested,
		"start S1 log 1x100000\n" + strings.Repeat("expect S1 log = 2\n", 1000): sim.ErrTooMuchWork,
		"set timers manual\nset write-rate 100000\nset clients 100\nwait 3600s": sim.ErrTooMuchWork,
		"start S1 log 1x100000\n" + strings.Repeat("restart S1\n", 1000):        sim.ErrTooMuchWork,
	} {
		s, err := script.Parse("s", text)
		if err == nil {
			_, err = s.Check()
		}
		if !errors.Is(err, want) {
			t.Errorf("%.40q: got %v, want %v", text, err, want)
		}
	}
}

func TestAScriptMayDoMoreWorkThanALink(t *testing.T) {
	if testing.Short() {
		t.Skip("it runs past a limit")
	}
	s, err := script.Parse("s", "wait 1s\n"+strings.Repeat("append k "+strings.Repeat("a", 200)+"\nwait 50ms\n", 600))
	if err != nil {
		t.Fatal(err)
	}
	run, _, err := s.Record()
	if err != nil {
		t.Fatal(err)
	}
	if _, err := script.Replay(run.Recipe); !errors.Is(err, sim.ErrTooMuchWork) {
		t.Errorf("as the recipe of a link: %v", err)
	}
	if _, err := script.Link(run, "", trace.Position{}, false); !errors.Is(err, sim.ErrTooMuchWork) {
		t.Errorf("making its link: %v", err)
	}
}

func TestARehearsalMakesTheSameRunAndCountsEveryEvent(t *testing.T) {
	for _, id := range script.IDs("") {
		s, run, p := recordBuiltin(t, id)
		// The first asks how the run stands, and the second does not.
		for _, s := range []*script.Script{s, script.FromHistory("", s.Settings, p.Cluster.History(), p.Cluster.Now())} {
			if got, err := s.Rehearse(sim.Limits{Events: run.Len()}); err != nil || got != run.Fingerprint() {
				t.Errorf("%s: another run, or %v", id, err)
			}
			if _, err := s.Rehearse(sim.Limits{Events: run.Len() - 1}); !errors.Is(err, trace.LimitError(run.Len()-1)) {
				t.Errorf("%s: one event too many gave %v", id, err)
			}
		}
	}
}

// Any run can be saved as a script, in two ways, and both make it again.
func TestRecipesAndHistoriesMakeTheSameRun(t *testing.T) {
	for _, id := range script.IDs("") {
		s, run, p := recordBuiltin(t, id)
		history := script.FromHistory(id, s.Settings, p.Cluster.History(), p.Cluster.Now())
		for _, recipe := range []string{run.Recipe, history.Recipe(), history.Plain()} {
			again, err := script.Replay(recipe)
			if err != nil || again.Fingerprint() != run.Fingerprint() || again.Len() != run.Len() {
				t.Fatalf("%s: another run, or %v, from:\n%s", id, err, recipe)
			}
		}
	}
}

func TestARecipeKeepsAnEarlySetAnAction(t *testing.T) {
	run, _ := record(t, []byte("expect leaders = 0\nset write-rate 50\nset timers leader\nwait 1s"))
	if again, err := script.Replay(run.Recipe); err != nil || again.Len() != run.Len() {
		t.Errorf("another run, or %v, from:\n%s", err, run.Recipe)
	}
}

func FuzzScript(f *testing.F) {
	for _, id := range append(script.IDs("rules"), script.IDs("behaviours")...) {
		text, _ := script.Source(id)
		f.Add(text)
	}
	f.Add("timeout S1\nsettle\nforge S1 S2 AppendEntries 1 after 1 1 commit 2 put x 1\nforge S2 S1 AppendEntriesReply 1 after 9 1\nwait 1s")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := script.Parse("s", text)
		if err != nil {
			return
		}
		if _, err := script.Parse("recipe", s.Recipe()); err != nil {
			t.Fatalf("its recipe does not parse: %v", err)
		}
		_, err = s.Rehearse(sim.Limits{Events: 20_000})
		if err != nil && !strings.Contains(err.Error(), "the limit of") {
			t.Fatal(err)
		}
	})
}
