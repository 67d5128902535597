package main

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"time"

	"github.com/raft-playground/raft-playground/sim/fuzz"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
)

// finding is a failure, shrunk and judged.
type finding struct {
	*fuzz.Failure
	*judged
	actionsBefore int
	violation     *check.Violation
	script, link  string
	file          string // that has the trace, if one does
	unrepeatable  *unrepeatable
}

// shrinkingTime bounds the shrinking of a program's failure. One that hangs takes seconds for each try.
const shrinkingTime = time.Minute

// examine shrinks and judges a failure, and writes it to the output file.
func (o *fuzzOptions) examine(ctx context.Context, failure *fuzz.Failure) (f *finding, err error) {
	f = &finding{Failure: failure, actionsBefore: failure.Actions()}
	var run *trace.Trace
	if o.program == nil {
		f.Failure = fuzz.Shrink(ctx, failure)
		run, _, err = o.record(f.Script())
	} else {
		run, err = o.shrinkIfRepeatable(ctx, f)
	}
	if err != nil {
		return nil, err
	}
	if err := o.judgeFinding(f, run); err != nil {
		return nil, err
	}
	if f.link, err = script.Link(run, o.base, run.PositionAfter(f.violation.Event), run.Recipe == ""); err != nil {
		f.link = "none: " + err.Error()
	}
	switch {
	case isTraceFile(o.output):
		f.file = o.output
	case f.unrepeatable != nil:
		f.file = f.unrepeatable.Trace
	case err != nil:
		if f.file, err = keepTrace(run); err != nil {
			return nil, err
		}
	}
	switch {
	case o.output == "":
		return f, nil
	case isTraceFile(o.output):
		return f, writeTrace(o.output, run.Replay)
	}
	return f, writeFile(o.output, func(w io.Writer) error { return printScript(w, f.script) })
}

// shrinkIfRepeatable returns the run to report. That is the one that was found,
// unless a shorter one fails in the same way twice.
func (o *fuzzOptions) shrinkIfRepeatable(ctx context.Context, f *finding) (run *trace.Trace, err error) {
	kept := ""
	if isTraceFile(o.output) {
		kept = o.output
	}
	found := f.Failure
	if f.unrepeatable, err = o.repeat(found.Script(), found.Replicas, found.Trace, kept); err == nil && f.unrepeatable == nil {
		limited, cancel := context.WithTimeout(ctx, shrinkingTime)
		defer cancel()
		shrunk := fuzz.Shrink(limited, found)
		var player *script.Player
		if run, player, err = o.record(shrunk.Script()); err == nil && check.IndexOf(player.Checker.Report().Violations, f.Invariant) >= 0 {
			if f.unrepeatable, err = o.repeat(shrunk.Script(), player.Cluster.Replicas(), run, kept); err == nil {
				f.Failure = shrunk
				return run, nil
			}
		}
	}
	if ctx.Err() != nil {
		err = nil // Ctrl-C has stopped the program, and what was found still counts
	}
	return found.Trace, err
}

func (o *fuzzOptions) judgeFinding(f *finding, run *trace.Trace) error {
	checker := check.New(run.Header)
	for _, e := range run.Range(1, run.Len()) {
		if err := checker.Add(e); err != nil {
			return err
		}
	}
	f.judged = judge(checker, func(event int) string {
		if f.file != "" {
			return commandLine("serve", f.file, "--at", strconv.Itoa(event))
		}
		return commandLine("serve") + ", then open the link below"
	})
	heading := fmt.Sprintf("# Seed %d, shrunk. It violates %s.\n", f.Seed, f.Invariant)
	if o.program != nil {
		heading = fmt.Sprintf("# From seed %d. With the program that it was made for, it violates %s.\n", f.Seed, f.Invariant)
	} else {
		var err error
		if f.Violations, err = f.Replay(); err != nil { // which has the audit too
			return err
		}
	}
	f.script = heading + f.Script().Plain()
	i := check.IndexOf(f.Violations, f.Invariant)
	if i < 0 {
		return fmt.Errorf("seed %d violates %s, but its script does not: please report this bug", f.Seed, f.Invariant)
	}
	f.violation = &f.Violations[i]
	return nil
}
