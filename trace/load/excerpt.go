package load

import (
	"bytes"
	"errors"
	"io"

	"github.com/raft-playground/raft-playground/trace/internal/text"
)

// Excerpt gives yield the lines of a text from number first on, until that returns
// false. They are cut and numbered as Read does it, and each is valid only during its call.
func Excerpt(in Input, opts Options, first int, yield func(number int, line []byte) bool) error {
	src, err := open(in, opts)
	if err != nil {
		return err
	}
	err = text.EachLine(src.Name, src, func(number int, line []byte) bool { return number < first || yield(number, line) })
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// HoldsEvent reports whether a line, taken by itself, has an event in JSON.
func HoldsEvent(line []byte) bool {
	s := text.NewScanner(bytes.NewReader(line), []string{""}, 0, isEvent, new(Omissions))
	for s.Scan() == nil {
		if s.Holds == text.Event {
			return true
		}
	}
	return false
}
