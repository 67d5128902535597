// Command raft-replay runs, checks, shows and serves runs of Raft.
//
// Each command has a file of its own, which registers it. The commands read
// flags and print; all that they know of Raft and of traces is in the packages.
package main

import (
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/trace"
)

// release is set by the Makefile.
var release string

// status is an exit status. As an error, it ends a command that has already
// said all there is to say. Any other error is printed, and means badInput.
type status int

const (
	allHold     status = 0
	violated    status = 1
	badInput    status = 2
	undecided   status = 3
	interrupted status = 130
)

func (s status) Error() string { return fmt.Sprint("exit status ", int(s)) }

// worse returns the status that must not be hidden by the other.
func (s status) worse(t status) status {
	rank := map[status]int{undecided: 1, violated: 2, badInput: 3}
	if rank[t] > rank[s] {
		return t
	}
	return s
}

// The groups of the help text. A command names its own in GroupID.
const (
	traceGroup = "traces"
	runGroup   = "runs"
)

var commands []func() *cobra.Command

// register adds a command. Its file calls this from init.
func register(command func() *cobra.Command) { commands = append(commands, command) }

func main() {
	err := newRoot().Execute()
	if stdout.err != nil {
		err = writeError("standard output", stdout.err)
	}
	var s status
	if err != nil && !errors.As(err, &s) {
		complain(err)
		s = badInput
	}
	os.Exit(int(s))
}

func newRoot() *cobra.Command {
	root := &cobra.Command{
		Use:   "raft-replay",
		Short: "Run Raft, break it, and check traces of any Raft implementation",
		Long: `Run Raft, break it, and check traces of any Raft implementation.

A TRACE is a file (msgpack, JSON Lines, an etcd trace or a Jepsen history,
gzipped or not), - for standard input, or a share link.

Exit status:
  0  all checks hold
  1  a check is violated, or a test failed
  2  wrong usage, unreadable input, no check was possible, or a write failed
  3  no check is violated, but one reached its step limit`,
		Example: `  raft-replay serve                                 # open the playground
  raft-replay run figure-8 --break commit-own-term  # see what a rule prevents
  go test -v | raft-replay verify -                 # check your own Raft`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(&stdout)
	root.SetFlagErrorFunc(usageError)
	root.AddGroup(&cobra.Group{ID: traceGroup, Title: "Work with a trace:"}, &cobra.Group{ID: runGroup, Title: "Make runs:"})
	for _, command := range commands {
		root.AddCommand(command())
	}
	return root
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && release == "" {
		return info.Main.Version
	}
	return release
}

func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nUsage: %s\nSee %q for examples", err, cmd.UseLine(), cmd.CommandPath()+" --help")
}

// arguments accepts from least to most arguments, or any number more if most is negative.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) < least:
			return usageError(cmd, errors.New("an argument is missing"))
		case most >= 0 && len(args) > most:
			return usageError(cmd, fmt.Errorf("%.60q is one argument too many", args[most]))
		}
		return nil
	}
}

// complain prints an error, which may quote a trace.
func complain(err error) {
	prefix := "raft-replay: "
	for line := range strings.SplitSeq(strings.TrimSpace(err.Error()), "\n") {
		fmt.Fprintln(os.Stderr, prefix+trace.Clean(strings.ReplaceAll(line, "\t", "  ")))
		prefix = ""
	}
}
