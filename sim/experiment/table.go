package experiment

// Table is figures as text. Its first row is the head, and its first Labels
// columns name the row.
type Table struct {
	Title  Text     `json:"title"`
	Labels int      `json:"labels"`
	Rows   [][]Text `json:"rows" js:"nonnull"`
}

var (
	besidePaper = word("beside-paper", "Beside the paper's Figure 16 (ms)")
	thePaper    = word("paper", "the paper")
	here        = word("here", "here")
)

// Tables returns one for the published figures if there are any, and one for
// each measure.
func (r *Result) Tables() (tables []Table) {
	if len(r.Published) > 0 {
		t := Table{besidePaper, 2, [][]Text{{r.Axis, {}, thePaper, here}}}
		for _, p := range r.Published {
			ours := r.Figures(p.Level, 0, 0)[p.Statistic]
			t.Rows = append(t.Rows, []Text{plain(r.Levels[p.Level].Name), p.Statistic.Label(), plain(p.String()), plain(ours.String())})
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
	t := Table{r.Measures[measure].Label, labels, [][]Text{append([]Text{r.Axis, {}}[:labels], statisticLabels[:]...)}}
	for l, level := range r.Levels {
		for s, series := range r.Series {
			row := []Text{plain(level.Name), series.Label}[:labels]
			for _, figure := range r.Figures(l, s, measure) {
				row = append(row, plain(figure.String()))
			}
			t.Rows = append(t.Rows, row)
		}
	}
	return t
}
