package experiment

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
)

func conducted(tb testing.TB, e *Experiment, seeds, jobs int) *Result {
	tb.Helper()
	r, err := e.Begin(seeds)
	for err == nil && !r.Complete() {
		err = r.Advance(tb.Context(), jobs)
	}
	if err != nil {
		tb.Fatal(err)
	}
	return r
}

// The script of a point ends in the very state that was measured, and is safe.
func TestATrialIsItsScript(t *testing.T) {
	for _, e := range All() {
		for s := range e.Series {
			p := Point{(2 + s) % len(e.Levels), s, uint64(s + 2)}
			t.Run(e.name(p), func(t *testing.T) {
				measured, values, err := e.play(p)
				trial, text, scriptErr := e.Script(p)
				if err := errors.Join(err, scriptErr); err != nil || !slices.Equal(values, trial.Values) {
					t.Fatalf("%v, then %v: %v", values, trial.Values, err)
				}
				script, err := script.Parse("trial", text.Text)
				if err != nil {
					t.Fatal(err)
				}
				player, err := script.Play(nil)
				if err != nil {
					t.Fatal(err)
				}
				if got, want := ending(player.Cluster.Now(), player.Checker.State()), ending(measured.now(), measured.state); got != want {
					t.Errorf("the script ends in\n%s\nand the trial in\n%s", got, want)
				}
				for _, v := range player.Checker.Report().Violations {
					if v.Class != check.Liveness {
						t.Error(v.Message)
					}
				}
			})
		}
	}
}

func ending(now trace.Time, s *trace.State) string {
	text := now.String()
	for _, n := range s.Nodes {
		text += fmt.Sprintln("", n.Name, n.Role, n.Term, n.Vote, n.Log.LastIndex(), n.Synced, n.Commit, n.Snapshot)
	}
	return text
}

// Each sentence of a Notice is held against the figures.
func TestWhatToNoticeIsTrue(t *testing.T) {
	type figure func(level, series, measure int, s Statistic) Value
	for e, c := range map[*Experiment]struct {
		seeds  int
		claims func(f figure) map[string]bool
	}{
		electionTimeout: {30, func(f figure) map[string]bool {
			return map[string]bool{
				"no randomness, no leader":           f(0, 0, 0, Least) == millis(electionPatience),
				"a little lets somebody win":         f(2, 0, 0, Median) < f(0, 0, 0, Median) && f(2, 0, 0, Median) > whole(300),
				"more wins in the first round":       f(4, 0, 0, Median) < whole(225),
				"never sooner than half the timeout": f(5, 0, 0, Least) > whole(75),
				"shorter helps":                      f(7, 0, 0, Mean) < f(6, 0, 0, Mean) && f(6, 0, 0, Mean) < f(5, 0, 0, Mean),
				"until it nears the round trip":      f(9, 0, 0, Mean) > f(8, 0, 0, Mean),
			}
		}},
		backtracking: {3, func(f figure) map[string]bool {
			return map[string]bool{
				"a rejection for each entry":                f(4, 0, 0, Median) == whole(1000),
				"a whole term costs at most one round trip": f(4, 1, 0, Worst) <= whole(3) && f(4, 2, 0, Worst) <= whole(3),
				"the first index overshoots":                f(4, 1, 1, Least) > whole(1500) && f(4, 2, 1, Worst) < whole(1200),
			}
		}},
		reads: {1, func(f figure) map[string]bool {
			return map[string]bool{
				"the disk is saved, the round is not": f(2, 1, 0, Mean) < f(2, 0, 0, Mean) && f(2, 1, 0, Mean) > whole(30),
				"batching shares a round":             f(4, 2, 1, Mean) < f(4, 1, 1, Mean)/10,
				"and waits for it":                    f(4, 2, 0, Mean) > f(4, 1, 0, Mean),
				"a lease costs the client's way":      f(4, 3, 0, Mean) == whole(10),
			}
		}},
		preVote: {3, func(f figure) map[string]bool {
			return map[string]bool{
				"each return deposes the leader": f(4, 0, 0, Least) >= whole(5) && f(4, 0, 1, Least) > 0,
				"nothing happens with pre-vote":  f(4, 1, 0, Worst) == 0 && f(4, 1, 1, Worst) == 0,
			}
		}},
		snapshotThreshold: {4, func(f figure) map[string]bool {
			return map[string]bool{
				"a short log":            f(0, 0, 0, Worst) < f(4, 0, 0, Least),
				"little to replay":       f(0, 0, 1, Mean) < f(4, 0, 1, Mean),
				"more often a snapshot":  f(0, 0, 2, Median) > 2*f(4, 0, 2, Median),
				"blocking slows writes":  f(0, 1, 3, Mean) > 2*f(4, 1, 3, Mean),
				"copy-on-write does not": f(0, 0, 3, Mean) < f(4, 0, 3, Mean)+unit,
			}
		}},
		reconfiguration: {12, func(f figure) map[string]bool {
			return map[string]bool{
				"four voters stop": f(2, 0, 0, Worst) > whole(2000),
				"two voters stop":  f(0, 1, 0, Worst) > whole(2000) && f(1, 1, 0, Worst) > whole(2000),
				"joint goes on":    f(0, 2, 0, Worst) < whole(1000) && max(f(1, 2, 0, Worst), f(2, 2, 0, Worst)) < whole(150),
			}
		}},
		leaderLoad: {1, func(f figure) map[string]bool {
			return map[string]bool{
				"a follower's load stays": max(f(0, 1, 0, Mean), f(3, 1, 0, Mean))-min(f(0, 1, 0, Mean), f(3, 1, 0, Mean)) < whole(5),
				"the leader's load grows": f(3, 0, 0, Mean)-f(0, 0, 0, Mean) > 5*f(0, 1, 0, Mean),
			}
		}},
	} {
		t.Run(e.ID, func(t *testing.T) {
			t.Parallel()
			r := conducted(t, e, c.seeds, 1)
			for claim, holds := range c.claims(func(l, s, m int, statistic Statistic) Value { return r.Figures(l, s, m)[statistic].Value }) {
				if !holds {
					t.Errorf("false: %s\n%v", claim, r.Tables())
				}
			}
			checkPlots(t, r)
		})
	}
}

