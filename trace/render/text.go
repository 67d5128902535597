// Package render shows a trace as text and as SVG. It goes into the wasm, so it
// knows neither terminals nor files, and like the checker it knows no
// implementation of Raft. Whatever text comes from a trace leaves it escaped.
package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode/utf8"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

func width(s string) int { return utf8.RuneCountInString(s) }

// Name returns a node's name, cleaned and short enough to head a column.
func Name(name string) string { return trace.Clean(trace.Clip(trace.Lettered(name), 24)) }

const digits = "0123456789"

// Order lists the nodes as people expect them, n2 before n10, whichever a trace names first.
func Order(s *trace.State) []trace.NodeID {
	ids := make([]trace.NodeID, len(s.Nodes))
	for i := range ids {
		ids[i] = trace.NodeID(i + 1)
	}
	slices.SortStableFunc(ids, func(x, y trace.NodeID) int {
		a, b := trace.Lettered(s.Name(x)), trace.Lettered(s.Name(y))
		return cmp.Or(cmp.Compare(strings.TrimRight(a, digits), strings.TrimRight(b, digits)), len(a)-len(b), cmp.Compare(a, b))
	})
	return ids
}

func decimal[T ~int | ~uint64](n T) string { return strconv.FormatUint(uint64(n), 10) }

// Count gives a number with its noun: "1 event", "2 events", "3 entries".
func Count[T ~int | ~uint64](n T, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	if stem, found := strings.CutSuffix(noun, "ry"); found {
		noun = stem + "rie"
	}
	return decimal(n) + " " + noun + "s"
}

// Wrap breaks text between words, into lines of at most that many characters.
func Wrap(text string, columns int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		if last := len(lines) - 1; last >= 0 && width(lines[last])+1+width(word) <= columns {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// Table lines up rows of cells, which must be clean.
func Table(rows [][]string) string {
	var aligned, b strings.Builder
	w := tabwriter.NewWriter(&aligned, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		_, _ = w.Write([]byte(strings.Join(row, "\t") + "\t\n")) // a Builder takes all
	}
	_ = w.Flush()
	for line := range strings.Lines(aligned.String()) {
		b.WriteString(strings.TrimRight(line, " \n") + "\n")
	}
	return b.String()
}

// Broken says which rules of Raft a run had switched off, or returns "".
func Broken(h trace.Header) string {
	if len(h.Broken) == 0 {
		return ""
	}
	return words.Say("draw.broken", trace.Clean(strings.Join(h.Broken, ", "))).String()
}
