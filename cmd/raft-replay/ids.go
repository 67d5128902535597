package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
)

// unknownID is the error for an id that is none of ids. It suggests the likely
// ones, and names the command that lists them all.
func unknownID(kind, id string, ids []string, lister string) error {
	const mostSuggested = 4
	var (
		typed = strings.ToLower(id[:min(len(id), 100)])
		best  = len(typed)/4 + 2 // the fewest edits so far
		near  []string
	)
	for _, known := range ids {
		distance := levenshtein.ComputeDistance(typed, known)
		if len(typed) > 2 && strings.Contains(known, typed) {
			distance = min(distance, 1)
		}
		if distance < best {
			best, near = distance, nil
		}
		if distance == best && len(near) < mostSuggested {
			near = append(near, known)
		}
	}
	suggestion := ""
	if len(near) > 0 {
		suggestion = " Did you mean " + strings.Join(near, " or ") + "?"
	}
	return fmt.Errorf("there is no %s %.100q.%s\n%q lists them", kind, id, suggestion, "raft-replay "+lister)
}

// breakFlag adds --break to a command.
func breakFlag(cmd *cobra.Command, ids *[]string) {
	cmd.Flags().StringSliceVar(ids, "break", nil, "switch off this `RULE` of Raft (repeatable; see \"raft-replay rules\")")
	completeFlag(cmd, "break", sim.NamesOf(core.Rules(), func(r sim.Rule) string { return cobra.CompletionWithDesc(r.ID, r.Summary) }))
}

func completeFlag(cmd *cobra.Command, flag string, choices []string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

func parseRules(ids []string) (rules []string, err error) {
	known := core.Raft.Profile().RuleIDs()
	for _, id := range ids {
		switch rule := strings.ToLower(id); {
		case !slices.Contains(known, rule):
			return nil, unknownID("rule", id, known, "rules")
		case !slices.Contains(rules, rule):
			rules = append(rules, rule)
		}
	}
	return rules, nil
}
