// Package intern spares the short texts of a trace, which mostly recur, a new
// string each time.
package intern

// Table remembers recent texts. Its zero value is ready for use. It is no map,
// since it only has to be right about what it does remember.
type Table [1 << 12]string

const longest = 32

// String returns b as a string.
func (t *Table) String(b []byte) string {
	if len(b) > longest {
		return string(b)
	}
	var hash uint32
	for _, c := range b {
		hash = 31*hash + uint32(c)
	}
	s := &t[hash%uint32(len(t))]
	if *s != string(b) {
		*s = string(b)
	}
	return *s
}
