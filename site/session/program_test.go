//go:build !js

package session

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim"
	subprocess "github.com/raft-playground/raft-playground/sim/program"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
)

const example = "../../sim/program/example/raft.py"

// counted is a Raft that knows how many of its runs are open.
type counted struct {
	sim.Raft
	open int
}

type countedRun struct {
	sim.Replicas
	raft *counted
}

func (c *counted) Open() (sim.Replicas, error) {
	replicas, err := c.Raft.Open()
	c.open++
	return countedRun{replicas, c}, err
}

func (r countedRun) Close() {
	r.raft.open--
	r.Replicas.Close()
}

// onProgram returns a driver of the example Raft, in whose source each old text is replaced by a new one.
func onProgram(t *testing.T, oldNew ...string) (*driver, *counted) {
	t.Helper()
	source, err := os.ReadFile(example)
	if err != nil {
		t.Fatal(err)
	}
	edited, file := strings.NewReplacer(oldNew...).Replace(string(source)), filepath.Join(t.TempDir(), "raft.py")
	if len(oldNew) > 0 && edited == string(source) {
		t.Fatalf("the example no longer has %q", oldNew[0])
	}
	if err := os.WriteFile(file, []byte(edited), 0o600); err != nil {
		t.Fatal(err)
	}
	p, err := subprocess.Start(t.Context(), sim.Quote([]string{"python3", file}...), subprocess.DefaultLimits)
	if err != nil {
		t.Fatalf("these tests need python3: %v", err)
	}
	t.Cleanup(p.Close)
	d, raft := newDriver(t), &counted{Raft: p}
	d.session = NewProgramSession(raft, "python3 raft.py")
	d.do("new", fields{})
	return d, raft
}

func (d *driver) exported() []byte { return d.must("export.msgpack", fields{}, nil, nil) }

func TestAProgramBranchesAndKeepsItsFutures(t *testing.T) {
	d, raft := onProgram(t)
	d.do("chaos", fields{"on": true})
	if d.play(4 * trace.Second); d.frame.Stop != "" || len(d.session.run().actions) < 10 {
		t.Fatalf("under chaos it stops with %q after %d actions", d.frame.Stop, len(d.session.run().actions))
	}
	d.do("chaos", fields{"on": false})
	first, end := d.exported(), d.frame.End

	// In the middle of an instant, at an action, and between events.
	action := int(d.session.run().actions[3])
	for i, to := range []fields{{"event": 200}, {"event": action - 1}, {"event": action}, {"time": end - 1}} {
		d.do("seek", to)
		if d.act("put k v"); d.frame.Run.Current != i+1 || raft.open != 1 {
			t.Fatalf("at %v: branch %d, with %d open runs", to, d.frame.Run.Current, raft.open)
		}
		d.do("branch", fields{"index": 0})
	}
	if !bytes.Equal(d.exported(), first) || d.frame.End != end {
		t.Error("the first branch has changed")
	}
	d.do("compare", fields{"index": 1})
	if d.play(trace.Second); d.frame.End <= end || d.frame.Story.Parting == nil || raft.open != 2 {
		t.Errorf("compared, it ends at %v, parts at %v and has %d open runs", d.frame.End, d.frame.Story.Parting, raft.open)
	}

	d.do("seek", fields{"event": 50})
	d.refuses("unable", "act", fields{"words": []string{"heal"}})
	if d.do("new", fields{}); raft.open != 1 {
		t.Errorf("a new cluster leaves %d runs open", raft.open)
	}
	if d.session.Close(); raft.open != 0 {
		t.Errorf("a closed session leaves %d runs open", raft.open)
	}
}

