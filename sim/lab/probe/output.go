package probe

import (
	"bufio"
	"bytes"
	"os"
	"strings"

	"github.com/raft-playground/raft-playground/sim/lab/probe/wire"
)

// undiverted writes to a file of the process itself, since DivertOutput catches only os.Stdout and os.Stderr.
type undiverted struct{ file *os.File }

func (u undiverted) Write(b []byte) (int, error) {
	copied := *u.file
	bytesWritten += uint64(len(b))
	return copied.Write(b)
}

var bytesWritten uint64

// output gets the trace, and in a test also what the tester prints.
var output = bufio.NewWriterSize(undiverted{os.Stdout}, 64<<10)

var standardError = undiverted{os.Stderr}

// unfinished is the start of a line that the student's code is printing in pieces.
var unfinished []byte

// maxPrint is how much of a printed line a note keeps.
const maxPrint = 2000

// printed takes what the lab writes to standard output or error. The student's lines
// become notes in the trace. The tester's stay as they are, as go test would show them.
func printed(text []byte) {
	defer Work()
	source, fatal := printer()
	if orders.Job != wire.Test {
		_, _ = standardError.Write(text) // nobody could be told of a failure
	} else if source == "" || fatal || traced == nil && !ended {
		_, _ = output.Write(text) // Flush reports a failure
		_ = output.Flush()        // and so does finish
		return
	}
	if source == "" {
		return
	}
	for line := range bytes.Lines(text) {
		unfinished = append(unfinished, line[:min(len(line), maxPrint-len(unfinished))]...)
		if line[len(line)-1] == '\n' {
			note(strings.TrimRight(string(unfinished), "\r\n"), source)
			unfinished = unfinished[:0]
		}
	}
}

// note puts a remark into the trace, for the node that is at work.
func note(text, source string) {
	if n := atWork(); n != nil {
		n.trace.At(source).Note(text)
	} else if traced != nil {
		traced.run.At(source).Note(text)
	}
}
