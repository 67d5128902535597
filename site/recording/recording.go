// Package recording notes what a session answers to the page's first commands, so
// that the page can show those answers while its engine is still loading. It only
// calls commands, and knows nothing of Raft or of files.
package recording

import (
	"encoding/json"

	"github.com/raft-playground/raft-playground/site/session"
	"github.com/raft-playground/raft-playground/trace"
)

// Recording is what the page's recording.js reads.
type Recording struct {
	// Answers are to commands that neither change a session nor depend on it.
	Answers []Exchange `json:"answers"`
	Runs    []Run      `json:"runs"`
}

// Exchange is a command and its result.
type Exchange struct {
	Name   string          `json:"name"`
	Args   object          `json:"args"`
	Result json.RawMessage `json:"result,omitempty"`
}

// Run is a command that puts a run into a session, and some ways to look at that.
type Run struct {
	Load  Exchange `json:"load"`
	Takes []Take   `json:"takes"`
}

// Take is the frames of a run from one moment on, in one view.
type Take struct {
	// Seek has the arguments of the seek to that moment. It is nil for the one at which the run opens.
	Seek     object     `json:"seek,omitempty"`
	Span     trace.Time `json:"span"`
	LogIndex uint64     `json:"logIndex"`
	// Moments has one for each time at which something happens.
	Moments []Moment `json:"moments"`
}

// Moment is a frame, for windows of all sizes. What is left out is as in the
// moment before it in the recording.
type Moment struct {
	// Frame has the parts of a session.Frame, but for the logs of its scene. Its diagram has the greatest width.
	Frame parts `json:"frame"`
	// Logs are by the number of columns. Rulers have the ticks of the diagram, by its width.
	Logs   parts `json:"logs,omitempty"`
	Rulers parts `json:"rulers,omitempty"`
}

type (
	object = map[string]any
	parts  = map[string]json.RawMessage
)

// These are as in the page: defaultSpan in player.js, and wholeSpan and mostColumns in course/lesson.js.
const (
	defaultSpan = 600 * trace.Millisecond
	wholeSpan   = 1400 * trace.Millisecond
	mostColumns = 13
)

// openingEnd is just before the diagram turns over. At the opening speed, that takes 12 s.
const openingEnd = 585 * trace.Millisecond

// Opening records the run that the page opens on.
func Opening() (*Recording, error) {
	c := newCamera()
	c.ask("new", object{})
	times := c.times(openingEnd)
	c.restart()
	catalogue, load := c.ask("catalogue", object{}), c.ask("new", object{})
	take := c.film(Take{Span: defaultSpan}, times...)
	return &Recording{[]Exchange{catalogue}, []Run{{load, []Take{take}}}}, c.err
}

// Scenario records the start of a built-in script.
func Scenario(id string) (*Recording, error) {
	c := newCamera()
	load := c.ask("script", object{"id": id})
	return &Recording{Runs: []Run{{load, []Take{c.film(Take{Span: defaultSpan})}}}}, c.err
}

// Contents records the list of lessons, claims and challenges.
func Contents() (*Recording, error) {
	c := newCamera()
	return &Recording{Answers: []Exchange{c.ask("course.contents", object{})}}, c.err
}

// Lesson records the steps of a lesson, or if that is "", the one that settles a claim.
func Lesson(id, claim string) (*Recording, error) {
	c := newCamera()
	told := c.ask("course.lesson", object{"id": id, "claim": claim})
	var lesson struct {
		First int
		Runs  []struct {
			Script string
			Steps  []struct {
				Events int
				Time   trace.Time
				Focus  session.StepFocus
			}
		}
	}
	c.decode(told.Result, &lesson)

	r, number := &Recording{Answers: []Exchange{told}}, -1
	for _, told := range lesson.Runs {
		if claim != "" && (lesson.First <= number || lesson.First > number+len(told.Steps)) {
			number += len(told.Steps)
			continue
		}
		c.restart()
		run := Run{Load: c.ask("script", object{"text": told.Script})}
		run.Takes = append(run.Takes, c.film(Take{Span: defaultSpan}))
		span, columns := defaultSpan, uint64(0)
		if c.end <= wholeSpan {
			span = 0
		}
		for _, step := range told.Steps {
			columns = max(columns, step.Focus.Last+1)
		}
		for _, step := range told.Steps {
			if number++; claim != "" && number != lesson.First {
				continue
			}
			take := Take{Seek: object{"event": step.Events, "time": step.Time}, Span: span}
			if columns > mostColumns {
				take.LogIndex = step.Focus.Last
			}
			// The diagram of a long run depends on where it was before, so each step starts anew, as the engine will.
			c.restart()
			c.ask(run.Load.Name, run.Load.Args)
			c.ask("seek", take.Seek)
			run.Takes = append(run.Takes, c.film(take))
		}
		r.Runs = append(r.Runs, run)
	}
	return r, c.err
}
