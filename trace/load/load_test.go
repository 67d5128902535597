package load_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

const (
	labLine  = `{"t":2,"ev":"state","node":0,"term":1}` + "\n"
	etcdLine = `{"tag":"trace","event":{"name":"Ready","nid":"1","state":{"term":1,"vote":"0","commit":0},"role":"StateFollower","log":0}}` + "\n"
)

func sample() *trace.Trace {
	return tracetest.Of(trace.Header{Recipe: "wait 1s"}, trace.Event{Kind: trace.Boot, Node: 1, Text: "S1"}, trace.Event{Kind: trace.Term, Node: 1, Term: 1})
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func zipped(s string) string {
	var b bytes.Buffer
	z := gzip.NewWriter(&b)
	must(io.WriteString(z, s))
	must(0, z.Close())
	return b.String()
}

func read(input string, opts load.Options) (tracetest.Runs, load.Info, error) {
	var runs tracetest.Runs
	info, err := load.Read("in", strings.NewReader(input), &runs, opts)
	return runs, info, err
}

func TestFormatsAreToldByContent(t *testing.T) {
	var file strings.Builder
	must(0, sample().Write(&file))
	link := must(sample().Link("https://example.org/", trace.Position{}, true))
	for input, want := range map[string]load.Format{
		file.String(): load.FormatFile, "ok\n" + labLine: load.FormatJSONL, "{\"a\":1}\n" + etcdLine: load.FormatEtcd,
		"\ufeff" + link[:40] + "\r\n" + link[40:] + "\n": load.FormatLink,
	} {
		for gzipped, input := range map[bool]string{false: input, true: zipped(input)} {
			runs, info, err := read(input, load.Options{})
			if err != nil || info.Format != want || info.Gzipped != gzipped || outline(runs) != "1" {
				t.Errorf("%s: %+v, %v", want, info, err)
			}
		}
	}
}

func TestOtherOutputIsCounted(t *testing.T) {
	runs, info, err := read("=== RUN   TestA\n\nhello\n"+labLine+"{\"a\":1}\n", load.Options{})
	if err != nil || info.Lines != 5 || info.Skipped != 2 || runs[0].Name != "TestA" || runs[0].Event(2).Line != 4 {
		t.Errorf("%+v, %v", info, err)
	}
}

func TestBadInput(t *testing.T) {
	many := strings.Repeat(labLine, 5000)
	packed := zipped(many)
	for _, c := range []struct {
		input, want string
		limit       int
		sound       bool
	}{
		{"", "in: the file is empty", 0, false},
		{zipped(""), "in: the file is empty", 0, false},
		{"\x1f\x8b", "gzip data is cut short", 0, false},
		{packed[:len(packed)-30], "gzip data is cut short", 0, false},
		{packed[:len(packed)-1] + "?", "gzip data is cut short or damaged", 0, false},
		{packed, "larger than the limit", len(many) - 1, true},
		{"https://example.org/#run=AAAA", "link is damaged", 0, true},
		{"\x93\xaaraft-trace", "cut short", 0, false},
		{labLine + `{"ev":`, "in:2:", 0, true},
	} {
		_, info, err := read(c.input, load.Options{MaxBytes: int64(c.limit)})
		if err == nil || !strings.Contains(err.Error(), c.want) || info.Sound != c.sound {
			t.Errorf("want %q: %v, %+v", c.want, err, info)
		}
	}
	if _, _, err := read(packed, load.Options{MaxBytes: int64(len(many))}); err != nil {
		t.Errorf("at the limit: %v", err)
	}
}

func TestLinkWithoutEventsMustGiveTheSameRun(t *testing.T) {
	run := sample()
	for i := range uint64(3000) {
		tracetest.Append(run, trace.Event{Kind: trace.Term, Node: 1, Term: i * i * i})
	}
	link := must(run.Link("", trace.Position{Time: 7}, false))
	got, at, err := load.Link(link, load.Options{Replay: func(string) (*trace.Trace, error) { return run, nil }})
	if err != nil || got != run || at.Time != 7 {
		t.Errorf("%v, %v", at, err)
	}
	if _, _, err = load.Link(link, load.Options{Replay: func(string) (*trace.Trace, error) { return sample(), nil }}); !errors.Is(err, load.ErrDifferentRun) {
		t.Errorf("another run gave %v", err)
	}
}

func TestAFileThatIsTooLargeIsRefusedUnread(t *testing.T) {
	file := must(fstest.MapFS{"f": {Data: []byte(`{"ev":"state","node":0,"term":1}`)}}.Open("f"))
	var events tracetest.Counter
	if _, err := load.Read("f", file, &events, load.Options{MaxBytes: 31}); err == nil || err.Error() != "f: the file is larger than the limit of 31 bytes" {
		t.Errorf("got %v", err)
	}
}

func TestTheLimitOnLines(t *testing.T) {
	const limit = 50_000_000
	input := strings.Repeat("\n", limit-1) + strings.Repeat(`{"ev":"state","node":0,"term":1}`+"\n", 2)
	if runs, _, err := read(input, load.Options{}); err == nil || len(runs) != 1 || !strings.Contains(err.Error(), ":50000001: the input has more than the limit") {
		t.Errorf("%d runs, and %v", len(runs), err)
	}
}
