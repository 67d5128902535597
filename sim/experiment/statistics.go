package experiment

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Value is a measurement, in thousandths of its unit.
type Value int64

const unit Value = 1000

func whole[T int | uint64](n T) Value { return Value(n) * unit }

// ratio stops a trial in which there was nothing to divide by.
func ratio[T int | uint64](n T, of int) Value {
	if of == 0 {
		must(errors.New("no request was served in the time measured"))
	}
	return whole(n) / Value(of)
}

func millis(t trace.Time) Value { return Value(t) * unit / Value(ms) }

// Float gives the value in its unit.
func (v Value) Float() float64 { return float64(v) / float64(unit) }

// String rounds to three digits, or to a whole number if that has more.
func (v Value) String() string {
	step := Value(1)
	for step < unit && v >= 1000*step {
		step *= 10
	}
	return strconv.FormatFloat(((v + step/2) / step * step).Float(), 'f', -1, 64)
}

// Statistic sums up the trials of one level and series.
type Statistic uint8

// The statistics. Of an even number of trials, the median is the lower middle one.
const (
	Least Statistic = iota
	Median
	Mean
	Worst
	// Statistics is their number.
	Statistics
)

var statisticLabels = [Statistics]words.Phrase{
	words.Say("experiment.least"), words.Say("experiment.median"), words.Say("experiment.mean"), words.Say("experiment.worst"),
}

// Label names the statistic.
func (s Statistic) Label() words.Phrase { return statisticLabels[s] }

// Figure is a value that may be only a lower bound.
type Figure struct {
	Value   Value
	AtLeast bool
}

func (f Figure) String() string {
	if f.AtLeast {
		return "> " + f.Value.String()
	}
	return f.Value.String()
}

// Figure returns what the trial measured.
func (t *Trial) Figure(measure int) Figure { return Figure{t.Values[measure], t.GaveUp} }

// median returns the rank of the median among n.
func median(n int) int { return (n - 1) / 2 }

// Published is a figure from the paper.
type Published struct {
	Level     int
	Statistic Statistic
	Figure
}

// ranked returns the trials of a level and series, from the least of a measure
// to the most.
func (r *Result) ranked(level, series, measure int) []*Trial {
	var trials []*Trial
	for i := range r.Trials {
		if t := &r.Trials[i]; t.Level == level && t.Series == series {
			trials = append(trials, t)
		}
	}
	slices.SortStableFunc(trials, func(a, b *Trial) int { return cmp.Compare(a.Values[measure], b.Values[measure]) })
	return trials
}

// Figures returns each statistic of a measure, for a level and series.
func (r *Result) Figures(level, series, measure int) (figures [Statistics]Figure) {
	trials := r.ranked(level, series, measure)
	at := func(i int) Figure { return trials[i].Figure(measure) }
	figures[Least], figures[Median], figures[Worst] = at(0), at(median(len(trials))), at(len(trials)-1)
	mean := &figures[Mean]
	for _, t := range trials {
		mean.Value, mean.AtLeast = mean.Value+t.Values[measure], mean.AtLeast || t.GaveUp
	}
	mean.Value /= Value(len(trials))
	return figures
}
