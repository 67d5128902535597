package check

import (
	"fmt"
	"slices"

	"github.com/raft-playground/raft-playground/trace/words"
)

var skippedOnRequest = words.Get("check.skipped")

// Skip turns a check off, for a variant of Raft that breaks it on purpose. The
// report lists it as not checked. Call it before the first event.
func (c *Checker) Skip(id string) error {
	i := slices.IndexFunc(causesFirst, func(inv *invariant) bool { return inv.ID == id })
	if i < 0 {
		return fmt.Errorf("there is no check %q", shorten(id))
	}
	c.active &^= 1 << i
	c.skipped = append(c.skipped, causesFirst[i])
	return nil
}
