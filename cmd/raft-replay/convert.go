package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/verify"
)

func init() { register(newConvertCommand) }

func newConvertCommand() *cobra.Command {
	var (
		in     input
		output string
	)
	cmd := &cobra.Command{
		Use:     "convert TRACE -o FILE",
		GroupID: traceGroup,
		Short:   "Write a trace as msgpack or as JSON Lines",
		Long: `Write a trace as msgpack or as JSON Lines. The extension of FILE selects the
format: .msgpack or .jsonl. Add .gz to compress. The verdict stays the same.
A msgpack file contains one run, so pick it with --run if the trace has several.`,
		Example: `  raft-replay convert lab.jsonl -o lab.msgpack
  raft-replay convert run.msgpack -o run.jsonl
  raft-replay convert --merge node-*.jsonl -o all.jsonl.gz`,
		Args: in.arguments(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if output == "" {
				return usageError(cmd, errors.New("-o FILE is missing"))
			} else if !isTraceFile(output) {
				return fmt.Errorf("%s has no extension that names a format: use %s or %s", output, msgpackEnding, jsonlEnding)
			}
			if err := checkOutput(output, aTrace, args...); err != nil {
				return err
			}
			return writeTrace(output, func(sink trace.Sink) error {
				keep := func(*verify.Run) trace.Sink { return &sensible{Sink: sink} }
				info, err := in.stream(args, &verify.Judge{Keep: keep}, ending(output) == msgpackEnding)
				if err == nil {
					printOmissions(cmd.ErrOrStderr(), &info)
				}
				return err
			})
		},
	}
	in.flags(cmd)
	cmd.Flags().StringVarP(&output, "output", "o", "", "the `FILE` to write")
	return cmd
}

// sensible is a Sink that passes on only events that make sense, so that no
// file is written which verify could not read.
type sensible struct {
	trace.Sink
	state *trace.State
}

func (s *sensible) Begin(h trace.Header) error {
	s.state = trace.NewState(h.Facts)
	return s.Sink.Begin(h)
}

func (s *sensible) Add(e *trace.Event) error {
	if err := s.state.Fold(e); err != nil {
		return err
	}
	return s.Sink.Add(e)
}
