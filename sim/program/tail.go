package program

import (
	"strings"
	"sync"

	"github.com/raft-playground/raft-playground/trace"
)

// The most that a finding quotes of a program's standard error.
const (
	tailBytes = 8 << 10
	tailLines = 40
)

// tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.text = append(t.text, p...); len(t.text) > 2*tailBytes {
		t.text = append(t.text[:0], t.text[len(t.text)-tailBytes:]...)
	}
	return len(p), nil
}

func (t *tail) forget() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = t.text[:0]
}

func (t *tail) lines() (lines []string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for line := range strings.Lines(strings.TrimSpace(string(t.text[max(len(t.text)-tailBytes, 0):]))) {
		lines = append(lines, trace.Clean(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    ")))
	}
	return lines[max(len(lines)-tailLines, 0):]
}
