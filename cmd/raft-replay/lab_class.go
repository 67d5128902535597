package main

import (
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/render"
)

// classRow is what the report on several labs says of one.
type classRow struct {
	lab, builds      string
	passed, tests    int // a test counts if it passes with every seed
	failing, flaky   []string
	violation, error string
}

func (l *labResults) row() classRow {
	row := classRow{lab: l.dir, builds: "yes", tests: len(l.tests), violation: l.firstViolation}
	if l.lab == nil {
		row.builds = "no"
	}
	if l.err != nil {
		row.error = strings.Join(strings.Fields(strings.TrimPrefix(l.err.Error(), l.dir+": ")), " ")
	}
	for _, t := range l.tests {
		switch {
		case t.passed == t.runs:
			row.passed++
		case t.stopped > 0 && t.failed == 0:
			row.failing = append(row.failing, t.name+" (no result)")
		case t.passed == 0:
			row.failing = append(row.failing, t.name)
		default:
			row.flaky = append(row.flaky, fmt.Sprintf("%s %d/%d", t.name, t.failed, t.runs))
		}
	}
	return row
}

func printClass(w io.Writer, class []*labResults) {
	rows, errors := [][]string{{"lab", "builds", "tests passed", "flaky tests", "first violation"}}, ""
	for _, l := range class {
		row := l.row()
		cells := []string{row.lab, row.builds, fmt.Sprint(row.passed, " of ", row.tests), strings.Join(row.flaky, ", "), row.violation}
		if row.error != "" {
			cells[2], errors = "", errors+trace.Clean(row.lab+": "+trace.Clip(row.error, 300))+"\n"
		}
		rows = append(rows, mapped(cells, func(cell string) string { return cmp.Or(trace.Clean(cell), "-") }))
	}
	fmt.Fprint(w, render.Table(rows))
	if errors != "" {
		fmt.Fprint(w, "\n", errors)
	}
	fmt.Fprintln(w, "\nFor a flaky test, the numbers are failed seeds and all seeds. For the full report, name one lab.")
}

func printClassCSV(w io.Writer, class []*labResults) error {
	rows := [][]string{{"lab", "builds", "passed", "tests", "failing", "flaky", "violation", "error"}}
	for _, l := range class {
		row := l.row()
		rows = append(rows, mapped([]string{
			row.lab, row.builds, strconv.Itoa(row.passed), strconv.Itoa(row.tests),
			strings.Join(row.failing, ", "), strings.Join(row.flaky, ", "), row.violation, trace.Clip(row.error, 1000),
		}, plainCell))
	}
	return csv.NewWriter(w).WriteAll(rows)
}

// plainCell keeps a spreadsheet from taking text for a formula. Where the list
// separator is a semicolon, it would also start a new cell at one.
func plainCell(text string) string {
	text = strings.ReplaceAll(trace.Clean(text), ";", ",")
	if first := strings.TrimSpace(text); first != "" && strings.ContainsRune("=+-@＝＋－＠", []rune(first)[0]) {
		return "'" + text
	}
	return text
}