func TestAProgramThatDoesNotRepeatKeepsItsRun(t *testing.T) {
	d, raft := onProgram(t, `random.Random(boot["seed"])`, "random.Random()")
	d.play(trace.Second)
	d.act("crash S1")
	d.play(trace.Second)
	first := d.exported()

	d.do("seek", fields{"time": 1500 * trace.Millisecond})
	d.refuses("error.program.differs", "act", fields{"words": []string{"crash", "S2"}})
	if d.play(0); len(d.frame.Run.Branches) != 1 || raft.open != 1 || !bytes.Equal(d.exported(), first) {
		t.Fatalf("after the refusal: %d branches, %d open runs", len(d.frame.Run.Branches), raft.open)
	}

	// New settings need no replay, but going back from there does.
	d.do("configure", fields{"changes": [][2]string{{"nodes", "3"}}})
	d.do("branch", fields{"index": 0})
	if run := d.frame.Run; run.Drivable || len(run.Remarks) == 0 || run.Remarks[0].ID != "error.program.differs" || !bytes.Equal(d.exported(), first) {
		t.Errorf("back on the first branch: %+v", run)
	}
	var script string
	if d.must("export.script", fields{}, nil, &script); !strings.Contains(script, "crash S1") || raft.open != 0 {
		t.Errorf("with %d open runs, its script is %q", raft.open, script)
	}
}

func TestAProgramIsOfferedOnlyWhatItCanDo(t *testing.T) {
	d, _ := onProgram(t)
	d.play(trace.Second)
	for node := range 6 {
		var offers Offers
		d.must("offers", Selection{Kind: "node", Node: node}, nil, &offers)
		for _, o := range offers.Actions {
			if slices.Contains([]string{"snapshot", "transfer", "add", "remove", "voters", "disk"}, o.Words[0]) {
				t.Errorf("it offers %v", o.Words)
			}
		}
		if len(offers.Actions) < 5 {
			t.Errorf("it offers only %v", offers.Actions)
		}
	}
	var settings []Setting
	d.must("settings", fields{}, nil, &settings)
	names := sim.NamesOf(settings, func(s Setting) string { return s.Name })
	for name, want := range map[string]bool{"max-entries": true, "loss": true, "pre-vote": false, "reads": false, "disk": false} {
		if slices.Contains(names, name) != want {
			t.Errorf("%s among the settings %v: want %v", name, names, want)
		}
	}
	d.refuses("error.program.unable", "act", fields{"words": []string{"snapshot", "S1"}})
	d.refuses("error.program.unable", "configure", fields{"changes": [][2]string{{"pre-vote", "on"}}})
	d.refuses("error.program.built-in", "script", fields{"text": "break persist-vote\nrun 1s"})
	d.refuses("error.program.command", "search", fields{"rule": "persist-vote"})
	d.refuses("error.program.command", "link", fields{"link": "#run="})
}

func TestAScenarioFindsAProgramsBug(t *testing.T) {
	const id = "truncate-on-conflict-only"
	for _, bug := range []string{"False", "True"} {
		d, _ := onProgram(t, `"--bug" in sys.argv`, bug)
		var (
			all    []Scenario
			played Played
		)
		d.must("scenarios", fields{}, nil, &all)
		refused := func(id string) bool {
			return all[slices.IndexFunc(all, func(s Scenario) bool { return s.ID == id })].Refusal.Wording != nil
		}
		if refused(id) || !refused("two-phase-reconfig") {
			t.Errorf("the scenarios are %v", all)
		}
		if d.must("script", fields{"id": id}, nil, &played); (played.Violation != 0) != (bug == "True") || len(played.Marks) > 0 {
			t.Errorf("with BUG = %s: %+v", bug, played)
		}
	}
}

