package main

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim/experiment"
)

func TestAStoppedExperimentDoesNotLookComplete(t *testing.T) {
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	var o experimentOptions
	r, err := experiment.Find("reconfiguration").Begin(5)
	must(t, err)
	if err := o.conduct(stopped, r); !errors.Is(err, interrupted) {
		t.Errorf("with nothing to show, got %v", err)
	}

	must(t, r.Advance(t.Context(), 1))
	must(t, o.conduct(stopped, r))
	var out strings.Builder
	if printExperiment(&out, r); !strings.Contains(out.String(), "(stopped after 1 of 5 seeds, 9 trials)") || experimentJSON(r)["complete"] != false {
		t.Error(out.String())
	}
}
