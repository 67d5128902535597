//go:build !small

package session

import (
	"context"
	"fmt"
	"time"

	"github.com/raft-playground/raft-playground/sim/experiment"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

var (
	_ = handle("experiment.list", (*Session).listExperiments)
	_ = handle("experiment.assume", (*Session).assume)
	_ = handle("experiment.advance", (*Session).advanceExperiment)
	_ = handle("experiment.trial", (*Session).scriptTrial)
)

// experiments are those that a session has begun, by their ids and assumptions.
type experiments map[[2]string]*experiment.Result

// ExperimentInfo describes an experiment.
type ExperimentInfo struct {
	ID        string           `json:"id"`
	Title     words.Phrase     `json:"title"`
	Setup     words.Phrase     `json:"setup"`
	Notice    words.Phrase     `json:"notice"`
	Caveat    words.Phrase     `json:"caveat,omitzero"`
	HowToRead words.Phrase     `json:"howToRead"`
	Axis      words.Phrase     `json:"axis"`
	Levels    []string         `json:"levels" js:"nonnull"`
	Series    []string         `json:"series" js:"nonnull"` // ids; Legend has their labels
	Measures  []words.Phrase   `json:"measures" js:"nonnull"`
	Legend    []experiment.Key `json:"legend" js:"nonnull"`
}

func (*Session) listExperiments(struct{}) (any, error) {
	var list []ExperimentInfo
	for _, e := range experiment.All() {
		info := ExperimentInfo{ID: e.ID, Title: e.Title, Setup: e.Setup, Notice: e.Notice, Caveat: e.Caveat, HowToRead: experiment.HowToRead, Axis: e.Axis, Legend: e.Legend()}
		for _, level := range e.Levels {
			info.Levels = append(info.Levels, level.Name)
		}
		for _, series := range e.Series {
			info.Series = append(info.Series, series.ID)
		}
		for _, measure := range e.Measures {
			info.Measures = append(info.Measures, measure.Label)
		}
		list = append(list, info)
	}
	return list, nil
}

// experimentName names an experiment, and the assumptions that the reader has changed. It is unchecked.
type experimentName struct {
	ID      string
	Changes map[string]string
}

func (n experimentName) find() (*experiment.Experiment, error) {
	if e := experiment.Find(n.ID); e != nil {
		return e.Assuming(n.Changes)
	}
	return nil, words.Say("experiments.unknown", n.ID)
}

// Assumed is all of an experiment's assumptions, with the reader's changes.
type Assumed struct {
	Assumptions []experiment.Assumption `json:"assumptions" js:"nonnull"`
}

func (*Session) assume(name experimentName) (any, error) {
	e, err := name.find()
	if err != nil {
		return nil, err
	}
	return Assumed{e.Assumptions}, nil
}

// Outcome is an experiment's result so far.
type Outcome struct {
	Done   int                `json:"done"` // seeds
	Total  int                `json:"total"`
	Trials int                `json:"trials"`
	Plots  []experiment.Plot  `json:"plots" js:"nonnull"`
	Tables []experiment.Table `json:"tables" js:"nonnull"`
}

// advanceExperiment tries more seeds for about Millis, and at least the first.
// The page stops an experiment by not asking again. Only an answer to a Millis
// of 0 says where each dot is, since that takes longer than the plot.
func (s *Session) advanceExperiment(args struct {
	experimentName
	Millis, Width, Height int
},
) (any, error) {
	e, err := args.find()
	if err != nil {
		return nil, err
	}
	if s.experiments == nil {
		s.experiments = experiments{}
		collectSeldom()
	}
	key := [2]string{e.ID, e.Assumed()}
	if s.experiments[key] == nil {
		if s.experiments[key], err = e.Begin(0); err != nil {
			return nil, err
		}
	}
	r := s.experiments[key]
	for end := time.Now().Add(time.Duration(args.Millis) * time.Millisecond); r.Done == 0 || !r.Complete() && time.Now().Before(end); {
		if err := r.Advance(context.Background(), 1); err != nil {
			return nil, err
		}
	}
	outcome := Outcome{Done: r.Done, Total: r.Total, Trials: len(r.Trials), Tables: r.Tables()}
	for measure := range e.Measures {
		plot := r.Plot(measure, args.Width, args.Height)
		if args.Millis > 0 {
			plot.Dots = nil
		}
		outcome.Plots = append(outcome.Plots, plot)
	}
	return outcome, nil
}

// TrialScript is a trial, ready to be played.
type TrialScript struct {
	Level   int        `json:"level"`
	Series  int        `json:"series"`
	Seed    string     `json:"seed"`
	Script  string     `json:"script"`
	Began   trace.Time `json:"began"`
	Figures []string   `json:"figures" js:"nonnull"` // one for each measure
}

// scriptTrial takes the trial's name as an address has it, unchecked.
func (*Session) scriptTrial(args struct {
	experimentName
	Trial string
},
) (any, error) {
	e, err := args.find()
	if err != nil {
		return nil, err
	}
	point, err := e.ParsePoint(args.Trial)
	if err != nil {
		return nil, err
	}
	trial, script, err := e.Script(point)
	if err != nil {
		return nil, err
	}
	answer := TrialScript{Script: script.Text, Began: script.Began, Level: point.Level, Series: point.Series, Seed: fmt.Sprint(point.Seed)}
	for measure := range e.Measures {
		answer.Figures = append(answer.Figures, trial.Figure(measure).String())
	}
	return answer, nil
}
