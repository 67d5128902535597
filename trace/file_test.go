package trace_test

import (
	"bytes"
	"errors"
	"hash/crc32"
	"io"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/vmihailenco/msgpack/v5"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

type array = []any

// raw is bytes that go into a hand-made file as they are.
func raw(s string) msgpack.RawMessage { return msgpack.RawMessage(s) }

func pack(t failer, values ...any) []byte {
	t.Helper()
	var b bytes.Buffer
	enc := msgpack.NewEncoder(&b)
	for _, v := range values {
		must(t, enc.Encode(v))
	}
	return b.Bytes()
}

// handMade returns a file of these events with a right trailer, as another program might write it.
func handMade(t failer, events ...any) []byte {
	t.Helper()
	body := pack(t, append(array{array{"raft-trace", 1}}, events...)...)
	return append(body, pack(t, array{0, len(events), crc32.ChecksumIEEE(body)})...)
}

func note(items ...any) array { return append(array{trace.Note, 0, 0, 0}, items...) }

func wantError(t *testing.T, err error, cause string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), cause) {
		t.Errorf("got the error %v, want one with %q", err, cause)
	}
}

// judge is a Sink that checks, as verify does: it gets damaged events before the checksum is known.
type judge struct{ *check.Checker }

func (j *judge) Begin(h trace.Header) error {
	j.Checker = check.New(h)
	return nil
}

// sample is a short file with a recipe, a client's operation and most kinds of event.
func sample(t *testing.T) []byte {
	return encode(t, record(t, "testdata/corpus/small.raft"))
}

func TestEveryFlippedBitIsRefused(t *testing.T) {
	file := sample(t)
	for bit := range 8 * len(file) {
		file[bit/8] ^= 1 << (bit % 8)
		if !trace.IsFile(file[:16]) {
			t.Errorf("with bit %d flipped it is not taken for a trace file", bit)
		}
		if wantError(t, trace.Read(bytes.NewReader(file), &judge{}), "damaged"); t.Failed() {
			t.Fatalf("that was with bit %d of %d flipped", bit, 8*len(file))
		}
		file[bit/8] ^= 1 << (bit % 8)
	}
}

func TestEveryTruncationIsRefused(t *testing.T) {
	file := sample(t)
	for n := 1; n < len(file); n++ {
		if wantError(t, trace.Read(bytes.NewReader(file[:n]), &judge{}), "cut short"); t.Failed() {
			t.Fatalf("that was with %d of %d bytes", n, len(file))
		}
	}
}

func TestAnExtraByteAnywhereIsRefused(t *testing.T) {
	file := sample(t)
	for n := range len(file) + 1 {
		for _, extra := range []byte{0, '\r', 0x90} {
			if _, err := decode(slices.Concat(file[:n], []byte{extra}, file[n:])); err == nil {
				t.Fatalf("the byte %#x after %d others goes unnoticed", extra, n)
			}
		}
	}
}

