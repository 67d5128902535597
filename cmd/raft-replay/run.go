package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
)

func init() { register(newRunCommand) }

type runOptions struct {
	subject
	output, seed                 string
	broken, settings             []string
	contrast, print, all, asJSON bool

	// What a run of a program has come to, besides its checks.
	kept         trace.Trace
	detour       *script.Error
	unrepeatable *unrepeatable
}

func newRunCommand() *cobra.Command {
	var o runOptions
	cmd := &cobra.Command{
		Use:     "run SCENARIO",
		GroupID: runGroup,
		Short:   "Run, check and record a built-in scenario or a script file",
		Long: `Run a scenario on the simulator and check the run. SCENARIO is an id from
"raft-replay scenarios", a script file, or - for a script on standard input.

Every rule of Raft is on unless --break, --contrast or the script switches it
off. If an expectation of the script fails, the exit status is 1.`,
		Example: `  raft-replay run first-election
  raft-replay run figure-8 --break commit-own-term -o broken.msgpack
  raft-replay run partition --seed 7 --set pre-vote=on --set loss=10%
  raft-replay run figure-8 --print > mine.raft && raft-replay run mine.raft
  raft-replay run mine.raft --program "python3 myraft.py"`,
		Args:              arguments(1, 1),
		ValidArgsFunction: completeScenario,
		RunE: func(cmd *cobra.Command, args []string) error {
			return o.with(cmd, func(context.Context) error { return o.run(cmd.OutOrStdout(), args[0]) })
		},
	}
	f := cmd.Flags()
	f.StringVarP(&o.output, "output", "o", "", "record the run in `FILE`: as msgpack, or as JSON Lines if it ends in .jsonl")
	f.StringVar(&o.seed, "seed", "", "use seed `N` for random timeouts and delays")
	f.StringArrayVar(&o.settings, "set", nil, "change a setting, as `NAME=VALUE` (repeatable)")
	f.BoolVar(&o.contrast, "contrast", false, "play the script's second run, usually the one without its rule")
	f.BoolVar(&o.print, "print", false, "print the script instead of running it")
	f.BoolVar(&o.all, "all", false, "explain every violation, not only the most serious")
	f.BoolVar(&o.asJSON, "json", false, "print the report as one JSON object")
	breakFlag(cmd, &o.broken)
	o.addFlags(cmd, "break", "contrast")
	completeFlag(cmd, "set", mapped(sim.SettingDocs(), func(s sim.SettingDoc) string { return cobra.CompletionWithDesc(s.Name+"=", s.Meaning) }))
	cmd.MarkFlagsMutuallyExclusive("print", "output")
	cmd.MarkFlagsMutuallyExclusive("print", "json")
	return cmd
}

