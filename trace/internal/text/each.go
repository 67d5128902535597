package text

import "io"

// EachLine gives yield the lines that a Scanner would read, without looking into
// them, until that returns false. It returns io.EOF after the last.
func EachLine(name string, r io.Reader, yield func(number int, line []byte) bool) error {
	for lines := newLineReader(name, r); ; {
		l, err := lines.next()
		if err != nil || !yield(int(l.Number), l.Text) {
			return err
		}
	}
}
