package experiment

import "github.com/raft-playground/raft-playground/trace/words"

// Table is figures as text. Its first row is the head, and its first Labels
// columns name the row.
type Table struct {
	Title  words.Phrase     `json:"title"`
	Labels int              `json:"labels"`
	Rows   [][]words.Phrase `json:"rows" js:"nonnull"`
}

var (
	blank       = words.Say("plain", "")
	besidePaper = words.Say("experiment.beside-paper")
	thePaper    = words.Say("experiment.paper")
	here        = words.Say("experiment.here")
)

// Tables returns one for the published figures if there are any, and one for
// each measure.
func (r *Result) Tables() (tables []Table) {
	if len(r.Published) > 0 {
		t := Table{besidePaper, 2, [][]words.Phrase{{r.Axis, blank, thePaper, here}}}
		for _, p := range r.Published {
			ours := r.Figures(p.Level, 0, 0)[p.Statistic]
			t.Rows = append(t.Rows, []words.Phrase{words.Say("plain", r.Levels[p.Level].Name), p.Statistic.Label(), words.Say("plain", p.String()), words.Say("plain", ours.String())})
		}
		tables = append(tables, t)
	}
	for measure := range r.Measures {
		tables = append(tables, r.table(measure))
	}
	return tables
}

func (r *Result) table(measure int) Table {
	labels := min(len(r.Series), 2)
	t := Table{r.Measures[measure].Label, labels, [][]words.Phrase{append([]words.Phrase{r.Axis, blank}[:labels], statisticLabels[:]...)}}
	for l, level := range r.Levels {
		for s, series := range r.Series {
			row := []words.Phrase{words.Say("plain", level.Name), series.Label}[:labels]
			for _, figure := range r.Figures(l, s, measure) {
				row = append(row, words.Say("plain", figure.String()))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}
