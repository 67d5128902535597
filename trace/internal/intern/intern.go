// Package intern spares the short texts of a trace, which mostly recur, a new
// string each time.
package intern

// Table remembers recent texts. Its zero value is ready for use. It is no map,
// since it only has to be right about what it does remember.
type Table [1 << 10]struct {
	text string
	hash uint32 // which spares a miss the way to the text
}

const longest = 32

// String returns b as a string.
func (t *Table) String(b []byte) string {
	if len(b) > longest {
		return string(b)
	}
	hash := Hash(b)
	s := &t[hash%uint32(len(t))]
	if s.hash != hash || s.text != string(b) {
		s.text, s.hash = string(b), hash
	}
	return s.text
}

// Hash goes by the length of a text, its first byte and its last five. Texts that
// are in use at one time mostly differ there, and a longer one takes no longer.
func Hash[T string | []byte](text T) uint32 {
	if len(text) == 0 {
		return 0
	}
	hash := uint32(len(text))<<7 + uint32(text[0])
	for i := max(len(text)-5, 1); i < len(text); i++ {
		hash = 31*hash + uint32(text[i])
	}
	return hash
}
