package trace_test

import (
	"testing"

	"github.com/raft-playground/raft-playground/trace"
)

var someLines = trace.Define("test.lines", "{count} {count|line|lines} of {name}")

func TestAWordSuitsItsCount(t *testing.T) {
	for count, want := range []string{"0 lines of {count|a|b}", "1 line of {count|a|b}", "2 lines of {count|a|b}"} {
		if got := someLines.With(count, "{count|a|b}").String(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
