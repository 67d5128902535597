package main

import (
	"bytes"
	"runtime/debug"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
)

// opened is one run, in memory and checked.
type opened struct {
	*trace.Trace
	label      string
	violations []check.Violation
	linked     *trace.Position // the moment that a link points to
}

// keeper is a Sink that keeps one run. It checks as it goes, so that an event
// which makes no sense is refused at its line.
type keeper struct {
	trace.Trace
	checker *check.Checker
}

func (k *keeper) Begin(h trace.Header) error {
	k.checker = check.New(h)
	return k.Trace.Begin(h)
}

func (k *keeper) Add(e *trace.Event) error {
	if err := k.checker.Add(e); err != nil {
		return err
	}
	return k.Trace.Add(e)
}

// open reads one run. Along with an error it returns what came before, if a
// violation in that can be trusted.
func (in *input) open(args []string) (*opened, error) {
	// Nearly all of the heap will be the run, so it need not double between collections.
	debug.SetGCPercent(30)
	var k keeper
	info, err := in.stream(args, &k, true)
	if err != nil && (!info.Sound || k.checker == nil) {
		return nil, err
	}
	run := &opened{Trace: new(k.Trace), label: labelOfAll(args), violations: k.checker.Report().Violations}
	if err != nil && len(run.violations) == 0 {
		return nil, err
	}
	if info.Format == load.FormatLink {
		run.linked = &info.At
	}
	return run, err
}

func (o *opened) file() ([]byte, error) {
	var file bytes.Buffer
	err := o.Write(&file)
	return file.Bytes(), err
}
