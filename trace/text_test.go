package trace_test

import (
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
)

func TestClipKeepsBothEndsInWholeCharacters(t *testing.T) {
	for text, want := range map[string]string{
		"abcde":  "abcde",
		"abcdef": "ab…ef",
		"一二三四五":  "一二三四五",
		"一二" + strings.Repeat("三", 1000) + "四五": "一二…四五",
		strings.Repeat("😀", 11):                 "😀😀…😀😀",
	} {
		if got := trace.Clip(text, 5); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
