package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/verify"
)

func init() { register(newConformCommand) }

func newConformCommand() *cobra.Command {
	var (
		s      subject
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:     "conform --program COMMAND",
		GroupID: runGroup,
		Short:   "Test your own Raft with the scenario of each rule",
		Long: `Each rule of Raft has a scenario that fails if the rule is missing. This command
plays each scenario on your program, and checks the run. The result is one of:

  ok         the scenario went as planned, and no check is violated
  VIOLATED   a check is violated; the exit status is 1
  other way  no check is violated, but your Raft behaved differently, so the rule may be untested
  skipped    the scenario needs an ability that the program has not declared`,
		Example: `  raft-replay conform --program "python3 myraft.py"`,
		Args:    arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return s.with(cmd, func(context.Context) error { return s.conform(cmd.OutOrStdout(), asJSON) })
		},
	}
	s.addFlags(cmd)
	cmd.MarkFlagsOneRequired("program", "lab")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each scenario")
	return cmd
}

// The outcomes of a scenario.
const (
	conforms = "ok"
	violates = "violated"
	otherWay = "other way"
	skipped  = "skipped"
)

// trialOfRule is a rule's scenario, played on a program.
type trialOfRule struct {
	Scenario     string          `json:"scenario"`
	Outcome      string          `json:"outcome"`
	Reason       string          `json:"reason,omitempty"`
	Violations   []violationJSON `json:"violations,omitempty"`
	Unrepeatable *unrepeatable   `json:"unrepeatable,omitempty"`
}

func (s *subject) conform(w io.Writer, asJSON bool) error {
	counts, firstViolated := map[string]int{}, ""
	for _, id := range core.Raft.Profile().RuleIDs() {
		t, err := s.tryRule(id)
		if err == nil && asJSON {
			err = printJSON(w, t)
		} else if err == nil {
			t.print(w)
		}
		if err != nil {
			return err
		}
		if counts[t.Outcome]++; t.Outcome == violates && firstViolated == "" {
			firstViolated = id
		}
	}
	if err := s.warnIfRandom(); err != nil {
		return err
	}
	verdict, status := good("ok"), error(nil)
	if firstViolated != "" {
		verdict, status = bad("violated"), violated
	}
	if !asJSON {
		if firstViolated != "" {
			fmt.Fprintln(w, "\nTo see how one is violated:", trace.Clean(commandLine(append([]string{"run", firstViolated}, s.flags()...)...)))
		}
		if counts[otherWay] > 0 {
			fmt.Fprintln(w, "\nMore scenarios go as planned if your messages have the paper's names, and your leader sends each new entry immediately.")
		}
		fmt.Fprintf(w, "\n%s: %d ok, %d violated. Not tested: %d that went another way, and %d skipped\n", verdict, counts[conforms], counts[violates], counts[otherWay], counts[skipped])
	}
	return status
}

func (s *subject) tryRule(id string) (*trialOfRule, error) {
	t := &trialOfRule{Scenario: id, Outcome: conforms}
	played, err := script.Borrow(s.raft(), id)
	if unable, is := errors.AsType[*sim.UnableError](err); is {
		t.Outcome, t.Reason = skipped, unable.Error()
		return t, nil
	} else if err != nil {
		return nil, err
	}
	run, player, err := played.Record()
	if player.Close(); err != nil {
		return nil, err
	}
	j := judge(player.Checker, (&runOptions{subject: *s}).opener(id, nil))
	if v := render.Gravest(j.Violations); v != nil {
		t.Outcome, t.Reason, t.Violations = violates, v.Invariant+": "+v.Message.String(), mapped(j.Violations, j.violationJSON)
		t.Unrepeatable, err = s.repeat(played, player.Cluster.Replicas(), run, "")
		return t, err
	}
	detour, err := player.Detour()
	if detour != nil {
		t.Outcome, t.Reason = otherWay, strings.TrimPrefix(fmt.Sprintf("line %d: %v", detour.Line, detour.Err), "line 0: ")
	} else if doubts := verify.Doubts(j.Report); len(doubts) > 0 {
		t.Outcome, t.Reason = otherWay, "in doubt: "+doubts[0].Text.String()
	}
	return t, err
}

func (t *trialOfRule) print(w io.Writer) {
	label := map[string]string{conforms: good("ok       "), violates: bad("VIOLATED "), otherWay: doubt("other way"), skipped: "skipped  "}[t.Outcome]
	fmt.Fprintln(w, strings.TrimRight(fmt.Sprintf("  %s  %-26s  %s", label, t.Scenario, trace.Clean(t.Reason)), " "))
	t.Unrepeatable.print(w)
}