// checkPlots demands a dot for each trial, inside the plot and higher for a higher value.
func checkPlots(t *testing.T, r *Result) {
	t.Helper()
	for m := range r.Measures {
		for _, width := range []int{320, 900} {
			plot, dots := r.Plot(m, width, 300), 0
			for i, column := range plot.Dots {
				trials := r.ranked(i/len(r.Series), i%len(r.Series), m)
				for j, dot := range column {
					inside := dot.X > leftMargin && dot.X < float64(width) && dot.Y >= topMargin && dot.Y < 300
					if dots++; !inside || dot.Seed != trials[j].Seed || j > 0 && dot.Y > column[j-1].Y {
						t.Errorf("%s at width %d: %+v", plot.Title, width, dot)
					}
				}
			}
			if dots != len(r.Trials) {
				t.Errorf("%d dots for %d trials", dots, len(r.Trials))
			}
		}
	}
	var svg strings.Builder
	var parsed struct {
		Texts []string `xml:"g>text"`
	}
	if err := errors.Join(r.WriteSVG(&svg), xml.Unmarshal([]byte(svg.String()), &parsed)); err != nil || !slices.Contains(parsed.Texts, r.Title.String()) {
		t.Errorf("the SVG has the texts %q: %v", parsed.Texts, err)
	}
}

func TestJobsChangeNothing(t *testing.T) {
	if one, many := conducted(t, reconfiguration, 3, 1), conducted(t, reconfiguration, 3, 7); !reflect.DeepEqual(one.Trials, many.Trials) {
		t.Errorf("%v\n%v", one.Trials, many.Trials)
	}
}

