package session

// This file quotes the lines of an opened file. The session keeps none of them:
// the file comes with the command again.

import (
	"cmp"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/words"
)

// An excerpt has so many lines on either side of its middle, each clipped to longLine characters.
const (
	linesAround = 60
	longLine    = 1000
)

// Excerpt is some lines of a file.
type Excerpt struct {
	File  string     `json:"file"`
	Lines []FileLine `json:"lines" js:"nonnull"`
	// Line is that of the event which was asked about.
	Line int `json:"line"`
	// Earlier and Later are the middles of the excerpts next to this one, or 0.
	Earlier int `json:"earlier"`
	Later   int `json:"later"`
}

// FileLine is a line of a file.
type FileLine struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
	// Event is the last event of the shown run that came from the line, or 0.
	Event int `json:"event,omitempty"`
	// Other marks the program's other output. A line that repeats what is known makes no event, and is not that.
	Other bool `json:"other,omitempty"`
}

// excerpt returns the lines around that of an event, or if Middle is given, around that line of its file.
func (s *Session) excerpt(args struct {
	Opening
	Event, Middle int
},
) (any, error) {
	r, inputs := s.run(), s.inputs(args.Opening)
	if args.Event < 1 || args.Event > r.events.Len() || r.event(args.Event).Line == 0 || int(r.event(args.Event).File) >= len(inputs) {
		return nil, words.Say("error.no-line")
	}
	e := r.event(args.Event)
	x, first := Excerpt{File: inputs[e.File].Name, Line: int(e.Line)}, max(int(e.Line)-linesAround, 1)
	if args.Middle != 0 {
		first = max(args.Middle-linesAround, 1)
	}
	if first > 1 {
		x.Earlier = max(first-linesAround, 1)
	}
	err := load.Excerpt(inputs[e.File], loading, first, func(number int, line []byte) bool {
		// One line of the file may hold any number of events of a JSON array.
		if number > first+2*linesAround || len(x.Lines) > 10*linesAround {
			x.Later = number + linesAround
			return false
		}
		text := strings.ReplaceAll(string(line[:min(len(line), 4*longLine+1)]), "\t", "    ")
		x.Lines = append(x.Lines, FileLine{Number: number, Text: trace.Clean(trace.Clip(text, longLine)), Other: !load.HoldsEvent(line)})
		return true
	})
	if len(x.Lines) == 0 {
		return nil, cmp.Or(err, error(words.Say("error.no-line")))
	}
	events := map[int]int{}
	for n, other := range r.events.Range(1, r.events.Len()) {
		if line := int(other.Line); other.File == e.File && first <= line && line <= first+2*linesAround {
			events[line] = n
		}
	}
	for i, l := range x.Lines {
		x.Lines[i].Event, x.Lines[i].Other = events[l.Number], l.Other && events[l.Number] == 0
	}
	return x, nil
}
