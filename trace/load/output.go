package load

// This file deals with the lines that are not read as events. Each is named, and
// one that may have been an event keeps the checks from passing without it.

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/gotest"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/words"
)

// OtherOutput is the wording of the Omission that Info.Skipped counts.
var OtherOutput = words.Get("input.other")

var (
	eventLike   = words.Get("input.event-like")
	otherFormat = words.Get("input.other-format")
	tornEvent   = words.Get("input.torn")

	eventLikeDoubt   = words.Get("doubt.event-like")
	otherFormatDoubt = words.Get("doubt.other-format")
	tornDoubt        = words.Get("doubt.torn")
	mixingDoubt      = words.Get("doubt.parallel")
)

// doubts keeps the doubts within one test from repeating.
type doubts struct {
	// stopped has the aspects whose checks a doubt has stopped.
	stopped trace.Aspects
	// held are those from before the first event, which chooses the importer.
	held []heldDoubt
}

type heldDoubt struct {
	line  text.Line
	doubt trace.Event
}

func (t *textReader) takeOutput(f *textFile) error {
	l := &f.Line
	line := bytes.TrimSpace(l.Text)
	if len(line) == 0 {
		return nil
	}
	if t.importer == nil && len(t.start) <= maxLinkText {
		t.start = append(append(t.start, line...), '\n')
	}
	if l.Holds != text.Output && gotest.Crashes(line) {
		// The process ends here, so no event can be misread for the lack of this one.
		l.PassOver(tornEvent, nil)
		_, err := t.follow(f)
		return cmp.Or(err, t.doubt(f.at(l.Number), trace.Incomplete, trace.AllAspects, tornDoubt))
	}
	if l.Holds == text.BrokenEvent {
		t.cutShort = true
		_, _ = t.follow(f)
		return l.Err()
	}
	if l.Holds == text.OpenObject && (t.importer != nil || line[0] == '{') {
		f.unclosed = l.Number
	}
	if l.Holds == text.OpenObject && tornStart.Match(line) {
		if err := t.passOverEvent(l, tornEvent, tornDoubt, trace.AllAspects); err != nil || !gotest.Interrupts(line) {
			return err
		}
	}
	if theirs, err := t.follow(f); theirs {
		return err
	}
	if about := resemblance(l); about != 0 {
		return t.passOverEvent(l, eventLike, eventLikeDoubt, about)
	}
	f.output = append(f.output, l.Number)
	return nil
}

// passOverOutput counts the other output of a span, less what its results quote.
func (t *textReader) passOverOutput(f *textFile, results []result) {
	quoted := map[string]bool{}
	for _, r := range results {
		for _, line := range r.Lines {
			quoted[line.Name] = true
		}
	}
	for _, number := range f.output {
		if len(quoted) == 0 || !quoted[strconv.Itoa(int(number))] {
			t.Skipped++
			f.at(number).PassOver(OtherOutput, nil)
		}
	}
	f.output = f.output[:0]
}

// passOverEvent names a line that may be an event. Without it a violation may
// be hidden, or a later event look like one.
func (t *textReader) passOverEvent(l *text.Line, what, why *words.Wording, about trace.Aspects) error {
	l.PassOver(what, nil)
	return t.doubt(l, trace.Misleading, about, why)
}

func (t *textReader) doubt(l *text.Line, effect trace.Effect, about trace.Aspects, why *words.Wording) error {
	if t.stopped&about == about {
		return nil
	} else if effect == trace.Misleading {
		t.stopped |= about
	}
	doubt := trace.NewDoubt(effect, about, why.With())
	if t.importer == nil {
		t.held = append(t.held, heldDoubt{text.Line{Name: l.Name, File: l.File, Number: l.Number, Ahead: l.Ahead, Omissions: l.Omissions}, doubt})
		return nil
	}
	return t.importer.Doubt(l, doubt)
}

func (t *textReader) raiseHeldDoubts() error {
	for _, h := range t.held {
		if err := t.importer.Doubt(&h.line, h.doubt); err != nil {
			return err
		}
	}
	t.held = nil
	return nil
}
