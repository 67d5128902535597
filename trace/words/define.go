package words

import (
	"regexp"
	"slices"
)

// Define declares a sentence that has yet to move into the catalogue.
func Define(id, english string) *Wording {
	w := &Wording{ID: id, English: english}
	for _, m := range regexp.MustCompile(`\{(\w+)\}`).FindAllStringSubmatch(english, -1) {
		if !slices.Contains(w.names, m[1]) {
			w.names = append(w.names, m[1])
		}
	}
	catalogue[id] = w
	return w
}