func TestBadFilesNameTheirCause(t *testing.T) {
	good := handMade(t, note("hello"))
	body := pack(t, array{"raft-trace", 1}, note())
	send := array{trace.Send, 0, 0, 0, array{7}}
	for name, c := range map[string]struct {
		file  []byte
		cause string
	}{
		"empty":            {nil, "the file is empty"},
		"extra byte":       {append(slices.Clone(good), '\n'), "extra bytes after its trailer"},
		"two files":        {slices.Concat(good, good), "extra bytes after its trailer"},
		"other msgpack":    {pack(t, array{1, 2, 3}), "not a trace file"},
		"newer version":    {pack(t, array{"raft-trace", 2, map[string]int{"any": 1}}), "format version 2, and this release reads up to version 1"},
		"no version":       {pack(t, array{"raft-trace"}), "not a trace file"},
		"no events":        {handMade(t), "no events"},
		"wrong count":      {append(body, pack(t, array{0, 2, crc32.ChecksumIEEE(body)})...), "it has 1 events, and its trailer counts 2"},
		"huge header":      {[]byte("\xdd\xff\xff\xff\xff"), "claims a length of 4294967295 items"},
		"huge text":        {handMade(t, note(raw("\xdb\xff\xff\xff\xff"))), "event 1: a value claims a length of 4294967295 bytes"},
		"huge list":        {handMade(t, array{trace.Decision, 0, 0, 0, "", raw("\xdd\x7f\xff\xff\xff")}), "claims a length"},
		"huge unknown map": {handMade(t, note("", nil, raw("\xdf\xff\xff\xff\xff"))), "claims a length"},
		"huge unknown bin": {handMade(t, note("", nil, raw("\xc6\xff\xff\xff\xff"))), "claims a length"},
		"huge extension":   {handMade(t, note("", nil, raw("\xc9\xff\xff\xff\xff\x01"))), "extension type"},
		"deep nesting":     {handMade(t, note("", nil, raw(strings.Repeat("\x91", 1<<20)))), "nest more than 16 deep"},
		"deep header":      {bytes.Repeat([]byte{0x91}, 1<<20), "nest more than 16 deep"},
		"negative number":  {handMade(t, array{trace.Term, 0, 0, 1, -1}), "the number -1 is out of range"},
		"narrowed node":    {handMade(t, array{trace.Crash, 0, 0, 257}), "the number 257 is out of range"},
		"narrowed digest":  {handMade(t, array{trace.Apply, 0, 0, 1, 1, nil, false, 1 << 32}), "out of range"},
		"unknown role":     {handMade(t, array{trace.Become, 0, 0, 1, 4}), "the maximum here is 3"},
		"node 0 in a set":  {handMade(t, array{trace.Cluster, 0, 0, 0, array{array{0}}}), "numbered from 1"},
		"text for a term":  {handMade(t, array{trace.Term, 0, 0, 1, "3"}), "damaged at event 1"},
		"time overflows":   {handMade(t, array{trace.Note, 1 << 52}, array{trace.Note, 1 << 52}), "event 2: its time is out of range"},
		"early cause":      {handMade(t, array{trace.Note, 0, 1}), "its cause is before the first event"},
		"early line":       {handMade(t, note("", array{-1})), "its line number is before the first line"},
		"unknown effect":   {handMade(t, array{trace.Unsure, 0, 0, 0, array{4}}), "the maximum here is 3"},
		"never sent":       {handMade(t, array{trace.Deliver, 0, 0, 0, 7}), "message 7 is not in flight"},
		"sent twice":       {handMade(t, send, send), "message 7 is already in flight"},
	} {
		t.Run(name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			_, err := decode(c.file)
			runtime.ReadMemStats(&after)
			wantError(t, err, c.cause)
			if used := after.TotalAlloc - before.TotalAlloc; used > 1<<20 {
				t.Errorf("refusing it took %d bytes", used)
			}
		})
	}
}

func TestWhatALaterReleaseAddsIsPassedOver(t *testing.T) {
	later := array{1.5, map[string]any{"k": array{nil, true, -3}}, []byte{1, 2}}
	got, err := decode(handMade(t,
		array{1000, 5, 0, 0, later},
		array{trace.Call, 2, 1, 0, array{"C1", 1, trace.OpPut, "x", "1", false, false, 0, "", later}, nil, later},
		array{trace.Term, 0, 0, 1, 4},
	))
	must(t, err)
	want := []trace.Event{
		{Kind: trace.Note, Time: 5},
		{Kind: trace.Call, Time: 7, Cause: 1, Op: &trace.Op{Client: "C1", Seq: 1, Kind: trace.OpPut, Key: "x", Value: "1"}},
		{Kind: trace.Term, Time: 7, Node: 1, Term: 4},
	}
	if !reflect.DeepEqual(tracetest.Events(got), want) {
		t.Errorf("got %+v", tracetest.Events(got))
	}
}

func TestTextThatIsNotUTF8IsWrittenAsBytes(t *testing.T) {
	run := tracetest.Of(trace.Header{}, trace.Event{Kind: trace.Note, Text: "caf\xe9"}, trace.Event{Kind: trace.Note, Text: "café"})
	file := encode(t, run)
	for _, want := range []any{[]byte("caf\xe9"), "café"} {
		if !bytes.Contains(file, pack(t, want)) {
			t.Errorf("%q lacks %#v", file, want)
		}
	}
	if got, err := decode(file); err != nil || !reflect.DeepEqual(got, run) {
		t.Errorf("it reads back as %+v, %v", got, err)
	}
}

