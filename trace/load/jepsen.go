package load

import (
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/jepsen"
)

// FormatJepsen is a client history of Jepsen or Maelstrom.
const FormatJepsen Format = "jepsen"

// takeHistory offers a line to the importer of Jepsen's histories. Those are
// not JSON, so it needs every line, with an Object or without.
func (t *textReader) takeHistory(l *text.Line) (taken bool, err error) {
	if t.importer == nil && jepsen.Starts(l.Text) {
		if len(t.files) > 1 {
			return true, l.Errorf("a Jepsen history is a whole run: only JSON Lines and etcd traces can be merged")
		}
		t.Format, t.importer = FormatJepsen, jepsen.NewReader(t, t.files)
	}
	if t.Format != FormatJepsen {
		return false, nil
	}
	return t.importer.Read(l)
}
