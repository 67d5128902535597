package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/verify"
)

// input is the flags that say how to read the TRACE arguments.
type input struct {
	merge bool
	run   int // which of the runs in a file, from 1; 0 if none was picked
	skip  []string
}

func (in *input) flags(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&in.merge, "merge", false, "read several files, such as one for each node, as one run ordered by \"t\"")
	cmd.Flags().IntVar(&in.run, "run", 0, "use only run `N` of a file that contains several")
}

// arguments accepts one TRACE, or several to merge.
func (in *input) arguments() cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if in.merge {
			return arguments(1, -1)(cmd, args)
		}
		return arguments(1, 1)(cmd, args)
	}
}

// labelOf returns what messages call an argument.
func labelOf(arg string) string {
	switch {
	case arg == "-":
		return "stdin"
	case trace.IsLink(arg):
		return "link"
	}
	return arg
}

func labelOfAll(args []string) string { return strings.Join(mapped(args, labelOf), " + ") }

func openFile(name string) (io.ReadCloser, error) {
	if name == "-" {
		if term.IsTerminal(int(os.Stdin.Fd())) {
			fmt.Fprintln(os.Stderr, "Reading standard input. Ctrl-D ends it.")
		}
		return io.NopCloser(os.Stdin), nil
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, withoutPath(err))
	}
	if info, err := f.Stat(); err == nil && info.IsDir() {
		f.Close()
		return nil, fmt.Errorf("%s is a folder: name the files in it", name)
	}
	return f, nil
}

var loading = load.Options{Replay: script.Replay, Original: script.Original, Examine: script.Examine}

// read streams one TRACE, or several that are to be merged, into sink.
func read(args []string, sink trace.Sink) (load.Info, error) {
	if len(args) == 1 && trace.IsLink(args[0]) {
		run, at, err := load.Link(args[0], loading)
		if err == nil {
			err = run.Replay(sink)
		}
		return load.Info{Format: load.FormatLink, At: at}, err
	}
	if len(args) > load.MaxFiles {
		return load.Info{}, fmt.Errorf("%d files are more than the limit of %d that can be merged", len(args), load.MaxFiles)
	}
	var inputs []load.Input
	for i, arg := range args {
		if slices.Contains(args[:i], arg) {
			return load.Info{}, fmt.Errorf("%s is named twice", labelOf(arg))
		}
		f, err := openFile(arg)
		if _, builtin := script.Source(arg); err != nil && builtin {
			return load.Info{}, fmt.Errorf("%w\nTo make a trace of the scenario: %s", err, commandLine("run", arg, "-o", arg+msgpackEnding))
		} else if err != nil {
			return load.Info{}, err
		}
		defer f.Close()
		inputs = append(inputs, load.Input{Name: labelOf(arg), Reader: f})
	}
	if len(inputs) > 1 {
		return load.Merge(inputs, sink, loading)
	}
	info, err := load.Read(inputs[0].Name, inputs[0].Reader, sink, loading)
	if err != nil && info.Format == "" && ending(args[0]) == ".raft" {
		err = fmt.Errorf("%s is a script, not a trace. To run it: %s", args[0], commandLine("run", args[0]))
	}
	return info, err
}

// stream gives a Judge the runs that the flags pick. If one is set, there must be just one.
func (in *input) stream(args []string, j *verify.Judge, one bool) (load.Info, error) {
	if j.Only, j.Skip = in.run, in.skip; one {
		j.Only = cmp.Or(in.run, 1)
	}
	info, err := read(args, j)
	runs := len(j.Names)
	unpicked := one && in.run == 0 && runs > 1
	if err == nil && (in.run < 0 || in.run > runs) || unpicked {
		const listed = 10
		text := fmt.Sprintf("%s contains %s. Pick one with --run N:", labelOfAll(args), render.Count(runs, "run"))
		for i, name := range j.Names[:min(runs, listed)] {
			text += fmt.Sprintf("\n  %d  %s", i+1, trace.Clean(name))
		}
		if runs > listed {
			text += "\n  and so on; verify lists them all"
		}
		return load.Info{}, errors.Join(err, errors.New(text))
	}
	return info, j.Finish(info, err)
}
