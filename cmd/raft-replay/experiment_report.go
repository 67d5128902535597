package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/raft-playground/raft-playground/sim/experiment"
	"github.com/raft-playground/raft-playground/trace/render"
	"github.com/raft-playground/raft-playground/trace/words"
)

func printExperiment(w io.Writer, r *experiment.Result) {
	paragraph := func(text words.Phrase) string { return strings.Join(render.Wrap(text.String(), 80), "\n") }
	seeds := render.Count(r.Done, "seed")
	if !r.Complete() {
		seeds = fmt.Sprintf("stopped after %d of %d seeds", r.Done, r.Total)
	}
	fmt.Fprintf(w, "%s (%s, %s)\n%s\n", bold(r.Title), seeds, render.Count(len(r.Trials), "trial"), paragraph(r.Setup))
	fmt.Fprintln(w, "Assumptions:", r.Assumed())
	for _, table := range r.Tables() {
		rows := mapped(table.Rows, func(row []words.Phrase) []string { return mapped(row, words.Phrase.String) })
		// Figures line up on the right.
		for column := table.Labels; column < len(rows[0]); column++ {
			width := 0
			for _, row := range rows {
				width = max(width, len(row[column]))
			}
			for _, row := range rows {
				row[column] = fmt.Sprintf("%*s", width, row[column])
			}
		}
		fmt.Fprintf(w, "\n%s\n%s", bold(table.Title), indent(render.Table(rows), "  "))
	}
	if r.AsUsual() {
		fmt.Fprintf(w, "\n%s\n", paragraph(r.Notice))
	}
}

type jsonObject = map[string]any

func experimentJSON(r *experiment.Result) jsonObject {
	cell := func(level, series int) jsonObject {
		return jsonObject{"level": r.Levels[level].Name, "series": r.Series[series].ID}
	}
	var summary []jsonObject
	for l := range r.Levels {
		for s := range r.Series {
			for m, measure := range r.Measures {
				row := cell(l, s)
				row["measure"] = measure.ID
				for statistic, figure := range r.Figures(l, s, m) {
					row[experiment.Statistic(statistic).Label().String()] = figureJSON(figure)
				}
				summary = append(summary, row)
			}
		}
	}
	measures := jsonObject{}
	for _, measure := range r.Measures {
		measures[measure.ID] = measure.Label.String()
	}
	assumptions := jsonObject{}
	for _, a := range r.Assumptions {
		assumptions[a.Name] = a.Value
	}
	result := jsonObject{
		"assumptions": assumptions,
		"experiment":  r.ID, "seeds": r.Done, "complete": r.Complete(), "axis": r.Axis.String(), "measures": measures, "summary": summary,
		"trials": mapped(r.Trials, func(t experiment.Trial) jsonObject {
			row := cell(t.Level, t.Series)
			row["seed"] = t.Seed
			for m, measure := range r.Measures {
				row[measure.ID] = figureJSON(t.Figure(m))
			}
			return row
		}),
	}
	if len(r.Published) > 0 {
		result["paper"] = mapped(r.Published, func(p experiment.Published) jsonObject {
			return jsonObject{"level": r.Levels[p.Level].Name, p.Statistic.Label().String(): figureJSON(p.Figure)}
		})
	}
	return result
}

// figureJSON keeps a lower bound from being read as a measurement.
func figureJSON(f experiment.Figure) any {
	if f.AtLeast {
		return jsonObject{"over": f.Value.Float()}
	}
	return f.Value.Float()
}
