package main

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/trace/check"
)

// skipFlag adds --skip to a command, which has to call checkSkip.
func (in *input) skipFlag(cmd *cobra.Command) {
	cmd.Flags().StringSliceVar(&in.skip, "skip", nil, "list this `CHECK` as not checked, for a variant of Raft that breaks it on purpose (repeatable)")
	completeFlag(cmd, "skip", mapped(check.All(), func(c check.Info) string { return cobra.CompletionWithDesc(c.ID, c.Title) }))
}

func (in *input) checkSkip() error {
	ids := mapped(check.All(), func(c check.Info) string { return c.ID })
	for _, id := range in.skip {
		if !slices.Contains(ids, id) {
			return unknownID("check", id, ids, "verify TRACE")
		}
	}
	return nil
}

// skipArgs repeats the flag, for a command that is suggested.
func (in *input) skipArgs() (args []string) {
	for _, id := range in.skip {
		args = append(args, "--skip", id)
	}
	return args
}
