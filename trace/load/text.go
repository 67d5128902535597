package load

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/valyala/fastjson"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/etcd"
	"github.com/raft-playground/raft-playground/trace/gotest"
	"github.com/raft-playground/raft-playground/trace/internal/text"
	"github.com/raft-playground/raft-playground/trace/jsonl"
	"github.com/raft-playground/raft-playground/trace/words"
)

// maxLinkText is how much of a text is searched for a link, in bytes.
const maxLinkText = 1 << 20

// importer reads one format of text.
type importer interface {
	Read(*text.Line) (isEvent bool, err error)
	// NextRun ends the runs under way, and gives the sink all that is left of them.
	// What follows belongs to the named test.
	NextRun(l *text.Line, test string) error
	// Subtest says that a subtest starts, which may go on with the same cluster.
	Subtest(l *text.Line, test string) error
	// Doubt adds an event from trace.NewDoubt to the runs under way, at the line.
	// It also goes to the later ones of the same test.
	Doubt(l *text.Line, e trace.Event) error
}

// textReader feeds lines to the importer that the first event calls for.
type textReader struct {
	Info
	runs
	files    []string
	importer importer
	test     string // the name of the run to come, until there is an importer
	start    []byte // the first of the text, in case it is a link
	doubts
	// merged has the results of the tests in the files of a merge.
	merged []result
}

// textFile is one of the inputs.
type textFile struct {
	*text.Scanner
	tests  gotest.Tests
	events int
	// output has the lines of this span that are neither events nor of go test.
	output []int32
	// spanEnded says that a file of a merge has ended the test that printed its events.
	spanEnded bool
	// unclosed is the latest line, if that ends inside an object.
	unclosed int32
}

func isEvent(o *fastjson.Object) bool { return jsonl.IsEvent(o) || etcd.IsEvent(o) }

func readText(sources []*source, sink trace.Sink, opts Options) (Info, error) {
	t := &textReader{runs: runs{sink: &examiner{Sink: sink, opts: opts}}}
	for _, src := range sources {
		t.files, t.Gzipped = append(t.files, src.Name), t.Gzipped || src.gzipped
	}
	var files []*textFile
	for i, src := range sources {
		files = append(files, &textFile{Scanner: text.NewScanner(src, t.files, i, isEvent, &t.Omissions)})
	}
	err := t.finish(files, t.readFiles(files))
	if r, ok := t.importer.(*jsonl.Reader); ok {
		t.Stale = r.Stale
	}
	t.Sound = !slices.ContainsFunc(sources, func(s *source) bool { return s.damage != nil })

	switch link := string(t.start); {
	case t.importer == nil && t.failures > 0:
		t.Format = FormatGoTest
		return t.Info, err
	case err != nil || t.events > 0 || t.failures > 0:
		return t.Info, err
	case len(sources) == 1 && t.importer == nil && trace.IsLink(link):
		run, at, err := Link(link, opts)
		if err == nil {
			err = run.Replay(sink)
		}
		if err != nil {
			err = fmt.Errorf("%s: %w", t.files[0], err)
		}
		return Info{Format: FormatLink, Gzipped: t.Gzipped, At: at, Sound: true}, err
	}
	return t.Info, t.noEvents(files[0])
}

func (t *textReader) noEvents(f *textFile) error {
	none := words.Say("load.no-events", strings.Join(t.files, ", "), t.Lines)
	if i := slices.IndexFunc(t.Omissions, func(o Omission) bool { return o.Wording == eventLike }); i >= 0 {
		return words.Say("load.event-like", none, t.Omissions[i].Places[0].Line, `{"ev":"state","node":0,"term":1}`)
	}
	switch {
	case t.importer != nil:
		return words.Say("load.no-change", none)
	case f.tests.Seen:
		return words.Say("load.no-failure", none, `{"ev":"state","node":0,"term":1}`)
	}
	return words.Say("load.unknown", none, `{"ev":"state","node":0,"term":1}`)
}

func (t *textReader) readFiles(files []*textFile) error {
	if len(files) > 1 {
		return t.merge(files)
	}
	for f := files[0]; ; {
		if err := t.scan(f); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := t.take(f); err != nil {
			return err
		}
	}
}

// scan moves to the next line. An input that ends inside an object is an error.
func (t *textReader) scan(f *textFile) error {
	err := f.Scan()
	if f.unclosed == 0 {
		return err
	}
	if errors.Is(err, io.EOF) {
		return words.Say("load.cut", f.Name, f.unclosed)
	}
	if f.Number > f.unclosed && len(bytes.TrimSpace(f.Text)) > 0 {
		f.unclosed = 0
	}
	return err
}

func (t *textReader) take(f *textFile) error {
	if taken, err := t.takeHistory(f); taken {
		return err
	}
	if f.Holds == text.Event {
		return t.takeEvent(f)
	}
	return t.takeOutput(f)
}

func (t *textReader) takeEvent(f *textFile) error {
	l := &f.Line
	err := t.announceEvent(f)
	if err == nil && t.importer == nil {
		err = t.choose(l)
	}
	if err == nil && f.tests.Mixed() && !text.Given(jsonl.HeadingOf(l.Object).Group) {
		err = t.doubt(l, trace.Misleading, trace.AllAspects, mixingDoubt)
	}
	if err != nil {
		return err
	}
	if read, err := t.importer.Read(l); read {
		return err
	}
	return t.passOverEvent(l, otherFormat, otherFormatDoubt, trace.AllAspects)
}

func (t *textReader) choose(l *text.Line) error {
	if jsonl.IsEvent(l.Object) {
		t.Format, t.importer = FormatJSONL, jsonl.NewReader(t, t.files)
	} else {
		t.Format, t.importer = FormatEtcd, etcd.NewReader(t, t.files)
	}
	return cmp.Or(t.importer.NextRun(l, t.test), t.raiseHeldDoubts())
}

// finish ends the runs and the tests. err is why reading has stopped, if not for the end of the input.
func (t *textReader) finish(files []*textFile, err error) error {
	t.cutShort = err != nil
	for _, f := range files {
		if err != nil {
			t.skipToEnd(f)
		}
		f.tests.Close()
		t.merged = append(t.merged, t.results(f)...)
		t.Lines += f.Lines()
	}
	last := &text.Line{Name: t.files[0], Number: files[0].Number, Ahead: files[0].Ahead, Omissions: &t.Omissions}
	err = cmp.Or(err, t.endSpan(last, t.merged, ""))
	if t.cutShort && t.whole && t.refusal == nil {
		// A reader of the runs takes the last one for that in which the error lies.
		_ = t.Begin(t.headerOfTest(files[0].tests.Started))
	}
	return err
}
