package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
)

func init() { register(newDiffCommand) }

func newDiffCommand() *cobra.Command {
	var (
		picks  []int
		asJSON bool
	)
	cmd := &cobra.Command{
		Use:     "diff A B",
		GroupID: traceGroup,
		Short:   "Find the first event at which two traces differ",
		Long: `Find the first event at which two traces differ. The comparison ignores the file
format, timers, nextIndex and matchIndex, decisions and notes. It compares times
only if both traces come from the simulator.

Exit status: 0 they are the same run; 1 they differ; 2 one cannot be read.`,
		Example: `  raft-replay run figure-8 -o on.msgpack
  raft-replay run figure-8 --break commit-own-term -o off.msgpack
  raft-replay diff on.msgpack off.msgpack`,
		Args: arguments(2, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			if args[0] == "-" && args[1] == "-" {
				return errors.New("only one of the traces can be standard input")
			}
			if len(picks) > 2 {
				return errors.New("--run takes one number for both traces, or two: N,M")
			} else if len(picks) == 0 {
				picks = []int{0}
			}
			var sides [2]side
			for i := range sides {
				run, err := (&input{run: picks[min(i, len(picks)-1)]}).open(args[i : i+1])
				if err != nil {
					return err
				}
				sides[i] = side{opened: run, letter: "AB"[i : i+1]}
			}
			return diff(cmd.OutOrStdout(), sides[0], sides[1], asJSON)
		},
	}
	cmd.Flags().IntSliceVar(&picks, "run", nil, "use run `N` of files that contain several; N,M picks from A and from B")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the result as one JSON object")
	return cmd
}

// side is one of the two runs.
type side struct {
	*opened
	letter        string
	shared, first int // the last event that the other has too, and the first that it lacks
}

func diff(w io.Writer, a, b side, asJSON bool) error {
	d := render.Diff(a.Trace, b.Trace)
	outcome := allHold
	if d != nil {
		a.shared, a.first, b.shared, b.first, outcome = d.SharedA, d.A, d.SharedB, d.B, violated
	}
	if asJSON {
		if err := printJSON(w, struct {
			Same bool       `json:"same"`
			A    *eventJSON `json:"a"`
			B    *eventJSON `json:"b"`
		}{d == nil, a.json(), b.json()}); err != nil {
			return err
		}
		return outcome
	}

	a.printHeading(w)
	b.printHeading(w)
	if d == nil {
		fmt.Fprintf(w, "\n%s: they are the same run\n", good("same"))
		return outcome
	}
	if a.shared > 0 {
		fmt.Fprint(w, "\nThe last events that both have, as numbered in A:\n", a.events(a.shared, -1))
	}
	for _, s := range []side{a, b} {
		if s.first == 0 {
			fmt.Fprintf(w, "\nThen %s ends.\n", s.letter)
		} else {
			fmt.Fprintf(w, "\nThen, in %s:\n%s", s.letter, s.events(s.first, +1))
		}
	}
	fmt.Fprintf(w, "\n%s: they diverge at %s and %s\n", bad("different"), a.place(), b.place())
	return outcome
}

func (s side) json() *eventJSON {
	if s.first == 0 {
		return nil
	}
	return describeJSON(s.Trace, render.NewDescriber(s.Trace), s.first, new(s.Event(s.first)))
}

func (s side) place() string {
	if s.first == 0 {
		return "the end of " + s.letter
	}
	return fmt.Sprintf("event %d of %s", s.first, s.letter)
}

func (s side) printHeading(w io.Writer) {
	outcome := "no violation"
	if v := render.Gravest(s.violations); v != nil {
		outcome = fmt.Sprintf("violates %s at event %d", v.Invariant, v.Event)
	}
	fmt.Fprintf(w, "%s: %s, %s, %s\n", s.letter, bold(trace.Clean(s.label)), render.Count(s.Len(), "event"), outcome)
	if broken := render.Broken(s.Header); broken != "" {
		fmt.Fprintln(w, "  ", doubt(broken))
	}
}

// events lists a few events from number n on, or up to it. The decision just
// before a difference comes with it, since it tends to be the reason.
func (s side) events(n, direction int) string {
	const few = 4
	lines := render.NewDescriber(s.Trace)
	if cause := s.Event(n).Cause; direction > 0 && cause > s.shared && s.KindOf(cause) == trace.Decision {
		n = cause
	}
	var rows [][]string
	for ; 1 <= n && n <= s.Len() && len(rows) < few; n += direction {
		if e := s.Event(n); len(rows) == 0 || render.Normal.Shows(e.Kind) {
			row := fmt.Sprint("event ", n)
			if e.Line != 0 {
				row += fmt.Sprint(", line ", e.Line)
			}
			rows = append(rows, []string{row + when(e.Time), lines.Line(n)})
		}
	}
	if direction < 0 {
		slices.Reverse(rows)
	}
	return indent(render.Table(rows), "  ")
}
