// Package experiment compares ways of running Raft over many seeded trials, and
// tabulates and plots the outcome. A trial is measured from its events alone, in
// whole numbers, and is also a script: any point of a plot can be played again.
// The package goes into the page, so it knows no terminal and no browser.
package experiment

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Experiment varies one thing, its Levels, for each of the Series that it compares.
type Experiment struct {
	ID string
	// Setup says what is compared and how, and Notice what to look for.
	Title, Setup, Notice words.Phrase
	// Caveat says, if it has words, how far the figures rest on a guess.
	Caveat      words.Phrase
	Assumptions []Assumption

	Axis   words.Phrase // what the levels are
	Levels []Level
	// Ordered says that the levels are amounts of one thing, so a line may join them.
	Ordered  bool
	Series   []Series
	Measures []Measure
	Seeds    int // how many are tried by default
	// Published are the paper's figures for the first series and measure.
	Published []Published

	// run returns a value for each measure.
	run func(t *trial, level, series int) []Value
}

// Level is a value of what is varied.
type Level struct {
	Name string // numbers or nodes, which need no translation
	// Costly says that its trials are long, so that it gets a tenth as many.
	Costly bool
}

// Series is one of the things compared.
type Series struct {
	ID    string
	Label words.Phrase
}

// Measure is a quantity that each trial yields.
type Measure struct {
	ID    string
	Label words.Phrase // with the unit
	Log   bool         // it is positive, and plotted on a logarithmic scale
}

// All returns the experiments.
func All() []*Experiment {
	return []*Experiment{electionTimeout, backtracking, reads, preVote, snapshotThreshold, reconfiguration, leaderLoad}
}

// Find returns the experiment with that id, or nil.
func Find(id string) *Experiment {
	for _, e := range All() {
		if strings.EqualFold(e.ID, id) {
			return e
		}
	}
	return nil
}

// Point names a trial. Every level and series is tried with the same seeds.
type Point struct {
	Level, Series int
	Seed          uint64
}

// ParsePoint reads "LEVEL,SERIES,SEED", by their names.
func (e *Experiment) ParsePoint(text string) (Point, error) {
	levels := sim.NamesOf(e.Levels, func(l Level) string { return l.Name })
	series := sim.NamesOf(e.Series, func(s Series) string { return s.ID })
	level, rest, _ := strings.Cut(text, ",")
	one, number, _ := strings.Cut(rest, ",")
	seed, err := strconv.ParseUint(number, 10, 64)
	p := Point{slices.Index(levels, level), slices.Index(series, one), seed}
	if err != nil || p.Level < 0 || p.Series < 0 {
		return p, fmt.Errorf("the trial is %.60q, expected a level (%s), a series (%s) and a seed, such as %s,%s,1",
			text, strings.Join(levels, ", "), strings.Join(series, ", "), levels[0], series[0])
	}
	return p, nil
}

// Trial is a point and what was measured there.
type Trial struct {
	Point
	Values []Value // one for each measure
	// GaveUp says that what the trial waited for never came, so its values are
	// only lower bounds.
	GaveUp bool
}

// Run makes one trial.
func (e *Experiment) Run(p Point) (Trial, error) {
	t, values, err := e.play(p)
	return Trial{p, values, t.gaveUp}, err
}

// Script is a trial as text that package scenario plays.
type Script struct {
	Text  string
	Began trace.Time // when the part that is measured begins
}

// Script makes one trial, and writes it down.
func (e *Experiment) Script(p Point) (Trial, Script, error) {
	t, values, err := e.play(p)
	if err != nil {
		return Trial{}, Script{}, err
	}
	steps := script.FromHistory("", t.settings, t.cluster.History(), t.now()).Plain()
	text := fmt.Sprintf("# %s, measured from %s on.\n%s", e.name(p), t.began, steps)
	return Trial{p, values, t.gaveUp}, Script{text, t.began}, nil
}

func (e *Experiment) name(p Point) string {
	return fmt.Sprintf("%s %s,%s,%d", e.ID, e.Levels[p.Level].Name, e.Series[p.Series].ID, p.Seed)
}

func (e *Experiment) play(p Point) (*trial, []Value, error) {
	t := newTrial(p.Seed)
	if p.Level < 0 || p.Level >= len(e.Levels) || p.Series < 0 || p.Series >= len(e.Series) {
		return t, nil, fmt.Errorf("%s has no level %d with series %d", e.ID, p.Level, p.Series)
	}
	values, err := conduct(func() []Value {
		for _, a := range e.Assumptions {
			t.set("set %s %s", a.Name, a.Value)
		}
		return e.run(t, p.Level, p.Series)
	})
	if err != nil {
		err = fmt.Errorf("%s: %w", e.name(p), err)
	}
	return t, values, err
}
