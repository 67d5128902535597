package course

import (
	"fmt"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
)

// Standing is how an attempt at a challenge stands.
type Standing string

// The standings.
const (
	Solved   Standing = "solved"
	Unsolved Standing = "unsolved" // so far by the rules, but short of the goal
	Refused  Standing = "refused"  // it left the rules before it reached the goal
)

// Outcome is the judgement of an attempt.
type Outcome struct {
	Standing Standing
	Reason   Text
	// Event and Time are where the goal was met, and Actions is how many the
	// attempt took after the start.
	Event   int
	Time    trace.Time
	Actions int
}

// JudgeLink judges the run of a share link. It believes none of the link's
// events, and makes the run again from its recipe.
func (c *Challenge) JudgeLink(link string) (Outcome, error) {
	s, err := scriptOf(link)
	if err != nil {
		return Outcome{}, err
	}
	return c.Judge(s)
}

// Judge plays an attempt. It must have the challenge's settings and start, and
// use only allowed actions up to the goal. What it does afterwards is free.
func (c *Challenge) Judge(attempt *script.Script) (Outcome, error) {
	want, got := c.Start.Settings.Lines(true), attempt.Settings.Lines(true)
	// Whoever solved it in an earlier release had no say in that release's bugs.
	allowed := slices.Clone(want)
	for _, bug := range attempt.Settings.InheritedIDs() {
		allowed = append(allowed, "break "+bug)
	}
	if line, found := firstNotIn(got, allowed); found {
		return outcome(Refused, "the run has “%s”, and the challenge does not", "这次运行有“%s”，而挑战没有", line), nil
	}
	if line, found := firstNotIn(want, got); found {
		return outcome(Refused, "the challenge has “%s”, and the run does not", "挑战有“%s”，而这次运行没有", line), nil
	}
	start, err := c.watch(c.Start)
	if err != nil {
		return Outcome{}, err
	}
	run, err := c.watch(attempt)
	if err != nil {
		return Outcome{}, err
	}

	for i, a := range start.actions {
		if i >= len(run.actions) || run.actions[i].text != a.text || run.actions[i].time != a.time {
			return outcome(Refused, "the run differs from the challenge's start, which has “%s” at %s", "这次运行没有遵循开局：开局有“%s”，时间是 %s", a.text, a.time), nil
		}
	}
	moves := slices.DeleteFunc(run.actions[len(start.actions):], func(a action) bool { return run.met != 0 && a.event > run.met })
	for _, a := range moves {
		if a.time < c.Task.Time {
			return outcome(Refused, "“%s” at %s comes before the start ends, at %s", "“%s”发生在 %s，早于开局结束的 %s", a.text, a.time, c.Task.Time), nil
		}
		if verb, _, _ := strings.Cut(a.text, " "); !slices.Contains(c.Allowed, verb) {
			return outcome(Refused, "“%s” at %s is not allowed; the allowed actions are: %s", "“%s”（%s）是不允许的；允许的操作有：%s", a.text, a.time, strings.Join(c.Allowed, ", ")), nil
		}
	}
	o := outcome(Unsolved, "the run ends at %s without meeting the goal", "运行到 %s 结束，没有达成目标", run.end)
	if run.met != 0 {
		o = outcome(Solved, "the goal is met at %s, using only allowed actions", "在 %s 达成目标，只用了允许的操作", run.metAt)
	}
	o.Event, o.Time, o.Actions = run.met, run.metAt, len(moves)
	return o, nil
}

func outcome(s Standing, english, chinese string, values ...any) Outcome {
	return Outcome{Standing: s, Reason: text(fmt.Sprintf(english, values...), fmt.Sprintf(chinese, values...))}
}

func firstNotIn(lines, others []string) (string, bool) {
	if i := slices.IndexFunc(lines, func(line string) bool { return !slices.Contains(others, line) }); i >= 0 {
		return lines[i], true
	}
	return "", false
}

type action struct {
	event int
	time  trace.Time
	text  string
}

// witness is a sink that notes what was done to a run, and when it met the goal.
type witness struct {
	state   *trace.State
	watcher watcher
	actions []action
	met     int // the event's number, or 0
	metAt   trace.Time
	end     trace.Time
}

func (c *Challenge) watch(s *script.Script) (*witness, error) {
	w := new(witness)
	if c.goal.newWatcher != nil {
		w.watcher = c.goal.newWatcher()
	}
	p, err := s.Play(w)
	if err != nil {
		return nil, err
	}
	w.end = p.Cluster.Now()
	for _, v := range p.Checker.Report().Violations {
		if v.Invariant == c.goal.invariant {
			w.met, w.metAt = v.Event, v.Time
		}
	}
	return w, nil
}

func (w *witness) Begin(h trace.Header) error {
	w.state = trace.NewState(h.Facts)
	return nil
}

func (w *witness) Add(e *trace.Event) error {
	if err := w.state.Fold(e); err != nil {
		return err
	}
	if e.Kind == trace.Action {
		w.actions = append(w.actions, action{w.state.Events, e.Time, e.Text})
	}
	if w.met == 0 && w.watcher != nil && w.watcher(w.state, e) {
		w.met, w.metAt = w.state.Events, e.Time
	}
	return nil
}
