package script

// This file has the statements that tell a run's story. "say" and "ask" begin a
// step of it; the others add to the latest step.

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Mark is a step of the narration, and the moment of the run that it speaks of.
type Mark struct {
	Line   int
	Events int // how many have happened
	Time   trace.Time

	Text    Text     // the headline, or the question
	Body    []Text   // sentences that follow it
	Choices []Choice // if it is a question
	Rows    []Row
	Focus   Focus

	// Label is a name by which links find the step.
	Label string
	// Caption names the run that the step belongs to, where a lesson has several.
	Caption Text
	// Shared says that the script's other run has this step too.
	Shared bool
}

// Choice is one answer that a question offers.
type Choice struct {
	Text  Text
	Right bool
}

// Row is a fact about every node: a figure each, or whether it is in some set.
type Row struct {
	Label  Text
	Nodes  trace.NodeSet
	Values []string // by node; nil if the row is the set Nodes
}

// readText reads a text in English and, if there is one, in Chinese.
func readText(w *sim.Words) Text {
	t := Text{English: w.Text(words.Say("expected.quoted"))}
	if w.More() {
		t.Chinese = w.Text(words.Say("expected.quoted"))
	}
	return t
}

// replaceBraces replaces each pair of braces that has no other in it, along with its content.
func replaceBraces(s string, with func(content string) string) string {
	var out strings.Builder
	for part := range strings.SplitAfterSeq(s, "}") {
		if open := strings.LastIndexByte(part, '{'); open >= 0 && strings.HasSuffix(part, "}") {
			part = part[:open] + with(part[open+1:len(part)-1])
		}
		out.WriteString(part)
	}
	return out.String()
}

// readFilled reads a text in which a query in braces, such as {S1 commit}, is
// replaced by its answer, so the figures in the text are those of the run.
func readFilled(w *sim.Words) func(*Player) Text {
	text := readText(w)
	queries := map[string]query{}
	replaceBraces(text.English+text.Chinese, func(content string) string {
		inner := w.Of(strings.Fields(content))
		queries[content] = readQuery(inner)
		w.Fail(inner.End())
		return ""
	})
	return func(p *Player) Text {
		fill := func(s, comma string) string {
			return replaceBraces(s, func(content string) string { return prose(queries[content](p), comma) })
		}
		return Text{fill(text.English, ", "), fill(text.Chinese, "、")}
	}
}

// isList reports whether an answer is nothing but nodes or numbers.
func isList(answer string) bool {
	return !slices.ContainsFunc(strings.Split(answer, " "), func(word string) bool {
		number := strings.TrimPrefix(word, "S")
		return number == "" || strings.Trim(number, "0123456789") != ""
	})
}

// prose writes an answer as a sentence would: a time rounded, and
// nodes or numbers with commas between them.
func prose(answer, comma string) string {
	if d, err := time.ParseDuration(answer); err == nil && strings.TrimLeft(answer, "0123456789.") == "ms" {
		if d >= 2*time.Second {
			return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + "\u00a0s"
		}
		return strconv.FormatInt(d.Round(time.Millisecond).Milliseconds(), 10) + "\u00a0ms"
	}
	if isList(answer) {
		return strings.ReplaceAll(answer, " ", comma)
	}
	return answer
}

// maxMarks bounds the narration that a script from a link can ask for.
const maxMarks = 1000

// readSay reads "say TEXT [CHINESE]", or the same after "ask".
func readSay(w *sim.Words) func(*Player) error {
	text := readFilled(w)
	return func(p *Player) error {
		if len(p.Marks) == maxMarks {
			return words.Say("script.long-narration", maxMarks)
		}
		p.Marks = append(p.Marks, Mark{
			Line: p.step.Line, Events: p.Cluster.Events(), Time: p.Cluster.Now(),
			Text: text(p), Shared: p.step.in == asWritten|contrasted,
		})
		return nil
	}
}

// maxDetails is the most sentences, choices and rows in one step.
const maxDetails = 20

// detail is a statement that adds to the latest step.
func detail(add func(*Player, *Mark)) func(*Player) error {
	return func(p *Player) error {
		if len(p.Marks) == 0 {
			return words.Say("script.no-step")
		}
		m := &p.Marks[len(p.Marks)-1]
		if len(m.Body)+len(m.Choices)+len(m.Rows) > maxDetails {
			return words.Say("script.long-step", m.Line, maxDetails)
		}
		add(p, m)
		return nil
	}
}

// readExplain reads "explain TEXT [CHINESE]".
func readExplain(w *sim.Words) func(*Player) error {
	text := readFilled(w)
	return detail(func(p *Player, m *Mark) { m.Body = append(m.Body, text(p)) })
}

// choice reads "right TEXT [CHINESE]" or "wrong TEXT [CHINESE]".
func choice(right bool) statement {
	return func(w *sim.Words) func(*Player) error {
		text := readFilled(w)
		return detail(func(p *Player, m *Mark) { m.Choices = append(m.Choices, Choice{text(p), right}) })
	}
}

// readCaption reads "caption TEXT [CHINESE]".
func readCaption(w *sim.Words) func(*Player) error {
	text := readFilled(w)
	return detail(func(p *Player, m *Mark) { m.Caption = text(p) })
}

// readLabel reads "label NAME".
func readLabel(w *sim.Words) func(*Player) error {
	name := w.Text(words.Say("expected.name"))
	return detail(func(_ *Player, m *Mark) { m.Label = name })
}

// readRow reads "row QUERY as TEXT [CHINESE]", for a query that answers with
// nodes, or "row each FACT as TEXT [CHINESE]".
func readRow(w *sim.Words) func(*Player) error {
	var fill func(*Player, *Row)
	if w.Accept("each") {
		answer := readFact(w)
		fill = func(p *Player, r *Row) {
			for _, n := range p.Checker.State().Nodes {
				r.Values = append(r.Values, prose(answer(p, &n), " "))
			}
		}
	} else {
		answer := readQuery(w)
		fill = func(p *Player, r *Row) {
			names := strings.Fields(answer(p))
			r.Nodes = p.Checker.State().Where(func(n *trace.Node) bool { return slices.Contains(names, n.Name) })
		}
	}
	w.OneOf("as")
	label := readFilled(w)
	return detail(func(p *Player, m *Mark) {
		r := Row{Label: label(p)}
		fill(p, &r)
		m.Rows = append(m.Rows, r)
	})
}

// Narrated returns the whole script with every setting written out: what makes
// this run again, in this release and later ones, with its narration and
// expectations. After With, it is the one run that the script then describes.
func (s *Script) Narrated() string {
	lines := []string{versionLine}
	if s.Title != (Text{}) {
		lines = append(lines, sim.Quote("title", s.Title.English, s.Title.Chinese))
	}
	lines = append(lines, s.Settings.Lines(true)...)
	if s.variant == asWritten {
		for _, setup := range s.Contrast {
			lines = append(lines, "contrast "+sim.Quote(setup...))
		}
	}
	for _, step := range s.Steps {
		switch {
		case step.drives || s.variant == asWritten || step.in&s.variant != 0 && step.in&asWritten != 0:
			lines = append(lines, step.Text)
		case step.in == s.variant:
			_, unguarded, _ := strings.Cut(step.Text, " ")
			lines = append(lines, unguarded)
		}
	}
	return strings.Join(lines, "\n") + "\n"
}