func TestAProgramsRunNeverPlaysOnOurRaft(t *testing.T) {
	d, _ := onProgram(t)
	d.play(400 * trace.Millisecond)
	d.do("act", fields{"words": []string{"put", "x", "a\u00a0b c"}})
	d.play(100 * trace.Millisecond)
	file, saved := d.exported(), d.session.save()
	if bytes.Contains(file, []byte("raft.py")) {
		t.Error("the trace names the program")
	}
	var link string
	d.must("export.link", fields{}, nil, &link)

	ours := newDriver(t)
	ours.refuses("error.other-raft", "restore", saved)
	ours.do("link", fields{"link": link})
	if run := ours.frame.Run; run.Drivable || run.Nodes != "program" || run.Command != "" || !bytes.Equal(ours.exported(), file) {
		t.Errorf("the link opens as %+v", run)
	}
	ours.do("new", fields{})
	d.refuses("error.other-raft", "restore", ours.session.save())

	again, _ := onProgram(t)
	if again.do("restore", saved); !bytes.Equal(again.exported(), file) {
		t.Error("restored on the program, it is another run")
	}

	d.play(60 * trace.Second)
	d.refuses("error.long-link", "export.link", fields{})
}

func TestAProgramsFailureShowsItsStandardError(t *testing.T) {
	d, _ := onProgram(t, `node.propose(given["data"])`, `raise ValueError("no <b>proposals</b>")`)
	d.play(trace.Second)
	d.act("put x 1")
	if d.play(trace.Second); d.frame.Check != check.Program.ID {
		t.Fatalf("it stops with %q %q", d.frame.Stop, d.frame.Check)
	}
	if offered := d.session.run().offers(d.session.run().head, Selection{Kind: "node", Node: 1}).Actions; len(offered) > 0 {
		t.Errorf("after the failure it offers %v", offered)
	}
	viewer := newDriver(t)
	viewer.must("open", fields{"name": "trace.msgpack"}, d.exported(), nil)
	for _, each := range []*driver{d, viewer} {
		each.view.Selection = Selection{Kind: "check", ID: check.Program.ID}
		each.play(0)
		for _, why := range []*Why{each.frame.Story.Selected, each.frame.Story.Latest} {
			if !slices.Contains(why.Stderr, "ValueError: no <b>proposals</b>") || strings.Contains(why.Title.String(), "assertion") {
				t.Errorf("%v, with the standard error %q", why.Title, why.Stderr)
			}
		}
	}

	// The past is still there to act in, with a new process.
	d.do("seek", fields{"time": 500 * trace.Millisecond})
	d.act("crash S1")
	if d.play(trace.Second); d.frame.Stop != "" || d.frame.Scene.Leader == 0 {
		t.Errorf("the branch stops with %q, under the leader %d", d.frame.Stop, d.frame.Scene.Leader)
	}
}

func TestTheHeadlineFollowsAProgramsRun(t *testing.T) {
	d, _ := onProgram(t, "self.now + self.random.randint(*self.timeout)", "max(self.now, 600) + self.random.randint(*self.timeout)")
	for _, c := range []struct {
		play      trace.Time
		unchecked bool
	}{{0, false}, {400 * trace.Millisecond, true}, {trace.Second, false}} {
		if d.play(c.play); (d.frame.Run.Headline != nil) != c.unchecked || (len(d.frame.Run.Remarks) > 0) != c.unchecked {
			t.Errorf("at %v: %+v", d.frame.Now, d.frame.Run)
		}
	}
}

func TestAProgramIsNotGivenOurReasons(t *testing.T) {
	d, _ := onProgram(t)
	d.play(trace.Second)
	d.act("crash S1")
	d.act("restart S1")
	r := d.session.run()
	if why := r.whyEvent(int(r.actions[1])); why.Lines[0].ID != "why.if-correct" {
		t.Errorf("of a restart it says %v", why.Lines)
	}
	if causes := r.causes(int(r.actions[0]) + 1); causes[0] != int(r.actions[0]) {
		t.Errorf("a crash by hand has the causes %v", causes)
	}
}

func TestAProgramThatIgnoresAChangeOfMembersIsSaidTo(t *testing.T) {
	d, _ := onProgram(t, `can=["start",`, `can=["members", "start",`)
	d.play(trace.Second)
	var acted Acted
	if d.must("act", fields{"words": []string{"add", "S6"}}, nil, &acted); acted.Refused.Wording == nil || acted.Refused.ID != "refused.members" {
		t.Errorf("the answer is %s", asJSON(acted))
	}
}