func TestAnInterruptedSeedIsLeftOut(t *testing.T) {
	r := conducted(t, reconfiguration, 1, 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := r.Advance(ctx, 2); !errors.Is(err, context.Canceled) || r.Done != 1 || len(r.Trials) != 9 {
		t.Errorf("%v after %d seeds and %d trials", err, r.Done, len(r.Trials))
	}
}

func TestErrors(t *testing.T) {
	broken := *preVote
	broken.run = func(t *trial, _, _ int) []Value {
		t.boot()
		t.do("explode S1")
		return nil
	}
	_, tooMany := preVote.Begin(MaxSeeds + 1)
	_, noLevel := preVote.Run(Point{Level: 99})
	_, badStep := broken.Run(Point{Seed: 4})
	for want, err := range map[string]error{"1 to 10000": tooMany, "no level 99": noLevel, "pre-vote 100,off,4: ": badStep} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestFigures(t *testing.T) {
	r := &Result{Experiment: electionTimeout}
	for _, v := range []Value{10_000_000, 1_234, 99_960, 20_000} {
		r.Trials = append(r.Trials, Trial{Values: []Value{v}, GaveUp: v == 10_000_000})
	}
	if got, want := fmt.Sprint(r.Figures(0, 0, 0)), "[1.23 20 > 2530 > 10000]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTicks(t *testing.T) {
	for want, s := range map[string]scale{
		"[0 1]": linearScale(0), "[0 2 4 6]": linearScale(5_001), "[0 500 1000 1500]": linearScale(whole(1240)),
		"[0.1 0.3 1 3]": logScale(155, whole(3)), "[10 30]": logScale(whole(10), whole(10)),
	} {
		if got := fmt.Sprint(s.ticks); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func BenchmarkExperiment(b *testing.B) {
	for _, e := range All() {
		for _, seeds := range []int{max(e.Seeds/10, 1), e.Seeds} {
			b.Run(fmt.Sprintf("%s/%d", e.ID, seeds), func(b *testing.B) {
				for b.Loop() {
					conducted(b, e, seeds, 1)
				}
			})
		}
	}
}

// An assumption reaches the trial and its script, and no value within the bounds breaks a trial.
func TestAssumptions(t *testing.T) {
	for _, e := range All() {
		usual := map[string]string{}
		for _, a := range e.Assumptions {
			usual[a.Name] = a.Usual
		}
		if same, err := e.Assuming(usual); err != nil || !same.AsUsual() {
			t.Errorf("%s does not take its own assumptions: %v", e.ID, err)
		}
		for _, corner := range []map[string]string{
			{"delay": "0.001ms", "disk": "0ms", "nodes": "3"},
			{"delay": "50ms", "disk": "20ms", "nodes": "4"},
			{"delay": "0.001ms..50ms", "disk": "0ms..20ms", "nodes": "9"},
		} {
			maps.DeleteFunc(corner, func(name, _ string) bool { return usual[name] == "" })
			changed, err := e.Assuming(corner)
			if err != nil || changed.AsUsual() || !e.AsUsual() {
				t.Fatalf("%s with %v: %v", e.ID, corner, err)
			}
			checkPlots(t, conducted(t, changed, 1, 1))
			_, text, err := changed.Script(Point{Level: 2, Seed: 1})
			if err != nil || !strings.Contains(text.Text, "set delay "+corner["delay"]+"\n") {
				t.Errorf("%s with %v gives %v:\n%.300s", e.ID, corner, err, text.Text)
			}
		}
	}
	for _, c := range [][3]string{
		{"delay", "51ms", "up to 50ms"}, {"delay", "0ms", "above 0"}, {"delay", "6ms; set loss 5%", "Give a time"}, {"disk", "", "up to 20ms"},
		{"nodes", "2", "from 3 to 9"}, {"loss", "5%", "It has: delay, disk, nodes"},
	} {
		if _, err := reads.Assuming(map[string]string{c[0]: c[1]}); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s=%s gives %v, want %q", c[0], c[1], err, c[2])
		}
	}
}

// The caveat's figures are those that the reader gets by trying its guesses.
func TestTheCaveatIsTrue(t *testing.T) {
	var wide []Value
	for _, delay := range []string{"6ms..7ms", "1ms..12ms"} {
		e, err := electionTimeout.Assuming(map[string]string{"delay": delay})
		if err != nil {
			t.Fatal(err)
		}
		r := &Result{Experiment: e}
		for seed := range uint64(e.Seeds) {
			for _, level := range []int{2, 5} {
				trial, err := e.Run(Point{Level: level, Seed: seed + 1})
				if r.Trials = append(r.Trials, trial); err != nil {
					t.Fatal(err)
				}
			}
		}
		if narrow := r.Figures(2, 0, 0)[Median]; !strings.Contains(e.Caveat.String(), " "+narrow.String()+" ms if") {
			t.Errorf("with %s the median is %s", delay, narrow)
		}
		wide = append(wide, r.Figures(5, 0, 0)[Median].Value)
	}
	if slices.Max(wide)-slices.Min(wide) > whole(5) {
		t.Errorf("the medians of a wide range are %v", wide)
	}
}
