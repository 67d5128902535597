package text

import (
	"slices"

	"github.com/raft-playground/raft-playground/trace/words"
)

// How many places an Omission lists, and how many names one wording may have.
const (
	placesListed = 3
	namesListed  = 20
)

// Omission is one kind of thing in the input that was passed over.
type Omission struct {
	// Wording has {count}, then {name} if the omission has a Name.
	Wording *words.Wording
	Name    string
	Count   int
	// Places are the first few.
	Places []Place
}

// Place is a line of a file.
type Place struct {
	File string
	Line int
}

// Phrase says what was passed over, and how often.
func (o *Omission) Phrase() words.Phrase { return o.Wording.With(o.Count, Clip(o.Name)) }

// Omissions lists what was passed over, in the order in which each was first met.
type Omissions []Omission

// PassOver notes that the line, or the part of it that has this name, is not read.
func (l *Line) PassOver(w *words.Wording, name []byte) {
	all, named := *l.Omissions, 0
	i := slices.IndexFunc(all, func(o Omission) bool {
		if o.Wording == w {
			named++
		}
		return o.Wording == w && (o.Name == string(name) || named > namesListed)
	})
	if i < 0 {
		o := Omission{Wording: w, Name: string(name)}
		if named == namesListed {
			o.Name = "…"
		}
		i, all = len(all), append(all, o)
		*l.Omissions = all
	}
	o := &all[i]
	if o.Count++; len(o.Places) < placesListed && !slices.Contains(o.Places, Place{l.Name, int(l.Number)}) {
		o.Places = append(o.Places, Place{l.Name, int(l.Number)})
	}
}
