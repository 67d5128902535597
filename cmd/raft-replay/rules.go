package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/trace/render"
)

func init() { register(newRulesCommand) }

func newRulesCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "rules",
		GroupID: runGroup,
		Short:   "List the rules of Raft that can be switched off",
		Long:    "List the rules of Raft that --break can switch off. Each has a scenario with the same id.",
		Example: `  raft-replay rules
  raft-replay run persist-vote --break persist-vote`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			var rows [][]string
			for _, r := range core.Rules() {
				rows = append(rows, []string{r.ID, r.Summary})
			}
			return printList(cmd.OutOrStdout(), asJSON, rows, "id", "summary")
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each rule")
	return cmd
}

// printList prints a line for each row: aligned, or as JSON with these keys.
func printList(w io.Writer, asJSON bool, rows [][]string, keys ...string) error {
	if !asJSON {
		_, err := io.WriteString(w, render.Table(rows))
		return err
	}
	for _, row := range rows {
		object := map[string]string{}
		for i, key := range keys {
			object[key] = row[i]
		}
		if err := printJSON(w, object); err != nil {
			return err
		}
	}
	return nil
}
