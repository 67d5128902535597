// Package active is the run-time switch of a core that is compiled with all its
// mutants. Only that core calls it, on one goroutine.
package active

// Mutant is the number of the one that is switched on, counted from 1; or 0.
var Mutant int

// Reached has a bit for each mutant that has had the chance to make a difference.
var Reached Set

// Set is a set of mutants.
type Set [64]uint64

// Most is the highest number that a mutant can have.
const Most = 64*len(Set{}) - 1

// Has reports whether a mutant is in the set.
func (s *Set) Has(mutant int) bool { return s[mutant/64]&(1<<(mutant%64)) != 0 }

// Is reports whether a mutant is switched on. It is called only where that matters.
func Is(mutant int) bool {
	Reached[mutant/64] |= 1 << (mutant % 64)
	return mutant == Mutant
}
