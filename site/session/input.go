package session

// This file tells what the bytes that come with a command are: one file or
// several, a trace or a script.

import (
	"bufio"
	"io"
	"path"
	"strings"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace/load"
)

// Opening names the input of a command.
type Opening struct {
	Name string `json:"name,omitempty"`
	// Files are those that the input holds, one after the other, if there are several.
	Files []Part `json:"files,omitempty"`
}

// Part is one of several files.
type Part struct {
	Name string `json:"name"`
	Size int64  `json:"size"`
}

// readAhead is how many bytes are fetched from the page at a time, for all files together.
const readAhead = 1 << 20

// inputs returns a reader for each file, from its start.
func (s *Session) inputs(o Opening) (all []load.Input) {
	whole, seekable := s.input.(io.ReaderAt)
	if !seekable {
		return []load.Input{{Name: o.Name, Reader: s.input}}
	}
	if len(o.Files) == 0 {
		o.Files = []Part{{o.Name, 1 << 62}}
	}
	var offset int64
	for _, f := range o.Files {
		all = append(all, load.Input{Name: f.Name, Reader: bufio.NewReaderSize(io.NewSectionReader(whole, offset, f.Size), readAhead/len(o.Files))})
		offset += f.Size
	}
	return all
}

func (o Opening) namedAsScript() bool {
	return len(o.Files) == 0 && strings.EqualFold(path.Ext(o.Name), ".raft")
}

// resemblesScript reports whether the input starts as a script would.
func (s *Session) resemblesScript(o Opening) bool {
	if _, seekable := s.input.(io.ReaderAt); !seekable || len(o.Files) > 0 {
		return false
	}
	return script.Resembles(s.inputs(o)[0])
}
