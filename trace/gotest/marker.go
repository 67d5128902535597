// Package gotest reads what go test prints around a program's own output: where
// each test starts, how it ends, and what the tester said about a failure. It
// knows nothing of Raft or of events.
package gotest

import (
	"bytes"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/trace/internal/lazy"
)

// marker is a line by which go test tells its progress.
type marker struct {
	// verb is "=== RUN", "--- FAIL" and so on for a test; "ok" or "FAIL" for a
	// package; "PASS" or "FAIL" with no name for a test binary; or "exit".
	verb string
	name string
}

var (
	testVerbs = [...]string{"=== RUN", "=== NAME", "=== PAUSE", "=== CONT", "--- PASS", "--- FAIL", "--- SKIP"}
	// A test's marker may follow output that did not end its line.
	testMarker    = lazy.Regexp(`(=== (?:RUN|PAUSE|CONT|NAME)|--- (?:PASS|FAIL|SKIP)):?\s+(\S+)( \([\d.]+s\))?$`)
	testName      = lazy.Regexp(`^(Test|Example|Fuzz|Benchmark)`)
	packageMarker = lazy.Regexp(`^(ok|FAIL)\s+(\S+)\s+([\d.]+s|\(cached\)|\[\w+ failed\])`)
	exitMarker    = lazy.Regexp(`^(exit status (0x)?[1-9a-f][\da-f]*|signal: [a-z ()]+)$`)
	// decoration is what terminals, test2json and CI services add to a line.
	decoration = lazy.Regexp(`\x1b\[[\d;]*m|\x16|^[\d-]{10}T[\d:.]+Z `)
)

func undecorated(line []byte) []byte {
	const date = len("2006-01-02")
	if len(line) > date && line[date] == 'T' || bytes.IndexByte(line, 0x1b) >= 0 || bytes.IndexByte(line, 0x16) >= 0 {
		line = decoration.ReplaceAll(line, nil)
	}
	return bytes.TrimRight(line, " \t\r")
}

func has(line []byte, s string) bool    { return bytes.Contains(line, []byte(s)) }
func starts(line []byte, s string) bool { return bytes.HasPrefix(line, []byte(s)) }

func markerOf(line []byte) (m marker) {
	line = bytes.TrimLeft(line, " \t")
	switch {
	case has(line, "=== ") || has(line, "--- "):
		// Programs draw such rules in their own output too.
		if !slices.ContainsFunc(testVerbs[:], func(verb string) bool { return has(line, verb) }) {
			break
		}
		if s := testMarker.FindSubmatch(line); s != nil && (testName.Match(s[2]) || s[3] != nil || starts(line, "=== ")) {
			m = marker{string(s[1]), string(s[2])}
		}
	case string(line) == "PASS" || string(line) == "FAIL":
		m.verb = string(line)
	case starts(line, "ok") || starts(line, "FAIL"):
		if s := packageMarker.FindSubmatch(line); s != nil {
			m = marker{string(s[1]), string(s[2])}
		}
	case (starts(line, "exit ") || starts(line, "signal: ")) && exitMarker.Match(line):
		m.verb = "exit"
	}
	return m
}

func (m marker) ofTest() bool    { return strings.Contains(m.verb, " ") }
func (m marker) ofSubtest() bool { return m.ofTest() && strings.Contains(m.name, "/") }

// Separates reports whether the output after a line may be that of another
// top-level test than the output before it.
func Separates(line []byte) bool {
	m := markerOf(undecorated(line))
	return m.verb != "" && m.verb != "=== NAME" && !m.ofSubtest()
}

// Interrupts reports whether go test or a crash has written into a line of the program.
func Interrupts(line []byte) bool { return Crashes(line) || markerOf(undecorated(line)).ofTest() }

// Crashes reports whether a line has the words with which the runtime reports a crash.
func Crashes(line []byte) bool { return crashStart(line) >= 0 }

// crashStart returns where the runtime's report of a crash starts in a line, or -1.
func crashStart(line []byte) int {
	if at := bytes.Index(line, []byte("panic: ")); at >= 0 {
		return at
	}
	return bytes.Index(line, []byte("fatal error: "))
}
