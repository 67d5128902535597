package sim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// MaxWord is the most bytes in a key or a value.
const MaxWord = 1024

// Words reads the words of one line of script. Keywords and names may be in any
// letter case. The first error sticks; after it, every call returns some
// harmless value.
type Words struct {
	rest    []string
	err     error
	profile *Profile // of the Raft that the line is for, or nil
	demands          // of the action being read
}

// NewWords returns a reader for a line that is already split.
func NewWords(words []string) *Words { return &Words{rest: words} }

// For makes the reader refuse what a Raft cannot do.
func (w *Words) For(raft Raft) *Words {
	w.profile = raft.Profile()
	return w
}

// Of returns a reader of other words, for the same Raft.
func (w *Words) Of(words []string) *Words { return &Words{rest: words, profile: w.profile} }

// Require fails for what, unless the Raft has the ability.
func (w *Words) Require(a Ability, what string) {
	if w.profile != nil {
		w.Fail(w.profile.Require(a, what))
	}
}

// Action reads the rest of the line as an action.
func (w *Words) Action() Action {
	a, err := ParseAction(w.Rest()...)
	if w.Fail(err); w.profile != nil {
		w.Fail(w.profile.Allows(a))
	}
	return a
}

// Fail records an error, unless it is nil or there is one already.
func (w *Words) Fail(err error) {
	if w.err == nil {
		w.err = err
	}
}

// More reports whether there are words left to read.
func (w *Words) More() bool { return w.err == nil && len(w.rest) > 0 }

// Peek returns the next word without taking it, or "".
func (w *Words) Peek() string {
	if !w.More() {
		return ""
	}
	return w.rest[0]
}

// Rest takes all the words that are left.
func (w *Words) Rest() []string {
	rest := w.rest
	w.rest = nil
	return rest
}

// End returns the first error, or one for a word that was not read.
func (w *Words) End() error {
	if w.More() {
		w.Fail(words.Say("syntax.extra", strconv.Quote(w.rest[0])))
	}
	return w.err
}

// take reads a word with parse, and reports whether that accepted it.
func (w *Words) take(parse func(string) bool) bool {
	taken := w.More() && parse(w.rest[0])
	if taken {
		w.rest = w.rest[1:]
	}
	return taken
}

// expected fails on the next word, or on the lack of one.
func (w *Words) expected(what words.Phrase) {
	if len(w.rest) == 0 {
		w.Fail(words.Say("syntax.short", what))
	} else {
		w.Fail(words.Say("syntax.wrong", fmt.Sprintf("%.40q", w.rest[0]), what))
	}
}

// Accept takes the next word if it is this keyword.
func (w *Words) Accept(keyword string) bool {
	return w.take(func(word string) bool { return strings.EqualFold(word, keyword) })
}

// OneOf reads one of a few keywords, and returns which.
func (w *Words) OneOf(options ...string) int { return w.Pick(words.Phrase{}, options) }

// Pick reads one of the options, each a kind of thing, and returns which.
func (w *Words) Pick(kind words.Phrase, options []string) int {
	if i := slices.IndexFunc(options, w.Accept); i >= 0 {
		return i
	}
	expected := words.Say("expected.one-of", strings.Join(options, ", "))
	if w.More() && kind.Wording != nil {
		w.Fail(words.Say("syntax.unknown", fmt.Sprintf("%.40q", w.rest[0]), kind, expected))
	}
	w.expected(expected)
	return 0
}

// NamesOf returns the name of each item, as Pick wants them.
func NamesOf[T any](items []T, name func(T) string) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return names
}

// Text reads any one word that can be printed.
func (w *Words) Text(what words.Phrase) (text string) {
	if !w.take(func(word string) bool {
		text = word
		return len(word) <= MaxWord && !strings.ContainsFunc(word, unicode.IsControl)
	}) {
		w.expected(words.Say("expected.text", what, MaxWord))
	}
	return text
}

// Number reads a whole number.
func (w *Words) Number(least, most uint64) uint64 { return w.suffixed("", least, most) }

func (w *Words) percent(least, most uint64) uint64 { return w.suffixed("%", least, most) }

