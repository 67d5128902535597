package main

import "os"

// stdout is standard output. It keeps its first error for main to report, so
// that no command can lose part of a result and still succeed.
var stdout stickyWriter

type stickyWriter struct{ err error }

func (s *stickyWriter) Write(p []byte) (n int, _ error) {
	if s.err == nil {
		n, s.err = os.Stdout.Write(p)
	}
	return n, s.err
}
