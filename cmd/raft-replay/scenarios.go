package main

import (
	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/sim/script"
)

func init() { register(newScenariosCommand) }

func newScenariosCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "scenarios",
		GroupID: runGroup,
		Short:   "List the built-in scenarios",
		Long:    "List the built-in scenarios, each with its id, its group and its title.",
		Example: `  raft-replay scenarios
  raft-replay run figure-8
  raft-replay run figure-8 --print > mine.raft`,
		Args: arguments(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error {
			rows, err := scenarioRows()
			if err != nil {
				return err
			}
			return printList(cmd.OutOrStdout(), asJSON, rows, "id", "group", "title")
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object for each scenario")
	return cmd
}

func scenarioRows() (rows [][]string, err error) {
	for _, group := range script.Groups {
		for _, id := range script.IDs(group) {
			script, err := script.Builtin(id)
			if err != nil {
				return nil, err
			}
			rows = append(rows, []string{id, group, script.Title.English})
		}
	}
	return rows, nil
}

func completeScenario(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	rows, err := scenarioRows()
	if err != nil || len(args) > 0 {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	var ids []string
	for _, row := range rows {
		ids = append(ids, cobra.CompletionWithDesc(row[0], row[2]))
	}
	return ids, cobra.ShellCompDirectiveDefault
}