func (w *Words) suffixed(suffix string, least, most uint64) uint64 {
	value := least
	if !w.take(func(word string) bool {
		n, err := strconv.ParseUint(strings.TrimSuffix(word, suffix), 10, 64)
		if err != nil || n < least || n > most {
			return false
		}
		value = n
		return true
	}) {
		w.expected(words.Say("expected.number", decimal(least)+suffix, decimal(most)+suffix))
	}
	return value
}

func parseTime(word string, least trace.Time) (trace.Time, bool) {
	d, err := time.ParseDuration(strings.ToLower(word))
	t := trace.Time(d / time.Microsecond)
	return t, err == nil && d%time.Microsecond == 0 && least <= t && t <= MaxTime
}

// Time reads a time such as 150ms or 1.5s, in whole microseconds.
func (w *Words) Time(least trace.Time) (t trace.Time) {
	if !w.take(func(word string) (ok bool) {
		t, ok = parseTime(word, least)
		return ok
	}) {
		w.expected(words.Say("expected.time", least, int(MaxTime/trace.Second)))
	}
	return t
}

func (w *Words) span(least trace.Time) (r Range) {
	if !w.take(func(word string) (ok bool) {
		from, to, isRange := strings.Cut(word, "..")
		if !isRange {
			to = from
		}
		if r.Min, ok = parseTime(from, least); ok {
			r.Max, ok = parseTime(to, r.Min)
		}
		return ok
	}) {
		w.expected(words.Say("expected.span", least, int(MaxTime/trace.Second)))
	}
	return r
}

// Terms reads the rest of the line as a log: a term for each entry, or 3x500
// for 500 entries of term 3.
func (w *Words) Terms() (terms []uint64) {
	for w.More() {
		if !w.take(func(word string) bool {
			termText, countText, isRun := strings.Cut(strings.ToLower(word), "x")
			if !isRun {
				countText = "1"
			}
			term, termErr := strconv.ParseUint(termText, 10, 32)
			count, countErr := strconv.ParseUint(countText, 10, 31)
			if termErr != nil || countErr != nil || term == 0 || len(terms)+int(count) > MaxGivenLog {
				return false
			}
			terms = append(terms, slices.Repeat([]uint64{term}, int(count))...)
			return true
		}) {
			w.expected(words.Say("expected.terms", MaxGivenLog))
		}
	}
	return terms
}

// Numbered parses a name such as S3 or C12, given its letter and the highest number.
func Numbered(word string, letter byte, most uint64) (uint64, bool) {
	if word == "" || unicode.ToUpper(rune(word[0])) != rune(letter) {
		return 0, false
	}
	n, err := strconv.ParseUint(word[1:], 10, 64)
	return n, err == nil && 1 <= n && n <= most
}

// Node reads the name of a node.
func (w *Words) Node() trace.NodeID {
	id := trace.NodeID(1)
	if !w.take(func(word string) bool {
		n, ok := Numbered(word, 'S', MaxNodes)
		if ok {
			id = trace.NodeID(n)
		}
		return ok
	}) {
		w.expected(words.Say("expected.node"))
	}
	return id
}

func (w *Words) nodeSet() trace.NodeSet {
	set := trace.SetOf(w.Node())
	for _, more := Numbered(w.Peek(), 'S', MaxNodes); more; _, more = Numbered(w.Peek(), 'S', MaxNodes) {
		set |= trace.SetOf(w.Node())
	}
	return set
}

// Quote joins words into a line that splits into the same words again.
func Quote(words ...string) string {
	return strings.Join(NamesOf(words, func(word string) string {
		if word != "" && !strings.ContainsAny(word, "\"'\\#") && !strings.ContainsFunc(word, IsSpace) {
			return word
		}
		return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(word) + `"`
	}), " ")
}

// IsSpace reports whether r separates the words of a script, outside quotes:
// any space of Unicode, and those of no width.
func IsSpace(r rune) bool {
	return unicode.IsSpace(r) || r == '\u200b' || r == '\u2060' || r == '\ufeff'
}
