package fuzz

import (
	"cmp"
	"errors"
	"slices"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/fuzz/audit"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
)

// judge is the sink that checks a run. It audits one of our own Raft too, if no rule is off.
type judge struct {
	settings sim.Settings
	checker  *check.Checker
	auditor  *audit.Auditor // or nil
	kept     *trace.Trace   // or nil
}

func (j *judge) Begin(h trace.Header) error {
	if j.checker = check.New(h); len(h.Broken) == 0 && j.settings.Raft == core.Raft {
		j.auditor = audit.New(j.settings, j.checker.State())
	}
	if j.kept != nil {
		return j.kept.Begin(h)
	}
	return nil
}

func (j *judge) Add(e *trace.Event) error {
	// The auditor counts on what the checks establish, such as one leader in a term.
	if j.auditor != nil && len(j.checker.Violations()) == 0 {
		if j.auditor.Add(e); j.auditor.Violation != nil {
			return errLapse
		}
	}
	if j.kept != nil {
		return cmp.Or(j.checker.Add(e), j.kept.Add(e))
	}
	return j.checker.Add(e)
}

// errLapse stops a run in which the audit has found something, since it might never reach another time.
var errLapse = errors.New("the audit has found a mistake")

func unlessLapse(err error) error {
	if errors.Is(err, errLapse) {
		return nil
	}
	return err
}

// withAudit returns the checker's violations, and after them the auditor's.
func (j *judge) withAudit(violations []check.Violation) []check.Violation {
	if j.auditor == nil || j.auditor.Violation == nil {
		return violations
	}
	return append(slices.Clip(violations), *j.auditor.Violation)
}

// Replay plays the run in full, and returns all that is wrong with it. Unlike
// the checks of a script or a trace, that includes a lapse that the audit finds.
func (f *Failure) Replay() ([]check.Violation, error) {
	violations, _, err := f.replay(sim.Options{})
	return violations, err
}

// replay also returns the actions that applied.
func (f *Failure) replay(options sim.Options) ([]check.Violation, []sim.Timed, error) {
	j := &judge{settings: f.settings}
	c, err := sim.New(f.settings, options, j)
	if err != nil {
		return nil, nil, err
	}
	defer c.Close()
	for i := 0; i < len(f.history) && err == nil; i++ {
		if err = c.RunUntil(f.history[i].At); err == nil {
			_, err = c.Do(f.history[i].Action)
		}
	}
	if err == nil {
		err = c.RunUntil(f.end)
	}
	if unlessLapse(err) != nil {
		return nil, nil, err
	}
	return j.withAudit(j.checker.Report().Violations), c.History(), nil
}
