package main

import (
	"bytes"
	"os"
	"runtime/debug"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/verify"
)

// opened is one run, in memory and checked.
type opened struct {
	*trace.Trace
	label      string
	violations []check.Violation
	linked     *trace.Position // the moment that a link points to
}

// open reads one run. It checks as it goes, so that an event which makes no sense
// is refused at its line. Along with an error it returns the run, if that still counts.
func (in *input) open(args []string) (run *opened, _ error) {
	// Nearly all of the heap will be the run, so it need not double between collections.
	debug.SetGCPercent(30)
	events := new(trace.Trace)
	info, err := in.stream(args, &verify.Judge{
		Keep: func(*verify.Run) trace.Sink { return events },
		Done: func(r *verify.Run) error {
			run = &opened{Trace: events, label: labelOfAll(args), violations: r.Violations}
			return nil
		},
	}, true)
	if err == nil {
		printOmissions(os.Stderr, &info)
	}
	if run != nil && info.Format == load.FormatLink {
		run.linked = &info.At
	}
	return run, err
}

func (o *opened) file() ([]byte, error) {
	var file bytes.Buffer
	err := o.Write(&file)
	return file.Bytes(), err
}
