package trace_test

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/binary"
	"hash/crc32"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

func seal(packed []byte) string {
	return "#run=" + base64.RawURLEncoding.EncodeToString(binary.BigEndian.AppendUint32(packed, crc32.ChecksumIEEE(packed)))
}

func linkOf(t failer, level int, content ...[]byte) string {
	var packed bytes.Buffer
	z, err := flate.NewWriter(&packed, level)
	must(t, err)
	_, err = z.Write(slices.Concat(content...))
	must(t, err)
	must(t, z.Close())
	return seal(packed.Bytes())
}

func sampleLink(t *testing.T) string {
	link, err := record(t, "testdata/corpus/small.raft").Link("", trace.Position{}, true)
	must(t, err)
	return link
}

func TestEveryDamagedLinkIsRefused(t *testing.T) {
	link := sampleLink(t)
	for n := len("#run="); n < len(link) && !t.Failed(); n++ {
		_, err := trace.ParseLink(link[:n])
		wantError(t, err, "damaged or incomplete")
		// A whole link may have any text after it.
		if longer := link[:n] + "A" + link[n:]; !strings.HasPrefix(longer, link) {
			_, err = trace.ParseLink(longer)
			wantError(t, err, "damaged or incomplete")
		}
		for bit := range 8 {
			_, err = trace.ParseLink(link[:n] + string([]byte{link[n] ^ 1<<bit}) + link[n+1:])
			wantError(t, err, "damaged or incomplete")
		}
	}
}

func TestALinkSurvivesTheMail(t *testing.T) {
	link := sampleLink(t)
	want, err := trace.ParseLink(link)
	must(t, err)
	for name, sent := range map[string]string{
		"wrapped":   link[:70] + "\r\n  " + link[70:] + "\n",
		"escaped":   strings.NewReplacer("-", "%2D", "_", "%5f").Replace(link),
		"with more": "http://localhost/?a=%#" + link[1:] + "&lang=zh",
	} {
		if got, err := trace.ParseLink(sent); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: it is another link, or fails: %v", name, err)
		}
	}
}

func TestBadLinksNameTheirCause(t *testing.T) {
	const level = flate.BestSpeed
	for cause, link := range map[string]string{
		"contains no run":              "https://example.org/#lesson=figure-8",
		"corrupt input":                seal([]byte{0xff, 0xff}),
		"format version 2":             linkOf(t, level, pack(t, array{2, array{"anything"}})),
		"it has no version":            linkOf(t, level, pack(t, array{0, "wait 1s"})),
		"neither a recipe nor events":  linkOf(t, level, pack(t, array{1})),
		"claims a length":              linkOf(t, level, []byte("\x92\x01\xdb\xff\xff\xff\xff")),
		"nest more than":               linkOf(t, level, pack(t, array{1, "", 0, 0, 0, raw(strings.Repeat("\x91", 1e5))})),
		"events in the link cannot be": linkOf(t, level, pack(t, array{1}), sample(t)[:500]),
	} {
		_, err := trace.ParseLink(link)
		wantError(t, err, cause)
	}
}

func TestLinkLimits(t *testing.T) {
	withRecipe := func(level, n int) string { return linkOf(t, level, pack(t, array{1, strings.Repeat("\n", n)})) }
	// Stored, not compressed, each byte of the recipe adds one to the link's.
	stored := trace.MaxLink/4*3 - 100
	for len(withRecipe(flate.NoCompression, stored+1)) <= len("#run=")+trace.MaxLink {
		stored++
	}
	for cause, link := range map[string]func(over int) string{
		"over the limit of 32000":    func(over int) string { return withRecipe(flate.NoCompression, stored+over) },
		"the limit of 1000000 bytes": func(over int) string { return withRecipe(flate.BestSpeed, 1_000_000-7+over) },
		"more than the limit of 200000": func(over int) string {
			return linkOf(t, flate.BestSpeed, pack(t, array{1}), handMade(t, slices.Repeat(array{array{trace.Note}}, 200_000+over)...))
		},
	} {
		_, err := trace.ParseLink(link(0))
		must(t, err)
		_, err = trace.ParseLink(link(1))
		wantError(t, err, cause)
	}
}

func TestNoLinkIsMadeThatCouldNotBeOpened(t *testing.T) {
	noise := make([]byte, trace.MaxLink)
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
	for _, text := range []string{string(noise), strings.Repeat(" ", 1_000_000)} {
		run := tracetest.Of(trace.Header{}, trace.Event{Kind: trace.Note, Text: text})
		_, err := run.Link("", trace.Position{}, false)
		wantError(t, err, "events of this run do not fit")

		run.Recipe = "wait 1s"
		link, err := run.Link("", trace.Position{}, false)
		must(t, err)
		if opened, err := trace.ParseLink(link); err != nil || opened.Recipe != run.Recipe || opened.Trace != nil {
			t.Errorf("the link should hold the recipe alone: %+v, %v", opened, err)
		}

		run.Recipe = text
		_, err = run.Link("", trace.Position{}, false)
		wantError(t, err, "actions of this run do not fit")
	}
}

func TestALinkIsMadeOnlyOfARunThatItMayAskFor(t *testing.T) {
	run, crash := &trace.Trace{Header: trace.Header{Recipe: "wait 1s"}}, trace.Event{Kind: trace.Crash, Node: 1}
	for range trace.MaxLinkEvents {
		tracetest.Append(run, crash)
	}
	_, err := run.Link("", trace.Position{}, false)
	must(t, err)
	tracetest.Append(run, crash)
	_, err = run.Link("", trace.Position{}, false)
	wantError(t, err, "more than the limit of 600000 for a link")
}

func TestFingerprintIsOfTheProtocolsFactsAlone(t *testing.T) {
	put := func(value string) *trace.Payload {
		return &trace.Payload{Op: &trace.Op{Kind: trace.OpPut, Key: "x", Value: value}}
	}
	sum := func(events ...trace.Event) uint32 { return tracetest.Of(trace.Header{}, events...).Fingerprint() }
	base := trace.Event{Kind: trace.Append, Node: 1, Index: 1, Term: 1, Payload: put("1")}
	seen := map[uint32]string{sum(base): "nothing"}
	for name, change := range map[string]func(*trace.Event){
		"node":         func(e *trace.Event) { e.Node++ },
		"time":         func(e *trace.Event) { e.Time++ },
		"term":         func(e *trace.Event) { e.Term++ },
		"index":        func(e *trace.Event) { e.Index++ },
		"value":        func(e *trace.Event) { e.Payload = put("2") },
		"voters":       func(e *trace.Event) { e.Payload = &trace.Payload{Config: &trace.Config{Voters: 1}} },
		"other voters": func(e *trace.Event) { e.Payload = &trace.Payload{Config: &trace.Config{Voters: 3}} },
	} {
		e := base
		change(&e)
		if other, clash := seen[sum(e)]; clash {
			t.Errorf("changing %s and %s give the same fingerprint", name, other)
		}
		seen[sum(e)] = name
	}
	caused := base
	caused.Cause = 1
	if sum(trace.Event{Kind: trace.Decision}, caused, trace.Event{Kind: trace.Sync}) != sum(base) {
		t.Error("reporting more changes the fingerprint")
	}
}
