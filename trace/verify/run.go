package verify

import (
	"cmp"
	"slices"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
)

// Run is one run of an input, and its judgement.
type Run struct {
	check.Report
	Number int // within the input, from 1
	Header trace.Header
	State  *trace.State // at its end

	OneOfSeveral bool
	// CutShort says that reading failed before the run's end.
	CutShort bool
	// SharesResult says that the result of its test came with a later run.
	SharesResult bool
	// TestFile is the text file that has the tester's lines.
	TestFile string
	// Info tells how the whole input was read. Only the last run has it.
	Info *load.Info

	// Kept is what Judge.Keep returned. Only with that does Checker outlast the run.
	Kept    trace.Sink
	Checker *check.Checker

	time      trace.Time
	hasResult bool
	nodes     trace.NodeSet // with events of their own
	clients   names
}

func (r *Run) add(e *trace.Event) error {
	if r.Checker != nil {
		if err := r.Checker.Add(e); err != nil {
			return err
		}
		r.noteActor(e)
	}
	if r.time = e.Time; e.Kind == trace.Result {
		r.noteResult(e)
	}
	if r.Kept == nil {
		return nil
	}
	return r.Kept.Add(e)
}

func (r *Run) noteResult(e *trace.Event) {
	if r.hasResult = true; int(e.File) < len(r.Header.Files) {
		r.TestFile = r.Header.Files[e.File]
	}
}

// Test returns how the test that printed the run ended, or nil if no test did.
func (r *Run) Test() *Test { return TestOf(r.Header, r.Report) }

// Title names the run, or is "" if the input gives it no name.
func (r *Run) Title() string {
	if test := r.Test(); r.Header.Name == "" && test != nil {
		return test.Name
	}
	return r.Header.Name
}

// Doubt is a point of the input with two readings, and the checks that it keeps from passing.
type Doubt struct {
	check.Step
	Checks []string
}

// Doubts lists the doubts of a report, each once, in the order of the run.
func Doubts(report check.Report) []Doubt {
	var all []Doubt
	for _, id := range report.Unchecked {
		step, found := report.Doubts[id]
		if !found {
			continue
		}
		i := slices.IndexFunc(all, func(d Doubt) bool { return d.Events[0] == step.Events[0] && d.Text.String() == step.Text.String() })
		if i < 0 {
			i, all = len(all), append(all, Doubt{Step: step})
		}
		all[i].Checks = append(all[i].Checks, id)
	}
	slices.SortStableFunc(all, func(a, b Doubt) int { return cmp.Compare(a.Events[0], b.Events[0]) })
	return all
}
