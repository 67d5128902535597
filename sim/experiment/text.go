package experiment

import "slices"

// Text is words in English, and the key under which the page finds a
// translation. Names and numbers have no key.
type Text struct {
	Key     string `json:"key"`
	English string `json:"english"`
}

func (t Text) String() string { return t.English }

var texts []Text

// word declares a text. Call it for package-level variables only, so that Texts is complete.
func word(key, english string) Text {
	texts = append(texts, Text{"experiment." + key, english})
	return texts[len(texts)-1]
}

func plain(s string) Text { return Text{English: s} }

// Texts returns all that needs a translation.
func Texts() []Text { return slices.Clone(texts) }
