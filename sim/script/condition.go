package script

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace/words"
)

var operators = []string{"=", "!=", "<", "<=", ">", ">=", "has"}

// condition is "QUERY OPERATOR VALUE".
type condition struct {
	query    query
	operator string
	value    string
	exact    bool // the value is stored data, whose letter case matters
}

func readCondition(w *sim.Words) condition {
	fields := w.Rest()
	rest := w.Of(fields)
	c := condition{query: readQuery(rest), operator: operators[rest.OneOf(operators...)]}
	if !rest.More() {
		rest.Fail(words.Say("syntax.short", words.Say("expected.value")))
	}
	value := rest.Rest()
	c.value = strings.Join(value, " ")

	switch _, isAmount := amount(c.value); {
	case c.operator[0] == '<' || c.operator[0] == '>':
		if !isAmount {
			rest.Fail(words.Say("syntax.not-amount", fmt.Sprintf("%.40q", c.value), strconv.Quote(c.operator)))
		}
	case len(fields) > 1 && strings.EqualFold(fields[1], "log") && !strings.EqualFold(c.value, none):
		log := sim.NewWords(value)
		c.value = sim.FormatTerms(log.Terms())
		rest.Fail(log.End())
	}
	c.exact = len(fields) > 1 && (strings.EqualFold(fields[1], "value") || strings.EqualFold(fields[1], "answer"))
	w.Fail(rest.End())
	return c
}

// amount reads a number, or a time as nanoseconds.
func amount(s string) (int64, bool) {
	if n, err := strconv.ParseInt(s, 10, 64); err == nil {
		return n, true
	}
	d, err := time.ParseDuration(s)
	return int64(d), err == nil
}

func (c condition) holds(answer string) bool {
	found, isAmount := amount(answer)
	want, wantsAmount := amount(c.value)
	order := cmp.Compare(found, want)
	exact := c.exact && !slices.Contains([]string{"ok", "waiting", none}, answer)
	equal := answer == c.value || !exact && (strings.EqualFold(answer, c.value) || isAmount && wantsAmount && order == 0)
	switch c.operator {
	case "=":
		return equal
	case "!=":
		return !equal
	case "<":
		return isAmount && order < 0
	case "<=":
		return isAmount && order <= 0
	case ">":
		return isAmount && order > 0
	case ">=":
		return isAmount && order >= 0
	}
	have := strings.Fields(strings.ToLower(answer))
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(c.value)), func(word string) bool { return !slices.Contains(have, word) })
}

// readExpect reads "expect CONDITION".
func readExpect(w *sim.Words) func(*Player) error {
	c := readCondition(w)
	return func(p *Player) error {
		if answer := c.query(p); !c.holds(answer) {
			err := words.Say("script.failed", p.step.Text, strconv.Quote(answer), p.Cluster.Now())
			p.Failures = append(p.Failures, &Error{p.script.Name, p.step.Line, err})
		}
		return nil
	}
}
