package script

import (
	"strings"
	"unicode/utf8"

	"github.com/raft-playground/raft-playground/sim"
)

// softBreaks end a line of a slide or of a word processor.
const softBreaks = "\v\f\u0085\u2028\u2029"

// withPlainSpaces replaces the spaces and line breaks that come with text from a
// slide or a web page. What is quoted or escaped stays as it is.
func withPlainSpaces(text string) string {
	var (
		plain   strings.Builder
		closer  rune // the quotation mark that is open, or '\n' in a comment
		escaped bool
		inWord  bool
	)
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		char := text[:size]
		switch text = text[size:]; {
		case r == '\n' || r == '\r':
			closer, escaped = 0, false
		case escaped:
			escaped = false
			plain.WriteString(char)
			continue
		case (closer == 0 || closer == '\n') && strings.ContainsRune(softBreaks, r):
			char, closer = "\n", 0
		case r == '\\' && (closer == 0 || closer == '"'):
			escaped = true
		case closer != 0:
			if r == closer {
				closer = 0
			}
		case r == '"' || r == '\'':
			closer = r
		case r == '#' && !inWord:
			closer = '\n'
		case r >= utf8.RuneSelf && sim.IsSpace(r):
			char = " "
		}
		inWord = !sim.IsSpace(r)
		plain.WriteString(char)
	}
	return plain.String()
}
