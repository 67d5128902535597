package probe

import (
	"fmt"
	"path"
	"runtime"
	"strings"
)

// labFiles has, for each Go file of the lab, whether the student wrote it.
var labFiles = map[string]bool{}

// Files names the lab's files: those of the student and those of the tester.
func Files(student, tester []string) {
	for _, file := range tester {
		labFiles[file] = false
	}
	for _, file := range student {
		labFiles[file] = true
	}
}

// call is what a return address stands for.
type call struct {
	source string // "" if it is not in the student's code
	inLab  bool
	fatal  bool // it is log.Fatal or the like, which ends the program
}

var calls = map[uintptr]call{}

func callAt(pc uintptr) call {
	c, known := calls[pc]
	if !known {
		frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
		student, inLab := labFiles[frame.File]
		if c.inLab = inLab; student {
			c.source = place(frame.File, frame.Line)
		}
		c.fatal = strings.HasPrefix(frame.Function, "log.") && strings.Contains(frame.Function, "Fatal")
		calls[pc] = c
	}
	return c
}

func place(file string, line int) string { return fmt.Sprint(path.Base(file), ":", line) }

func callers(stack []uintptr) []uintptr { return stack[:runtime.Callers(3, stack)] }

// unknownSource stands where no line of the student's is to be named.
const unknownSource = "-"

// caller returns the innermost line of the student's code on the stack.
func caller() string {
	var stack [8]uintptr
	for _, pc := range callers(stack[:]) {
		if source := callAt(pc).source; source != "" {
			return source
		}
	}
	return unknownSource
}

// printer returns the line of the student's code that prints, or "" if the tester
// does. A function such as DPrintf is passed over for the line that calls it.
func printer() (source string, fatal bool) {
	var stack [24]uintptr
	for _, pc := range callers(stack[:]) {
		switch c := callAt(pc); {
		case !c.inLab:
			fatal = fatal || c.fatal
		case c.source == "":
			return source, fatal
		case !isPrintFunction(pc):
			return c.source, fatal
		default:
			source = c.source
		}
	}
	return source, fatal
}

func isPrintFunction(pc uintptr) bool {
	name := runtime.FuncForPC(pc - 1).Name()
	name = strings.ToLower(name[strings.LastIndex(name, ".")+1:])
	return name == "log" || name == "l" || strings.HasSuffix(name, "logf") || name == "dlog" ||
		strings.Contains(name, "print") || strings.Contains(name, "debug") || strings.HasPrefix(name, "info")
}
