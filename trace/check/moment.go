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
	latest  int32 // a line often makes several events
}

func (t *sourceTable) number(source string) int32 {
	if t.name(t.latest) == source {
		return t.latest
	}
	if t.latest = t.numbers[source]; t.latest == 0 {
		if t.names = append(t.names, source); t.numbers == nil {
			t.numbers = map[string]int32{}
		}
		t.latest = int32(len(t.names))
		t.numbers[source] = t.latest
	}
	return t.latest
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
