package main

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// sentence is an entry of the catalogue.
type sentence struct {
	file, key        string
	names            []string
	english, chinese string
}

var (
	keyLine     = regexp.MustCompile(`^([\w.-]+)(?:\((\w+(?:, \w+)*)\))?$`)
	textLine    = regexp.MustCompile(`^\t[^\t]+$`)
	placeholder = regexp.MustCompile(`\{(\w+)(?:\|[^|{}]*\|[^|{}]*)?\}`)
)

// read returns the sentences of all topics, in the order of their keys.
func read(dir fs.FS) ([]sentence, error) {
	files, _ := fs.Glob(dir, "*.txt") // the pattern is valid
	var all []sentence
	for _, file := range files {
		text, err := fs.ReadFile(dir, file)
		if err != nil {
			return nil, err
		}
		lines := strings.Split(strings.ReplaceAll(string(text), "\r", ""), "\n")
		for i := 0; i < len(lines); i++ {
			if lines[i] == "" || strings.HasPrefix(lines[i], "#") {
				continue
			}
			s, err := parse(lines[i:])
			if err == nil && slices.ContainsFunc(all, func(other sentence) bool { return other.key == s.key }) {
				err = fmt.Errorf("%s is there twice", s.key)
			}
			if err != nil {
				return nil, fmt.Errorf("%s:%d: %w", file, i+1, err)
			}
			s.file = file
			all, i = append(all, s), i+2
		}
	}
	slices.SortFunc(all, func(a, b sentence) int { return strings.Compare(a.key, b.key) })
	return all, nil
}

// parse reads the sentence on the first three lines.
func parse(lines []string) (sentence, error) {
	m := keyLine.FindStringSubmatch(lines[0])
	if m == nil || len(lines) < 3 || !textLine.MatchString(lines[1]) || !textLine.MatchString(lines[2]) {
		return sentence{}, errors.New("expected key(name, name), then a line of English and one of Chinese, each after a tab")
	}
	s := sentence{key: m[1], names: strings.Fields(strings.ReplaceAll(m[2], ",", "")), english: lines[1][1:], chinese: lines[2][1:]}
	for _, text := range []string{s.english, s.chinese} {
		var used []string
		for _, p := range placeholder.FindAllStringSubmatch(text, -1) {
			used = append(used, p[1])
		}
		slices.Sort(used)
		switch {
		case strings.Count(text, "{") != len(used):
			return s, fmt.Errorf("%q has a brace that is neither {name} nor {name|one|many}", text)
		case !slices.Equal(slices.Compact(used), slices.Sorted(slices.Values(s.names))):
			return s, fmt.Errorf("%q must have exactly the values of %s", text, lines[0])
		}
	}
	return s, nil
}
