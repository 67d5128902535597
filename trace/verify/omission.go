package verify

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/words"
)

// Omission is one kind of thing in the input that was passed over.
type Omission struct {
	Text  words.Phrase
	Name  string // of the key, or the like; or ""
	Count int
	// Places are the first few.
	Places []Place

	merged bool // the input has several files
}

// Place is a line of a file.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// PassedOver lists what was passed over in an input.
func PassedOver(info *load.Info) []Omission {
	var (
		all   []Omission
		files []string
	)
	for _, o := range info.Omissions {
		omission := Omission{Text: o.Phrase(), Name: o.Name, Count: o.Count}
		for _, p := range o.Places {
			omission.Places, files = append(omission.Places, Place(p)), append(files, p.File)
		}
		all = append(all, omission)
	}
	merged := len(slices.Compact(files)) > 1
	for i := range all {
		all[i].merged = merged
	}
	return all
}

// OnlyOtherOutput reports whether nothing was passed over but what any program prints besides its events.
func OnlyOtherOutput(all []Omission) bool {
	return len(all) == 1 && all[0].Text.Wording == load.OtherOutput
}

// Numbers lists the places, as "3, 4, 9, …", or as "a.log:3, b.log:1" if the files differ.
func (o Omission) Numbers() string {
	var places []string
	for _, p := range o.Places {
		if o.merged {
			places = append(places, fmt.Sprint(p.File, ":", p.Line))
		} else {
			places = append(places, strconv.Itoa(p.Line))
		}
	}
	if o.Count > len(places) && len(places) > 1 {
		places = append(places, "…")
	}
	return strings.Join(places, ", ")
}

// Lines gives the places in English.
func (o Omission) Lines() string {
	switch {
	case o.merged:
		return o.Numbers()
	case len(o.Places) == 1:
		return "line " + o.Numbers()
	}
	return "lines " + o.Numbers()
}

// ReadError is why reading an input stopped, with what was passed over, which may be the cause.
type ReadError struct {
	Err        error
	PassedOver []Omission
}

func (e *ReadError) Error() string {
	text := e.Err.Error()
	for _, o := range e.PassedOver {
		text += fmt.Sprintf("\nIgnored, %s: %s", o.Lines(), o.Text.String())
	}
	return text
}

func (e *ReadError) Unwrap() error { return e.Err }
