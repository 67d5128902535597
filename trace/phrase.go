package trace

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Wording is a sentence about a run, in English, with {name} where its values
// go. {name|one|many} is the word that suits that value. The page finds a translation by ID.
type Wording struct {
	ID, English string
	names       []string
}

var (
	wordings    []*Wording
	wordingByID = map[string]*Wording{}
	placeholder = regexp.MustCompile(`\{\w+\}`)
	plural      = regexp.MustCompile(`\{(\w+)\|([^|}]*)\|([^}]*)\}`)
)

// Define declares a sentence. Call it for a package-level variable only, so
// that Wordings is complete and a test can demand a translation of each.
func Define(id, english string) *Wording {
	w := &Wording{ID: id, English: english}
	for _, p := range placeholder.FindAllString(english, -1) {
		if name := strings.Trim(p, "{}"); !slices.Contains(w.names, name) {
			w.names = append(w.names, name)
		}
	}
	wordings, wordingByID[id] = append(wordings, w), w
	return w
}

// Wordings returns every sentence that the program's packages have defined.
func Wordings() []*Wording { return slices.Clone(wordings) }

// With fills the sentence in: one value for each name, in the order in which
// the names first appear in the English.
func (w *Wording) With(values ...any) Phrase {
	p := Phrase{Wording: w, Args: make([]Field, len(w.names))}
	for i, name := range w.names {
		p.Args[i] = Field{name, fmt.Sprint(values[i])}
	}
	return p
}

// Phrase is a Wording with its values, which are names and numbers and need no
// translation.
type Phrase struct {
	*Wording
	Args []Field
}

// String gives the sentence in English.
func (p Phrase) String() string {
	var pairs []string
	for _, arg := range p.Args {
		pairs = append(pairs, "{"+arg.Name+"}", arg.Value)
	}
	for _, m := range plural.FindAllStringSubmatch(p.English, -1) {
		word := m[3]
		if slices.Contains(p.Args, Field{m[1], "1"}) {
			word = m[2]
		}
		pairs = append(pairs, m[0], word)
	}
	return strings.NewReplacer(pairs...).Replace(p.English)
}