// readScript returns a script and its text. An id goes before a file of the same name.
func readScript(raft sim.Raft, name string) (*script.Script, string, error) {
	if text, found := script.Source(name); found {
		script, err := script.Borrow(raft, name)
		return script, text, err
	}
	if trace.IsLink(name) {
		return nil, "", errors.New("a link is a trace, not a script. To check it: raft-replay verify LINK")
	}
	in, err := openFile(name)
	if errors.Is(err, fs.ErrNotExist) && !strings.ContainsAny(name, `./\`) {
		return nil, "", unknownID("scenario or script file", name, script.IDs(""), "scenarios")
	} else if err != nil {
		return nil, "", err
	}
	defer in.Close()
	var text bytes.Buffer
	script, err := script.Read(raft, labelOf(name), io.TeeReader(in, &text))
	if err != nil && isTraceFile(name) {
		err = fmt.Errorf("%s is a trace, not a script. To check it: %s", name, commandLine("verify", name))
	}
	return script, text.String(), err
}

// setup returns the lines of set-up that the flags add to a script, and those flags again.
func (o *runOptions) setup(script *script.Script) (lines [][]string, flags []string, err error) {
	add := func(line []string, flag ...string) {
		if lineErr := new(core.Defaults()).Configure(line...); lineErr != nil && err == nil {
			err = fmt.Errorf("%s: %w", strings.Join(flag, " "), lineErr)
		}
		lines, flags = append(lines, line), append(flags, flag...)
	}
	if o.contrast {
		if len(script.Contrast) == 0 {
			return nil, nil, fmt.Errorf("%s has no \"contrast\" line, so it has no second run. Use --break or --set to change the run", script.Name)
		}
		lines, flags = slices.Clone(script.Contrast), []string{"--contrast"}
	}
	rules, err := parseRules(o.broken)
	for _, rule := range rules {
		add([]string{"break", rule}, "--break", rule)
	}
	if o.seed != "" {
		add([]string{"set", "seed", o.seed}, "--seed", o.seed)
	}
	for _, setting := range o.settings {
		name, value, _ := strings.Cut(setting, "=")
		add(append([]string{"set", name}, strings.Fields(strings.ReplaceAll(value, ",", " "))...), "--set", setting)
	}
	return lines, flags, err
}

func (o *runOptions) run(w io.Writer, name string) error {
	script, text, err := readScript(o.raft(), name)
	if err != nil {
		return err
	}
	lines, flags, err := o.setup(script)
	if err != nil {
		return err
	}
	written := script
	if script, err = script.With(lines...); err != nil {
		return err
	}
	if o.print {
		if len(lines) > 0 {
			text = script.Plain()
		}
		return writeFile("-", func(w io.Writer) error { return printScript(w, text) })
	}
	if ending(o.output) == ".raft" {
		return fmt.Errorf("-o records a trace, but %s is the name of a script. To get the script, use --print", o.output)
	}
	if err := checkOutput(o.output, aTrace, name); err != nil {
		return err
	}

	player, err := o.play(script)
	if err != nil {
		return err
	}
	j := judge(player.Checker, o.opener(name, flags))
	if script.Borrowed && len(j.Violations) == 0 {
		if o.detour, err = player.Detour(); err != nil {
			return err
		}
	}
	if script.Borrowed {
		player.Failures = nil
	}
	if len(j.Violations) > 0 || len(player.Failures) > 0 {
		if o.unrepeatable, err = o.repeat(script, player.Cluster.Replicas(), &o.kept, o.output); err != nil {
			return err
		}
	}
	if o.output == "-" {
		w = os.Stderr
	}
	if o.asJSON {
		err = printJSON(w, o.playedJSON(j, script, player))
	} else {
		o.printPlayed(w, j, script, player)
	}
	if err != nil {
		return err
	}
	if len(player.Failures) > 0 {
		if earlier := written.Outdated(); earlier != nil {
			fmt.Fprintln(os.Stderr, `The expectations hold in version 1 of the script language. If the script was written for an earlier release, put "version 1" on its first line.`)
		}
		return violated
	}
	return j.status()
}

// printScript prints the text of a script, whose comments may hold anything.
func printScript(w io.Writer, text string) error {
	for line := range strings.Lines(text) {
		if _, err := fmt.Fprintln(w, trace.Clean(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", " "))); err != nil {
			return err
		}
	}
	return nil
}

func (o *runOptions) play(script *script.Script) (player *script.Player, err error) {
	play := func(sink trace.Sink) (err error) {
		player, err = script.Play(sink)
		player.Close()
		return err
	}
	switch {
	case o.output != "":
		err = writeTrace(o.output, play)
	case o.program != nil:
		err = play(&o.kept)
	default:
		err = play(nil)
	}
	return player, err
}

// opener records the run again unless it is in a file.
func (o *runOptions) opener(name string, flags []string) func(int) string {
	return func(event int) string {
		if o.output != "" && o.output != "-" {
			return commandLine("serve", o.output, "--at", strconv.Itoa(event))
		}
		if o.unrepeatable != nil {
			return commandLine("serve", o.unrepeatable.Trace, "--at", strconv.Itoa(event))
		}
		if name == "-" {
			name = "SCRIPT"
		}
		file := strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)) + msgpackEnding
		return commandLine(slices.Concat([]string{"run", name}, o.flags(), flags, []string{"-o", file})...) +
			" && " + commandLine("serve", file, "--at", strconv.Itoa(event))
	}
}
