package load

import (
	"bytes"
	"cmp"

	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/jepsen"
	"github.com/raft-playground/raft-playground/trace/words"
)

// FormatJepsen is a client history of Jepsen or Maelstrom.
const FormatJepsen Format = "jepsen"

// takeHistory offers a line to the importer of Jepsen's histories. Those are
// not JSON, so once one has started, it takes every line.
func (t *textReader) takeHistory(f *textFile) (taken bool, err error) {
	l := &f.Line
	if t.importer == nil && l.Holds != text.Event && jepsen.Starts(l.Text) {
		if len(t.files) > 1 {
			return true, l.Locate(words.Say("load.merge.history"))
		}
		t.Format, t.importer, f.Verbatim = FormatJepsen, jepsen.NewReader(t, t.files), "{:"
		err = cmp.Or(t.importer.NextRun(l, t.test), t.raiseHeldDoubts())
	}
	switch {
	case t.Format != FormatJepsen || err != nil:
		return err != nil, err
	case l.Holds == text.Event:
		return true, l.Locate(words.Say("load.event-in-history"))
	case f.tests.Seen:
		if theirs, err := t.follow(f); theirs {
			return true, err
		}
	}
	read, err := t.importer.Read(l)
	if !read && len(bytes.TrimSpace(l.Text)) > 0 {
		t.Skipped++
		l.PassOver(OtherOutput, nil)
	}
	return true, err
}
