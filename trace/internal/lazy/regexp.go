// Package lazy compiles a regular expression when it is first used. A program
// that never reads text, such as the page's small engine, then neither compiles
// the readers' expressions at its start nor links package regexp.
package lazy

import (
	"regexp"
	"sync"
)

// Pattern is a regular expression. Its methods are those of [regexp.Regexp].
type Pattern struct {
	source   string
	once     sync.Once
	compiled *regexp.Regexp
}

// Regexp returns a pattern whose first use panics if source is not valid.
func Regexp(source string) *Pattern { return &Pattern{source: source} }

func (p *Pattern) get() *regexp.Regexp {
	p.once.Do(func() { p.compiled = regexp.MustCompile(p.source) })
	return p.compiled
}

// Match reports whether b has a match.
func (p *Pattern) Match(b []byte) bool { return p.get().Match(b) }

// MatchString reports whether s has a match.
func (p *Pattern) MatchString(s string) bool { return p.get().MatchString(s) }

// FindSubmatch returns the first match and its groups, or nil.
func (p *Pattern) FindSubmatch(b []byte) [][]byte { return p.get().FindSubmatch(b) }

// FindSubmatchIndex returns where the first match and its groups are, or nil.
func (p *Pattern) FindSubmatchIndex(b []byte) []int { return p.get().FindSubmatchIndex(b) }

// ReplaceAll returns a copy of b with each match replaced.
func (p *Pattern) ReplaceAll(b, with []byte) []byte { return p.get().ReplaceAll(b, with) }
