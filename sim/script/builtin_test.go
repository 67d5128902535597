package script_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace/check"
)

// beyondRaft are the scripts that break an assumption of Raft's, not a rule.
var beyondRaft = []string{"byzantine", "lease-clock-drift", "forged-append-fails-an-assertion"}

func play(t *testing.T, s *script.Script, err error) *script.Player {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
	p, err := s.Play(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, failure := range p.Failures {
		t.Error(failure)
	}
	return p
}

func TestBuiltinScripts(t *testing.T) {
	for _, id := range script.IDs("") {
		t.Run(id, func(t *testing.T) {
			s, err := script.Builtin(id)
			p := play(t, s, err)
			if source, _ := script.Source(id); !strings.Contains(source, "expect ") || s.Title.English == "" {
				t.Error("a built-in script needs a title and an expectation")
			}
			violations := p.Checker.Report().Violations
			if (len(violations) > 0) != slices.Contains(beyondRaft, id) {
				t.Errorf("with every rule on, the violations are %v", messages(violations))
			}

			for _, mistake := range p.Mistakes() {
				t.Error(mistake)
			}
		})
	}
}

// A step that does nothing has no place in a built-in script, so this one stands here.
func TestAMemberCannotBeWiped(t *testing.T) {
	s, err := script.Parse("wipe", `set nodes 3
timeout S1
until S1 commit = 1
wipe S3
remove S3
wipe S3
expect S3 last = 1
until S1 commit = 2
wipe S3
expect S3 last = 0`)
	idle := play(t, s, err).Idle
	if len(idle) != 2 || idle[0].Line != 4 || idle[1].Line != 6 {
		t.Errorf("the steps that did nothing are %v, want the wipes before the removal commits", idle)
	}
}

func TestIDsAreUnique(t *testing.T) {
	ids := slices.Sorted(slices.Values(script.IDs("")))
	if unique := slices.Compact(slices.Clone(ids)); len(unique) != len(ids) {
		t.Errorf("two groups have a script of one name: %v", ids)
	}
}

func TestEachRulePreventsHarm(t *testing.T) {
	for _, rule := range core.Rules() {
		t.Run(rule.ID, func(t *testing.T) {
			s, err := script.Builtin(rule.ID)
			if kept := play(t, s, err).Checker.Report().Violations; len(kept) > 0 {
				t.Errorf("with the rule on: %v", messages(kept))
			}
			harm := check.Safety
			if rule.Liveness {
				harm = check.Liveness
			}
			s, err = s.With([]string{"break", rule.ID})
			broken := play(t, s, err).Checker.Report().Violations
			if s.Altered() || !slices.ContainsFunc(broken, func(v check.Violation) bool { return v.Class == harm }) {
				t.Errorf("with the rule off, no harm: %v", messages(broken))
			}
		})
	}
}

func messages(violations []check.Violation) (all []string) {
	for _, v := range violations {
		all = append(all, v.Invariant+": "+v.Message.String())
	}
	return all
}
