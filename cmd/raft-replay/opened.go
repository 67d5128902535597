package main

import (
	"bytes"
	"fmt"
	"runtime/debug"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/render"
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

// moment is the flag --at.
type moment struct{ text string }

func (m *moment) flag(cmd *cobra.Command, usage string) {
	cmd.Flags().StringVar(&m.text, "at", "", usage+", or at the \"end\"")
}

func (m *moment) given() bool { return m.text != "" }

// in returns how many of a run's events have happened at the moment. Unless
// one is given, that is the moment of a link, the gravest violation or the end.
func (m *moment) in(run *opened) (int, error) {
	n, err := strconv.Atoi(m.text)
	switch gravest := render.Gravest(run.violations); {
	case err == nil && 0 <= n && n <= run.Len():
		return n, nil
	case m.text == "end":
	case m.given():
		return 0, fmt.Errorf("--at is %q, expected an event from 0 to %d, or \"end\"", m.text, run.Len())
	case run.linked != nil:
		return run.EventsBy(*run.linked), nil
	case gravest != nil:
		return gravest.Event, nil
	}
	return run.Len(), nil
}