func TestAFileDoesNotNameTheFoldersOfItsWriter(t *testing.T) {
	for files, want := range map[string]string{
		"/home/ann/lab.log": "lab.log", `C:\ann\lab.log`: "lab.log", "/tmp/n1/out /tmp/n2/out": "n1/out n2/out", "a.log b.log": "a.log b.log",
	} {
		got, err := decode(encode(t, tracetest.Of(trace.Header{Files: strings.Fields(files)}, trace.Event{Kind: trace.Note})))
		if must(t, err); strings.Join(got.Files, " ") != want {
			t.Errorf("%s became %s", files, got.Files)
		}
	}
}

func TestFileLimits(t *testing.T) {
	for name, c := range map[string]struct {
		limit int
		event func(n int) array
		cause string
	}{
		"text":   {trace.MaxText, func(n int) array { return note(strings.Repeat("x", n)) }, "over the limit of 16777216"},
		"list":   {trace.MaxList, func(n int) array { return array{trace.Decision, 0, 0, 0, "", make(array, n)} }, "over the limit of 65536"},
		"nodes":  {trace.MaxNodes, func(n int) array { return array{trace.Cluster, 0, 0, 0, array{array{n}}} }, "the maximum here is 64"},
		"number": {1<<53 - 1, func(n int) array { return array{trace.Term, 0, 0, 1, n} }, "out of range"},
		"nesting": {trace.MaxNesting, func(n int) array {
			return note("", nil, raw(strings.Repeat("\x91", n-1)+"\x90"))
		}, "nest more than 16 deep"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := decode(handMade(t, c.event(c.limit)))
			must(t, err)
			_, err = decode(handMade(t, c.event(c.limit+1)))
			wantError(t, err, c.cause)
		})
	}
}

func TestEventLimit(t *testing.T) {
	var taken tracetest.Counter
	file := append(pack(t, array{"raft-trace", 1}), bytes.Repeat(pack(t, array{trace.Crash}), trace.MaxEvents+1)...)
	wantError(t, trace.Read(bytes.NewReader(file), &taken), "more than the limit of 20000000 events")
	if taken != trace.MaxEvents {
		t.Errorf("it took %d events", taken)
	}
}

func TestDamageIsNamedBeforeWhatTheSinkMadeOfIt(t *testing.T) {
	file := handMade(t, array{trace.Crash, 0, 0, 1})
	wantError(t, trace.Read(bytes.NewReader(file), &judge{}), "node 1 has not booted")
	file[len(file)-1]++
	wantError(t, trace.Read(bytes.NewReader(file), &judge{}), "checksum")
}

func TestAFailingReaderIsNotCalledDamage(t *testing.T) {
	file, broken := sample(t), errors.New("the disk is gone")
	for _, n := range []int{0, 5, len(file) / 2, len(file)} {
		err := trace.Read(io.MultiReader(bytes.NewReader(file[:n]), iotest.ErrReader(broken)), new(tracetest.Counter))
		if !errors.Is(err, broken) || strings.Contains(err.Error(), "damaged") {
			t.Errorf("after %d bytes: %v", n, err)
		}
	}
}

func TestWriterRefusesWhatCouldNotBeReadBack(t *testing.T) {
	m := &trace.Message{ID: 1}
	for cause, events := range map[string][]trace.Event{
		"no events":                  nil,
		"not a kind of event":        {{}},
		"its time decreases":         {{Kind: trace.Note, Time: 2}, {Kind: trace.Note, Time: 1}},
		"not an earlier event":       {{Kind: trace.Note, Cause: 1}},
		"message 1 is not in flight": {{Kind: trace.Deliver, Msg: m}},
		"already in flight":          {{Kind: trace.Send, Msg: m}, {Kind: trace.Send, Msg: m}},
		"out of range":               {{Kind: trace.Term, Term: 1 << 53}},
		"over the limit of 16777216": {{Kind: trace.Note, Text: strings.Repeat("x", trace.MaxText+1)}},
		"over the limit of 65536":    {{Kind: trace.Decision, Fields: make([]trace.Field, trace.MaxList+1)}},
	} {
		wantError(t, tracetest.Of(trace.Header{}, events...).Write(io.Discard), cause)
	}
	w := trace.NewWriter(io.Discard)
	must(t, w.Begin(trace.Header{}))
	wantError(t, w.Begin(trace.Header{}), "one run")
}
