package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/program"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
)

// subject is the Raft that a command runs: our own, or the program or lab that the
// command line names. Nothing else can name one.
type subject struct {
	command, lab string
	corrections  []string
	program      *program.Program // nil for our own
}

// addFlags adds --program and --lab to a command, in place of those flags that only our own Raft takes.
func (s *subject) addFlags(cmd *cobra.Command, exclusive ...string) {
	cmd.Flags().StringVar(&s.command, "program", "", "run the nodes in `COMMAND`, your own Raft (see docs/program.md)")
	cmd.Flags().StringVar(&s.lab, "lab", "", "run the nodes with the Raft of the course lab in `DIR` (see docs/lab.md)")
	mapFlag(cmd, &s.corrections)
	cmd.MarkFlagsMutuallyExclusive("program", "lab")
	cmd.MarkFlagsMutuallyExclusive("program", "map")
	for _, flag := range exclusive {
		cmd.MarkFlagsMutuallyExclusive("program", flag)
		cmd.MarkFlagsMutuallyExclusive("lab", flag)
	}
}

// namesRaft reports whether the command line names another Raft than our own.
func namesRaft(cmd *cobra.Command) bool {
	return cmd.Flags().Changed("program") || cmd.Flags().Changed("lab")
}

// with calls do while the program, if there is one, is running. Ctrl-C stops that.
func (s *subject) with(cmd *cobra.Command, do func(context.Context) error) (err error) {
	if !namesRaft(cmd) && len(s.corrections) > 0 {
		return errors.New("--map needs --lab")
	} else if !namesRaft(cmd) {
		return do(cmd.Context())
	}
	ctx, stop := untilInterrupt(cmd.Context())
	defer stop()
	if cmd.Flags().Changed("program") {
		s.program, err = program.Start(ctx, s.command, program.DefaultLimits)
	} else if built, failure := buildLab(ctx, s.lab, s.corrections); failure != nil {
		err = failure
	} else {
		defer built.Close()
		s.program, err = built.Program(ctx)
	}
	if err == nil {
		defer s.program.Close()
		err = do(ctx)
	}
	if ctx.Err() != nil && (errors.Is(err, program.ErrClosed) || errors.Is(err, context.Canceled)) {
		return interrupted
	}
	return err
}

// name is what the page calls the Raft.
func (s *subject) name() string { return cmp.Or(s.command, s.lab) }

func (s *subject) raft() sim.Raft {
	if s.program == nil {
		return core.Raft
	}
	return s.program
}

// flags returns the flag again, for a command line that is printed.
func (s *subject) flags() []string {
	if s.program == nil {
		return nil
	}
	if s.lab != "" {
		return append([]string{"--lab", s.lab}, mapArgs(s.corrections)...)
	}
	return []string{"--program", s.command}
}

// record plays a script, and for a program in a new process, which remembers no earlier run.
func (s *subject) record(played *script.Script) (*trace.Trace, *script.Player, error) {
	if s.program != nil {
		s.program.Forget()
	}
	run, player, err := played.Record()
	player.Close()
	return run, player, err
}

// unrepeatable is a failure of a program that did not come again.
type unrepeatable struct {
	*program.Difference
	Trace string `json:"trace"` // the file that has the first run
}

// repeat plays a failed script again. If the program then does something else, it
// keeps the first run in a file: in kept, which has it already, or else in a new one.
func (s *subject) repeat(played *script.Script, first sim.Replicas, run *trace.Trace, kept string) (*unrepeatable, error) {
	if s.program == nil {
		return nil, nil
	}
	_, again, err := s.record(played)
	if again.Cluster == nil || errors.Is(err, program.ErrClosed) {
		return nil, err
	}
	difference := program.Compare(first, again.Cluster.Replicas())
	if difference == nil {
		return nil, nil
	}
	if err = nil; kept == "" {
		kept, err = keepTrace(run)
	}
	return &unrepeatable{difference, kept}, err
}

// warnIfRandom plays a short run twice, so that the user need not wait for a
// failure to learn that it would not repeat.
func (s *subject) warnIfRandom() error {
	if s.program == nil {
		return nil
	}
	short, err := script.ParseFor(s.program, "", "set nodes 3\nput x 1\nwait 2s\nrestart leader\nwait 2s")
	if err != nil {
		return err
	}
	var runs [2]sim.Replicas
	for i := range runs {
		_, player, err := s.record(short)
		if err != nil {
			return err
		}
		runs[i] = player.Cluster.Replicas()
	}
	if difference := program.Compare(runs[0], runs[1]); difference != nil {
		fmt.Fprintln(os.Stderr, "raft-replay: warning:", difference)
	}
	return nil
}

// keepTrace writes a run that nothing else can show to a new file, and returns its name.
func keepTrace(run *trace.Trace) (string, error) {
	file, err := os.CreateTemp("", "raft-replay-*"+msgpackEnding)
	if err != nil {
		return "", err
	}
	return file.Name(), errors.Join(file.Close(), writeTrace(file.Name(), run.Replay))
}

func (u *unrepeatable) print(w io.Writer) {
	if u != nil {
		fmt.Fprintf(w, "\n%s %s\n", doubt("This failure is not reproducible:"), u.Error())
		fmt.Fprintln(w, "Get the time only from \"t\" and random numbers only from \"seed\". Do not depend on map iteration order or thread scheduling.")
		fmt.Fprintln(w, "The run that failed is kept in", trace.Clean(u.Trace))
	}
}
