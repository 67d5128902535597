package trace_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

const formatPage = "../docs/formats.md"

func node(t *testing.T, stdin []byte, args ...string) []byte {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("node", args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("node, which needs the packages that \"make test\" installs: %v\n%s", err, &stderr)
	}
	return out
}

func TestAnotherLibraryReadsFromTheFormatPage(t *testing.T) {
	run := traces.Filter(func(run *trace.Trace) bool {
		kinds := map[trace.Kind]bool{}
		for _, e := range run.All() {
			kinds[e.Kind] = true
		}
		return len(kinds) == int(trace.Kinds)-1 && run.Recipe != ""
	}).Example(1)
	for _, run := range []*trace.Trace{run, record(t, "testdata/corpus/membership.raft")} {
		file := filepath.Join(t.TempDir(), "run.msgpack")
		must(t, os.WriteFile(file, encode(t, run), 0o666))
		at := run.PositionAfter(run.Len() / 2)
		link, err := run.Link("", at, false)
		must(t, err)

		var got struct {
			Header, Link map[string]any
			Events       []map[string]any
		}
		must(t, json.Unmarshal(node(t, nil, "testdata/read.mjs", formatPage, file, link), &got))
		type timers struct{ MinTimeout, Heartbeat trace.Time }
		compare(t, "header", got.Header, struct {
			trace.Header
			Magic   string
			Version int
			Timers  timers
		}{run.Header, "raft-trace", 1, timers{run.MinTimeout, run.Heartbeat}})
		delete(got.Link, "recipe")
		compare(t, "link", got.Link, struct {
			trace.Position
			Version     int
			Fingerprint uint32
		}{at, 1, run.Fingerprint()})

		type origin struct {
			Lines, File int32
			Source      string
		}
		var (
			before trace.Time
			line   int32
		)
		for i, e := range tracetest.Events(run) {
			want := struct {
				trace.Event
				Elapsed  trace.Time
				Distance int
				ID       uint64
				Origin   origin
			}{Event: e, Elapsed: e.Time - before}
			if before = e.Time; e.Cause != 0 {
				want.Distance = i + 1 - e.Cause
			}
			if e.Line != 0 || e.Source != "" {
				want.Origin, line = origin{e.Line - line, e.File, e.Source}, e.Line
			}
			if e.Msg != nil {
				want.ID = e.Msg.ID
			}
			compare(t, fmt.Sprint("event ", i+1), got.Events[i], want)
		}
	}
}

// compare holds a value decoded from JSON against a Go value: an object by the
// names of the fields, an array by position.
func compare(t *testing.T, where string, got, want any) {
	t.Helper()
	if set, ok := want.(trace.NodeSet); ok {
		want = slices.Collect(set.All())
	}
	v := reflect.Indirect(reflect.ValueOf(want))
	same := true
	switch got := got.(type) {
	case nil:
		same = !v.IsValid() || v.IsZero() // as an item is that was left out
	case map[string]any:
		for name, item := range got {
			field := v.FieldByNameFunc(func(s string) bool { return strings.EqualFold(s, name) })
			compare(t, where+"."+name, item, field.Interface())
		}
	case []any:
		part := v.Field
		if v.Kind() == reflect.Slice {
			part, same = v.Index, v.Len() == len(got)
		}
		for i := 0; same && i < len(got); i++ {
			compare(t, fmt.Sprint(where, ".", i), got[i], part(i).Interface())
		}
	default:
		same = v.Convert(reflect.TypeOf(got)).Interface() == got
	}
	if !same {
		t.Fatalf("%s: by the format page it is %v, and in truth %v", where, got, want)
	}
}

func TestTheFormatPagesExampleRuns(t *testing.T) {
	page, err := os.ReadFile(formatPage)
	must(t, err)
	example := regexp.MustCompile("(?s)```js\n(.*?)```").FindSubmatch(page)[1]
	const file = "testdata/corpus/overwrite.msgpack"
	got := string(node(t, example, "--input-type=module", "-", file))
	if want := fmt.Sprintf("overwrite: %d events, 4 leaders\n", open(t, file).Len()); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
