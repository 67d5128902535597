package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/site/course"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
)

func init() { register(newChallengeCommand) }

type challengeOptions struct {
	hint, start, solution, asJSON bool
	base                          string
}

func newChallengeCommand() *cobra.Command {
	var o challengeOptions
	cmd := &cobra.Command{
		Use:     "challenge [ID [SOLUTION]]",
		GroupID: runGroup,
		Short:   "List the challenges, show one, or confirm a solution",
		Long: `List the challenges, show one, or confirm a solution. SOLUTION is a share link,
a script file, or - for a script on standard input. The solution is replayed. It
must begin with the challenge's start, use only allowed actions, and reach the goal.

Exit status: 0 solved; 1 not solved, or refused; 2 the solution cannot be read.`,
		Example: `  raft-replay challenge
  raft-replay challenge shortest-log --hint
  raft-replay challenge shortest-log --start > mine.raft   # then add your actions
  raft-replay challenge shortest-log mine.raft`,
		Args: arguments(0, 2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return course.ChallengeIDs(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if (o.hint || o.start || o.solution) && len(args) != 1 {
				return usageError(cmd, fmt.Errorf("--hint, --start and --solution need exactly one argument, the ID, but there are %d", len(args)))
			}
			return o.run(cmd.OutOrStdout(), args)
		},
	}
	f := cmd.Flags()
	f.BoolVar(&o.hint, "hint", false, "show the hint too")
	f.BoolVar(&o.start, "start", false, "print the challenge's start as a script that you can extend")
	f.BoolVar(&o.solution, "solution", false, "print a link to a solution")
	f.BoolVar(&o.asJSON, "json", false, "print one JSON object for each challenge or verdict")
	baseFlag(cmd, &o.base)
	cmd.MarkFlagsMutuallyExclusive("start", "solution", "hint")
	cmd.MarkFlagsMutuallyExclusive("start", "solution", "json")
	return cmd
}

func (o *challengeOptions) run(w io.Writer, args []string) error {
	if len(args) == 0 {
		return listChallenges(w, o.asJSON)
	}
	id := strings.ToLower(args[0])
	if !slices.Contains(course.ChallengeIDs(), id) {
		return unknownID("challenge", args[0], course.ChallengeIDs(), "challenge")
	}
	c, err := course.FindChallenge(id)
	if err == nil {
		err = checkBase(o.base)
	}
	switch {
	case err != nil:
		return err
	case len(args) == 2:
		return o.confirm(w, c, args[1])
	case o.start:
		return printScript(w, c.Start.Plain())
	case o.solution:
		link, err := c.SolutionLink(o.base)
		if err == nil {
			_, err = fmt.Fprintln(w, link)
		}
		return err
	}
	return o.describe(w, c)
}

func listChallenges(w io.Writer, asJSON bool) error {
	var rows [][]string
	for _, id := range course.ChallengeIDs() {
		c, err := course.FindChallenge(id)
		if err != nil {
			return err
		}
		rows = append(rows, []string{id, c.Task.Text.English})
	}
	return printList(w, asJSON, rows, "id", "goal")
}

func (o *challengeOptions) describe(w io.Writer, c *course.Challenge) error {
	fields := [][]string{
		{"title", c.Title.English},
		{"goal", c.Task.Text.English},
		{"terms", c.Task.Body[0].English},
		{"allowed", strings.Join(c.Allowed, " ")},
		{"page", strings.Split(o.base, "#")[0] + "#challenge=" + c.ID},
	}
	if o.hint {
		fields = append(fields, []string{"hint", c.Hint.English})
	}
	if !o.asJSON {
		_, err := io.WriteString(w, render.Table(fields))
		return err
	}
	object := map[string]string{"id": c.ID}
	for _, field := range fields {
		object[field[0]] = field[1]
	}
	return printJSON(w, object)
}

func judgeSolution(c *course.Challenge, solution string) (course.Outcome, error) {
	if trace.IsLink(solution) {
		return c.JudgeLink(solution)
	}
	script, _, err := readScript(core.Raft, solution)
	if err != nil {
		return course.Outcome{}, err
	}
	return c.Judge(script)
}

func (o *challengeOptions) confirm(w io.Writer, c *course.Challenge, solution string) error {
	outcome, err := judgeSolution(c, solution)
	if err != nil {
		return err
	}
	paint, result := bad, error(violated)
	if outcome.Standing == course.Solved {
		paint, result = good, nil
	}
	if o.asJSON {
		err = printJSON(w, map[string]any{
			"id": c.ID, "verdict": outcome.Standing, "reason": outcome.Reason.English, "event": outcome.Event, "actions": outcome.Actions,
		})
	} else {
		_, err = fmt.Fprintf(w, "%s: %s: %s\n", c.ID, paint(outcome.Standing), trace.Clean(outcome.Reason.English))
	}
	if err != nil {
		return err
	}
	return result
}
