package main

import (
	"fmt"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/trace/render"
)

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
