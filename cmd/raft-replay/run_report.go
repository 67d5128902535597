package main

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/site/course"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
)

func (o *runOptions) printPlayed(w io.Writer, j *judged, played *script.Script, p *script.Player) {
	label := played.Name
	if played.Title.English != "" {
		label += " (" + played.Title.English + ")"
	}
	j.printHeading(w, label)
	if played.Altered() {
		fmt.Fprintln(w, "The flags change the run, so the script's expectations and narration are skipped.")
	}
	if len(p.Marks) > 0 {
		fmt.Fprintln(w)
	}
	for _, mark := range p.Marks {
		printMark(w, mark)
	}
	if next, found := course.Sequel(played.Name); found {
		fmt.Fprintln(w, "\n  The lesson continues: raft-replay run", next)
	}
	j.printChecks(w)
	j.printViolations(w, o.all)
	j.printSummary(w)

	mistakes := mistakesOf(played, p)
	printSome(w, "Lines that did nothing or make no sense:", mapped(mistakes, (*script.Error).Error))
	printSome(w, bad("Expectations that failed:"), mapped(p.Failures, error.Error))
	if o.detour != nil {
		printSome(w, "Your Raft behaved differently from ours, so the scenario may not have tested its rule:", []string{o.detour.Error()})
	}
	o.unrepeatable.print(w)

	fmt.Fprintln(w)
	if o.output != "" && o.output != "-" {
		fmt.Fprintln(w, "Recorded in", trace.Clean(o.output))
	}
	if len(p.Failures) > 0 {
		fmt.Fprintf(w, "%s: %s. The checks: ", bad("failed"), render.Count(len(p.Failures), "expectation"))
	}
	if len(p.Failures) == 0 && len(mistakes) > 0 && !played.Altered() {
		fmt.Fprintf(w, "The script has %s. The checks: ", render.Count(len(mistakes), "problem"))
	}
	fmt.Fprintln(w, j.verdict())
}

// mistakesOf leaves out those of a scenario that a program has borrowed, of which its detour tells.
func mistakesOf(played *script.Script, p *script.Player) []*script.Error {
	if played.Borrowed {
		return nil
	}
	return p.Mistakes()
}

// printMark prints a step of the narration. A question comes with its answer.
func printMark(w io.Writer, mark script.Mark) {
	paragraphs := []string{mark.Text.English}
	for _, text := range mark.Body {
		paragraphs = append(paragraphs, text.English)
	}
	for _, choice := range mark.Choices {
		if choice.Right {
			paragraphs = append(paragraphs, "Answer: "+choice.Text.English)
		}
	}
	var lines []string
	for _, paragraph := range paragraphs {
		lines = append(lines, render.Wrap(trace.Clean(paragraph), 86)...)
	}
	fmt.Fprintf(w, "  %10s  %s\n", duration(mark.Time), strings.Join(lines, "\n              "))
}

// printSome prints the start of a list, if it has any items.
func printSome(w io.Writer, heading string, items []string) {
	const most = 20
	if len(items) > 0 {
		fmt.Fprint(w, "\n", heading, "\n")
	}
	for _, item := range items[:min(len(items), most)] {
		fmt.Fprintln(w, " ", trace.Clean(item))
	}
	if len(items) > most {
		fmt.Fprintln(w, "  and", len(items)-most, "more")
	}
}

type scriptLineJSON struct {
	Line  int    `json:"line"`
	Text  string `json:"text"`
	Event int    `json:"event,omitempty"`
}

func (o *runOptions) playedJSON(j *judged, played *script.Script, p *script.Player) any {
	var detour *scriptLineJSON
	if o.detour != nil {
		detour = &scriptLineJSON{Line: o.detour.Line, Text: o.detour.Err.Error()}
	}
	return struct {
		reportJSON
		Failures     []scriptLineJSON `json:"failures"`
		Idle         []scriptLineJSON `json:"idle"`
		Problems     []scriptLineJSON `json:"problems"`
		Narration    []scriptLineJSON `json:"narration"`
		Altered      bool             `json:"altered,omitempty"`
		Detour       *scriptLineJSON  `json:"detour,omitempty"`
		Unrepeatable *unrepeatable    `json:"unrepeatable,omitempty"`
	}{
		j.json(),
		mapped(p.Failures, func(err error) scriptLineJSON {
			at := &script.Error{Err: err}
			errors.As(err, &at)
			return scriptLineJSON{Line: at.Line, Text: at.Err.Error()}
		}),
		mapped(p.Idle, func(s script.Step) scriptLineJSON { return scriptLineJSON{Line: s.Line, Text: s.Text} }),
		mapped(mistakesOf(played, p), func(e *script.Error) scriptLineJSON { return scriptLineJSON{Line: e.Line, Text: e.Err.Error()} }),
		mapped(p.Marks, func(m script.Mark) scriptLineJSON { return scriptLineJSON{m.Line, m.Text.English, m.Events} }),
		played.Altered(), detour, o.unrepeatable,
	}
}
