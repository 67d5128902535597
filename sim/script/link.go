package script

import (
	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/words"
)

// LinkLimits bound what one click can ask of somebody else's computer.
var LinkLimits = sim.Limits{Events: trace.MaxLinkEvents, Work: 15_000_000}

// ParseRecipe reads a recipe, and refuses one whose run passes the limits.
func ParseRecipe(recipe string, limits sim.Limits) (*Script, error) {
	s, err := ParseLiteral("recipe", recipe)
	if err != nil {
		return nil, err
	}
	if _, err = s.Rehearse(limits); err != nil {
		return nil, err
	}
	s.Name, s.Contrast = "", nil
	return s.Narrowed(limits)
}

// Replay makes the run that the recipe of a link describes.
func Replay(recipe string) (*trace.Trace, error) {
	s, err := ParseRecipe(recipe, LinkLimits)
	if err != nil {
		return nil, err
	}
	t, _, err := s.Record()
	return t, err
}

// Link is t.Link, but makes no link whose recipe Replay would refuse.
func Link(t *trace.Trace, base string, at trace.Position, exact bool) (string, error) {
	text, err := t.Link(base, at, exact)
	if err != nil {
		return "", err
	}
	link, err := trace.ParseLink(text)
	if err == nil && link.Trace == nil {
		_, err = ParseRecipe(link.Recipe, LinkLimits)
	}
	if err != nil {
		return "", words.Say("link.would-not-open", err)
	}
	return text, nil
}
