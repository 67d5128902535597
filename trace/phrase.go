package trace

import "github.com/raft-playground/raft-playground/trace/words"

// These serve sentences that have yet to move into the catalogue, and go with the last of them.
type (
	Wording = words.Wording //nolint:revive
	Phrase  = words.Phrase  //nolint:revive
)

// Define declares a sentence outside the catalogue.
func Define(id, english string) *Wording { return words.Define(id, english) }
