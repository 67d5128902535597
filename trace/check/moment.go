package check

import "github.com/raft-playground/raft-playground/trace"

// moment places an event in the run, in its input and in the traced program.
type moment struct {
	time              trace.Time
	event, file, line int32
	source            int32 // its number in the sourceTable
}

// sourceTable numbers the places in the traced program from 1, which keeps a moment small.
type sourceTable struct {
	names   []string
	numbers map[string]int32
}

func (t *sourceTable) number(source string) int32 {
	if source == "" {
		return 0
	}
	if t.numbers[source] == 0 {
		if t.names = append(t.names, source); t.numbers == nil {
			t.numbers = map[string]int32{}
		}
		t.numbers[source] = int32(len(t.names))
	}
	return t.numbers[source]
}

func (t *sourceTable) name(number int32) string {
	if number == 0 {
		return ""
	}
	return t.names[number-1]
}

func (c *Checker) fileName(at moment) string {
	if at.line == 0 || int(at.file) >= len(c.header.Files) {
		return ""
	}
	return c.header.Files[at.file]
}
