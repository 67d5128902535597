package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/raft-playground/raft-playground/site"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
)

func init() { register(newShowCommand) }

type showOptions struct {
	input
	at                 moment
	from, to           int
	svg, html          string
	brief, all, asJSON bool
}

func newShowCommand() *cobra.Command {
	var o showOptions
	cmd := &cobra.Command{
		Use:     "show TRACE",
		GroupID: traceGroup,
		Short:   "Print a trace, draw it, or make a page of it",
		Long: `Print a trace with one event per line and one column per node, and mark its
violations. An entry is written as INDEX:TERM.

--at prints the cluster at one moment instead. --svg draws a space-time diagram.
--html writes the playground and the trace as one file that works offline.`,
		Example: `  raft-replay show run.msgpack --brief
  raft-replay show run.msgpack --from 380 --to 400 --all
  raft-replay show run.msgpack --at 398
  raft-replay show lab.jsonl --svg lab.svg --html lab.html`,
		Args: o.arguments(),
		RunE: func(_ *cobra.Command, args []string) error { return o.show(args) },
	}
	o.flags(cmd)
	o.at.flag(cmd, "print the cluster after event `N`")
	f := cmd.Flags()
	f.IntVar(&o.from, "from", 0, "print or draw from event `N` on")
	f.IntVar(&o.to, "to", 0, "print or draw up to event `N`")
	f.BoolVar(&o.brief, "brief", false, "leave out messages and syncs")
	f.BoolVar(&o.all, "all", false, "add timers, nextIndex and matchIndex, and the reasons for decisions")
	f.StringVar(&o.svg, "svg", "", "draw the trace in `FILE`")
	f.StringVar(&o.html, "html", "", "write the playground with the trace in it to `FILE`")
	f.BoolVar(&o.asJSON, "json", false, "print one JSON object for each event, or with --at for each node")
	for _, pair := range [][2]string{{"brief", "all"}, {"at", "from"}, {"at", "to"}, {"html", "from"}, {"html", "to"}} {
		cmd.MarkFlagsMutuallyExclusive(pair[:]...)
	}
	return cmd
}

func (o *showOptions) show(args []string) error {
	if o.svg != "" && o.svg == o.html {
		return errors.New("--svg and --html name the same file")
	}
	if err := errors.Join(checkOutput(o.svg, aPicture, args...), checkOutput(o.html, aPage, args...)); err != nil {
		return err
	}
	run, err := o.open(args)
	if err != nil {
		return err
	}
	n, err := o.at.in(run)
	if err != nil {
		return err
	}
	if o.from < 0 || o.to < 0 || o.from > run.Len() || o.to != 0 && o.from > o.to {
		return fmt.Errorf("--from and --to pick none of the events, which are 1 to %d", run.Len())
	}
	view := render.View{From: o.from, To: o.to, Violations: run.violations}
	if o.brief {
		view.Detail = render.Brief
	} else if o.all {
		view.Detail = render.Full
	}

	if o.svg != "" {
		titled := *run.Trace
		titled.Name = cmp.Or(run.Name, run.label)
		err = writeFile(o.svg, func(w io.Writer) error { return render.SVG(w, &titled, view) })
	}
	if o.html != "" && err == nil {
		err = writeHTML(o.html, run)
	}
	switch {
	case err != nil:
		return err
	case o.at.given():
		return writeFile("-", func(w io.Writer) error { return o.printCluster(w, run, n) })
	case o.svg == "" && o.html == "":
		return writeFile("-", func(w io.Writer) error { return o.printEvents(w, run, view) })
	}
	return nil
}

func writeHTML(path string, run *opened) error {
	page, err := pageFiles()
	if err != nil {
		return err
	}
	file, err := run.file()
	if err != nil {
		return err
	}
	return writeFile(path, func(w io.Writer) error { return site.WriteHTML(w, page, file) })
}

func (o *showOptions) printEvents(w io.Writer, run *opened, view render.View) error {
	if !o.asJSON {
		printBroken(w, run.Header)
		return render.Listing(w, run.Trace, view)
	}
	lines := render.NewDescriber(run.Trace)
	for n, e := range view.Events(run.Trace) {
		if err := printJSON(w, describeJSON(run.Trace, lines, n, e)); err != nil {
			return err
		}
	}
	return nil
}

type eventJSON struct {
	placeJSON
	Kind   string   `json:"kind"`
	Node   string   `json:"node,omitempty"`
	Text   string   `json:"text"`
	Cause  int      `json:"cause,omitempty"`
	Broken []string `json:"broken,omitempty"`
}

func describeJSON(run *trace.Trace, lines *render.Describer, n int, e *trace.Event) *eventJSON {
	out := &eventJSON{
		placeJSON: placeJSON{Event: n, Line: int(e.Line), Source: e.Source, Time: inMilliseconds(e.Time)},
		Kind:      e.Kind.String(), Text: lines.Line(n), Cause: e.Cause, Broken: run.Broken,
	}
	if e.Node != 0 {
		out.Node = lines.Name(e.Node)
	}
	if e.Line != 0 && int(e.File) < len(run.Files) {
		out.File = run.Files[e.File]
	}
	return out
}

func (o *showOptions) printCluster(w io.Writer, run *opened, n int) error {
	state, err := run.StateAt(n)
	if err != nil {
		return err
	}
	if o.asJSON {
		for _, node := range state.Nodes {
			err = errors.Join(err, printJSON(w, stateJSON(state, node, run.Broken)))
		}
		return err
	}
	printBroken(w, run.Header)
	if n > 0 {
		fmt.Fprintf(w, "After event %d of %d%s: %s\n\n", n, run.Len(), when(state.Time), render.NewDescriber(run.Trace).Line(n))
	}
	text := render.Cluster(state)
	if !run.ShowsNodes() {
		text = "The trace does not show the state of any node.\n" + render.Faults(state)
	}
	_, err = io.WriteString(w, text)
	return err
}

func stateJSON(s *trace.State, n trace.Node, broken []string) any {
	out := struct {
		Name     string   `json:"name"`
		Role     string   `json:"role"`
		Down     bool     `json:"down,omitempty"`
		Term     uint64   `json:"term"`
		Vote     string   `json:"vote,omitempty"`
		Commit   uint64   `json:"commit"`
		Applied  uint64   `json:"applied"`
		Snapshot uint64   `json:"snapshot"`
		Log      []uint64 `json:"log"`
		Broken   []string `json:"broken,omitempty"`
	}{
		n.Name, n.Role.String(), n.Down, n.Term, "", n.Commit, n.Applied, n.Snapshot,
		mapped(n.Log.Range(n.Snapshot+1, n.Log.LastIndex()), func(e *trace.Entry) uint64 { return e.Term }), broken,
	}
	if n.Vote != 0 {
		out.Vote = s.Name(n.Vote)
	}
	return out
}
