// Package words is the catalogue of every sentence about a run, for the CLI and
// the page. It knows nothing else of ours.
//
// The sentences are in the .txt files here, one file to a topic. Each has a key
// with the names of its values, then the English, then the Chinese:
//
//	report.doubts(count)
//		{count} {count|check is|checks are} in doubt
//		{count} 项检查存疑
//
// {name} is a value, and {name|one|many} is the word that suits that number.
// After a change, run "go generate ./trace/words". That splits the languages, so
// that a program holds only the English and the page loads Chinese on request.
//
// Write a key as one literal, so that a search finds it. Only its tail may be
// added, if that is the id of a reason, a rule, a check or the like.
package words

import (
	_ "embed"
	"strings"
)

//go:generate go run ./generate

// english has a line for each sentence: its key, its names and its English, with tabs between.
//
//go:embed english.tsv
var english string

// Wording is a sentence of the catalogue, without its values.
type Wording struct {
	// ID is the key, by which the page finds the Chinese.
	ID      string `json:"key"`
	English string `json:"english,omitempty"`
	names   []string
}

var catalogue = func() map[string]*Wording {
	all := make(map[string]*Wording, strings.Count(english, "\n"))
	for line := range strings.Lines(english) {
		if columns := strings.Split(strings.TrimRight(line, "\r\n"), "\t"); len(columns) == 3 {
			all[columns[0]] = &Wording{columns[0], columns[2], strings.Fields(columns[1])}
		}
	}
	return all
}()

// Find returns the sentence with a key that comes from outside, or nil.
func Find(key string) *Wording { return catalogue[key] }

// Get returns the sentence with a key. Code that runs for each event keeps the
// result in a package-level variable. An unknown key stands for itself.
func Get(key string) *Wording {
	if w := Find(key); w != nil {
		return w
	}
	return &Wording{ID: key, English: key}
}

// Say is short for Get(key).With(values...).
func Say(key string, values ...any) Phrase { return Get(key).With(values...) }
