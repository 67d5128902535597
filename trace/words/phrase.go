package words

import (
	"fmt"
	"slices"
	"strings"
)

// Phrase is a sentence with its values. The zero Phrase says nothing.
type Phrase struct {
	*Wording
	Args []Arg `json:"args,omitempty"`

	cause error // among its values
}

// Arg is a value in a sentence: either a name or a number, which is the same in
// every language, or a list of phrases.
type Arg struct {
	Name  string   `json:"name"`
	Value string   `json:"value,omitempty"`
	Parts []Phrase `json:"parts,omitempty"`
}

// With fills the sentence in: one value for each name after its key, in that
// order. A Phrase or a []Phrase among them is translated with the sentence.
func (w *Wording) With(values ...any) Phrase {
	p := Phrase{Wording: w, Args: make([]Arg, len(w.names))}
	for i, name := range w.names {
		switch value := values[i].(type) {
		case string:
			p.Args[i] = Arg{Name: name, Value: value}
		case Phrase:
			p.Args[i] = Arg{Name: name, Parts: []Phrase{value}}
		case []Phrase:
			p.Args[i] = Arg{Name: name, Parts: value}
		case error:
			p.Args[i], p.cause = Arg{Name: name, Value: value.Error()}, value
		default:
			p.Args[i] = Arg{Name: name, Value: fmt.Sprint(value)}
		}
	}
	return p
}

// From fills the sentence in with values that a trace has by name, and reports
// whether it had them all.
func (w *Wording) From(lookup func(name string) (string, bool)) (p Phrase, complete bool) {
	p.Wording = w
	for _, name := range w.names {
		if value, found := lookup(name); found {
			p.Args = append(p.Args, Arg{Name: name, Value: value})
		}
	}
	return p, len(p.Args) == len(w.names)
}

// String gives the sentence in English.
func (p Phrase) String() string {
	if p.Wording == nil {
		return ""
	}
	var b strings.Builder
	for rest := p.English; rest != ""; {
		var text, placeholder string
		text, rest, _ = strings.Cut(rest, "{")
		placeholder, rest, _ = strings.Cut(rest, "}")
		b.WriteString(text)
		b.WriteString(p.fill(placeholder))
	}
	return b.String()
}

// Error lets a command refuse in the reader's language.
func (p Phrase) Error() string { return p.String() }

// Is makes two errors the same if they are one sentence, whatever its values.
func (p Phrase) Is(target error) bool {
	other, isPhrase := target.(Phrase)
	return isPhrase && other.Wording == p.Wording
}

// Unwrap returns the error that the sentence quotes, or nil.
func (p Phrase) Unwrap() error { return p.cause }

func (p Phrase) fill(placeholder string) string {
	name, forms, counts := strings.Cut(placeholder, "|")
	i := slices.IndexFunc(p.Args, func(a Arg) bool { return a.Name == name })
	switch one, many, _ := strings.Cut(forms, "|"); {
	case i < 0:
		return many
	case !counts:
		return p.Args[i].Value + Join(p.Args[i].Parts)
	case p.Args[i].Value == "1":
		return one
	default:
		return many
	}
}

// Join gives a list of phrases in English, with commas between.
func Join(parts []Phrase) string {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = part.String()
	}
	return strings.Join(texts, ", ")
}
