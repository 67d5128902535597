//go:build !small

package session

// The page starts with a small engine, which is built with the tag "small". That
// lacks these commands, search.go and experiment.go, and so the linker leaves out
// the readers of files, the fuzzer and the experiments.
var (
	_ = handle("open", (*Session).open)
	_ = handle("open.script", (*Session).openScript)
	_ = handle("lines", (*Session).excerpt)
	_ = handle("html.file", (*Session).takeFile)
	_ = handle("html", (*Session).exportHTML)
)
