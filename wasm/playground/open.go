package playground

import (
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/raft/scenario"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/render"
)

var (
	_ = handle("open", (*Session).open)
	_ = handle("link", (*Session).openLink)
)

// Opened describes a file that has been opened.
type Opened struct {
	Runs []RunChoice `json:"runs"`
	// Check is the violated check at whose breach the run is shown.
	Check string `json:"check,omitempty"`
	// Problem is what stopped the reading, if the events before it hold a violation.
	Problem string `json:"problem,omitempty"`
}

// RunChoice is one of the runs in a file.
type RunChoice struct {
	Name    string        `json:"name"`
	Events  int           `json:"events"`
	Verdict check.Verdict `json:"verdict"`
}

// Limits on a file: its runs, and its size after decompression.
const (
	maxRuns  = 1000
	maxBytes = 1 << 30
)

// chooser is a Sink that judges every run of a file, and keeps one.
type chooser struct {
	wanted  int
	kept    *Run
	runs    []RunChoice
	checker *check.Checker // of the run under way
}

func (c *chooser) Begin(h trace.Header) error {
	c.finish()
	if len(c.runs) == maxRuns {
		return say("error.runs", "limit", maxRuns)
	}
	c.runs = append(c.runs, RunChoice{Name: trace.Clip(h.Name, longText)})
	if c.checker = check.New(h); len(c.runs)-1 != c.wanted {
		return nil
	}
	c.kept = &Run{checker: c.checker}
	return c.kept.Begin(h)
}

func (c *chooser) Add(e *trace.Event) error {
	if err := c.checker.Add(e); err != nil || len(c.runs)-1 != c.wanted {
		return err
	}
	return c.kept.Add(e)
}

func (c *chooser) finish() {
	if c.checker != nil {
		report, last := c.checker.Report(), &c.runs[len(c.runs)-1]
		last.Events, last.Verdict = report.Events, report.Verdict
	}
}

// open shows one run of the file that comes with the command: at its gravest
// violation, or at its end.
func (s *Session) open(args struct {
	Name string
	Run  int
},
) (any, error) {
	if strings.EqualFold(path.Ext(args.Name), ".raft") {
		return s.openScript(args.Name)
	}
	c := &chooser{wanted: args.Run}
	info, err := load.Read(args.Name, s.input, c, load.Options{Replay: scenario.Replay, MaxBytes: maxBytes})
	c.finish()
	var problem string
	if err != nil {
		// The run in which reading failed has no verdict, unless it is known to be violated.
		if n := len(c.runs); n > 0 && c.runs[n-1].Verdict != check.Violated {
			c.runs = c.runs[:n-1]
		}
		_, atLimit := errors.AsType[*Text](err)
		if atLimit || !info.Sound || !slices.ContainsFunc(c.runs, func(r RunChoice) bool { return r.Verdict == check.Violated }) {
			return nil, err
		}
		problem = err.Error()
	}
	if c.kept == nil {
		return nil, say("error.no-branch")
	}
	s.show(c.kept, say("branch.main"))
	if info.Format == load.FormatLink {
		s.seekPosition(info.At)
		return Opened{}, nil
	}
	return Opened{c.runs, s.seekVerdict(), problem}, nil
}

func (s *Session) openScript(name string) (any, error) {
	script, err := scenario.Read(name, s.input)
	if err != nil {
		return nil, err
	}
	r, _, err := playScript(script)
	if err != nil {
		return nil, err
	}
	s.show(r, say("branch.main"))
	return Opened{Check: s.seekVerdict()}, nil
}

// seekVerdict goes to the gravest violation and names its check, or to the end.
func (s *Session) seekVerdict() string {
	r := s.run()
	r.judge(false)
	v := render.Gravest(r.report.Violations)
	if v == nil {
		s.seekTime(r.end())
		return ""
	}
	s.seekEvent(v.Event, v.Event)
	return v.Invariant
}

func (s *Session) openLink(args struct{ Link string }) (any, error) {
	var c chooser
	t, at, err := load.Link(args.Link, load.Options{Replay: func(recipe string) (_ *trace.Trace, err error) {
		if c.kept, err = replay(recipe, scenario.LinkLimits); err != nil {
			return nil, err
		}
		return &c.kept.events, nil
	}})
	if err == nil && c.kept == nil {
		err = t.Replay(&c)
	}
	if err != nil {
		return nil, err
	}
	s.show(c.kept, say("branch.main"))
	s.seekPosition(at)
	var opened Opened
	s.run().judge(false)
	for _, v := range s.run().report.Violations {
		if v.Event == s.at {
			opened.Check = v.Invariant
		}
	}
	return opened, nil
}

// seekPosition goes to the moment of a link, which may lie after the last event.
func (s *Session) seekPosition(at trace.Position) {
	_, _ = s.drivableWithin(scenario.LinkLimits.Work) // a run that cannot go on is shown all the same
	r := s.run()
	n := r.events.Len()
	if r.timed() {
		n = r.eventsBy(at.Time)
	}
	s.seekMoment(n-at.Pending, at.Time)
}
