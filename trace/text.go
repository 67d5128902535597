package trace

// This file makes text from a trace fit to be shown. It may hold anything.

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Clean makes text safe to show on one line: what a terminal would act on, or
// XML would refuse, becomes an escape such as \x1b.
func Clean(s string) string {
	if utf8.ValidString(s) && !strings.ContainsFunc(s, unprintable) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		if unprintable(r) {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}

func unprintable(r rune) bool { return !unicode.IsGraphic(r) }

// Clip cuts text to a number of characters. It keeps both ends, since the
// values that appends build up differ at the end.
func Clip(s string, most int) string {
	if len(s) <= most {
		return s
	}
	ends := s
	if enough := utf8.UTFMax * most; len(s) > 2*enough {
		ends = s[:enough] + s[len(s)-enough:]
	}
	r, tail := []rune(ends), (most-1)/2
	if len(r) <= most {
		return s
	}
	return string(r[:most-1-tail]) + "…" + string(r[len(r)-tail:])
}
