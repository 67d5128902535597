package load_test

import (
	"archive/tar"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

func TestEventsAreFoundWhereverLoggersPutThem(t *testing.T) {
	two, three := strings.TrimSpace(term(2)), strings.TrimSpace(term(3))
	inRecord := `{"level":"WARN","msg":` + strconv.Quote("S1: "+two+three) + `}`
	for _, line := range []string{
		two + " args={Term:2} " + three + ` {"a":"}"} {"b" 1}`,
		two + three,
		"sent [" + two + ", " + three + "]",
		inRecord,
		`{"log":` + strconv.Quote(inRecord+"\n") + `,"stream":"stdout"}`,
		`time=12:00 level=INFO msg=` + strconv.Quote(two) + " then=" + strconv.Quote(three),
		`{"level":"info","event":` + two + `,"more":[` + three + `]}`,
		`{"ev":"note","text":` + strconv.Quote(term(9)) + `}` + two + three,
	} {
		runs, info, err := read(term(1)+line+"\n"+term(4), load.Options{})
		if got := outline(runs); err != nil || got != "1 2 3 4" || info.Skipped != 0 || info.Lines != 3 || !slices.Equal(termLines(runs), []int32{1, 2, 2, 3}) {
			t.Errorf("%s: got %s, %+v and error %v", line, got, info, err)
		}
	}
}

func termLines(runs tracetest.Runs) (lines []int32) {
	for _, e := range runs[0].All() {
		if e.Kind == trace.Term {
			lines = append(lines, e.Line)
		}
	}
	return lines
}

// passedOver returns the omission with that wording, or one with no count.
func passedOver(info load.Info, id string) (o load.Omission) {
	if i := slices.IndexFunc(info.Omissions, func(o load.Omission) bool { return o.Wording.ID == id }); i >= 0 {
		o = info.Omissions[i]
	}
	return o
}

func TestWhatIsPassedOverIsNamed(t *testing.T) {
	for kind, lines := range map[string][]string{
		"event-like": {
			`{"node":1,"term":2,"role":"leader"}`, `{"event":"state","id":1}`, `{"Type":"apply","Node":1}`, `{"client":"a","op":"put"}`,
			`{"level":"info","event":"state","node":1,"term":2}`, `ev=state node=1`, `map[ev:state node:1]`, `{ev=apply, node=1}`,
			`{"a":{"b":{"ev":"state"}}}`, `1,"{""ev"":""apply""}"`,
		},
		"torn":         {`{"commit":0,"e`, `12:00 {"term":1,"data":"x`},
		"other-format": {strings.TrimSpace(etcdLine)},
		"other": {
			`{"level":"info","msg":"became leader","node":1,"term":2,"role":"leader"}`, `{"level":"info","event":"restart"}`, `{"node":1,"latency":3}`,
			`{"msg":"rpc","type":"append","node":1,"term":2}`, `{"level":"debug","client":"a","op":"put"}`, `{"msg":"body {\"node\":1,"}`,
			`S1 sends {Term:2 prev=state}`, `map{"a" 1}`, `func main() {`,
		},
	} {
		for _, line := range lines {
			want := strings.TrimPrefix(kind+"? ", "other? ")
			for input, want := range map[string]string{term(1) + line + "\n" + line + "\n" + term(2): "1 " + want + "2", "\n" + line + "\n" + line + "\n" + term(2): want + "2"} {
				if kind == "other-format" && input[0] == '\n' {
					continue
				}
				runs, info, err := read(input, load.Options{})
				o := passedOver(info, "input."+kind)
				if got := outline(runs); err != nil || got != want || o.Count != 2 || !slices.Equal(o.Places, []load.Place{{File: "in", Line: 2}, {File: "in", Line: 3}}) {
					t.Errorf("%s: got %q, want %q; %+v, error %v", line, got, want, o, err)
				}
			}
		}
	}
	if _, _, err := read("hello\n"+`{"node":1,"term":2,"role":"leader"}`, load.Options{}); !strings.Contains(fmt.Sprint(err), "line 2 looks like one") {
		t.Errorf("got %v", err)
	}
}

func TestATornLastLineIsAnErrorWhereverItIsCut(t *testing.T) {
	const event = `{"commit":0,"data":{"a":"}"},"ev":"state","node":0}`
	for _, line := range []string{event, strings.TrimSpace(term(2)), term(1)[:len(term(1))-1] + event, `{"msg":` + strconv.Quote(event) + "}", `msg=` + strconv.Quote(event)} {
		for end := strings.Index(line, "{") + 1; end < len(line); end++ {
			// What is cut after a whole event may be any output.
			if cut := line[:end]; cut+"\n" != term(1) && !strings.HasSuffix(cut, `0}`) || cut[:2] == `{"` && cut[2] == 'm' {
				for _, ending := range []string{"", "\n\n"} {
					if _, _, err := read(term(1)+cut+ending, load.Options{}); !strings.HasPrefix(fmt.Sprint(err), "in:2: ") {
						t.Errorf("%s: got %v", cut, err)
					}
				}
			}
		}
	}
}

func TestLayoutsKeepTheirLineNumbers(t *testing.T) {
	one, two := strings.TrimSpace(term(1)), strings.TrimSpace(term(2))
	for input, want := range map[string][]int32{
		"[" + one + "," + two + "]": {1, 1},
		"\n [\r\n  {\n    \"ev\": \"state\",\n \"node\": 0, \"term\": 1\n  },\n\n  " + two + "\n]\nthe end": {3, 8},
		one + "\r\r" + two + "\r":                     {1, 3},
		one + "\r\n10%\r20%\r\n" + two:                {1, 3},
		"[INFO] starting\n" + one + "\n[" + two + "]": {2, 3},
	} {
		for _, r := range []io.Reader{strings.NewReader(input), iotest.OneByteReader(strings.NewReader(strings.Repeat(" ", 999) + input))} {
			var runs tracetest.Runs
			if _, err := load.Read("in", r, &runs, load.Options{}); err != nil || !slices.Equal(termLines(runs), want) {
				t.Errorf("%q: got %s and error %v, want lines %v", input, outline(runs), err, want)
			}
		}
	}
	long := `{"ev":"note","text":"` + strings.Repeat("x", load.MaxLine/4) + `"},`
	if runs, _, err := read("["+strings.Repeat(long, 5)+one+"]", load.Options{}); err != nil || outline(runs) != "1" {
		t.Errorf("an array longer than a line may be: %v", err)
	}
	for _, cut := range []string{"[\n" + one, "[\n" + one + ",\n", "[" + one + ",\n" + two[:12]} {
		if _, _, err := read(cut, load.Options{}); !strings.HasPrefix(fmt.Sprint(err), "in:2: ") {
			t.Errorf("%q: got %v", cut, err)
		}
	}
}

func TestOtherPackingsAreRefusedByName(t *testing.T) {
	var archive strings.Builder
	w := tar.NewWriter(&archive)
	must(0, w.WriteHeader(&tar.Header{Name: "a.jsonl", Size: int64(len(labLine))}))
	must(io.WriteString(w, labLine))
	for input, want := range map[string]string{
		"\x28\xb5\x2f\xfd\x04" + labLine: "zstd -d", "\xfd7zXZ\x00\x00": "xz -d", "PK\x03\x04" + labLine: "unzip", "BZh91AY&SY": "bzip2 -d",
		archive.String(): "tar -xf", zipped(archive.String()): "tar -xf", zipped(zipped(labLine)): "and then with gzip",
	} {
		if _, _, err := read(input, load.Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestALinkIsFoundInText(t *testing.T) {
	link := must(sample().Link("https://example.org/", trace.Position{Time: 7}, true))
	for _, text := range []string{
		"Hi,\nlook: " + link + "\n\nThanks", "see " + link + ".", "<" + link + ">", `"` + link + `"`, "“" + link + "”，谢谢", "_" + link + "_",
		"[" + link[:40] + "…](" + link + ")", "> > " + link[:22] + "\n> > " + link[22:50] + "\n> > " + link[50:] + "\n> is odd", link + "\n" + link,
		"https://safe.example/?url=" + strings.NewReplacer("#", "%23", "=", "%3D").Replace(link) + "&x=1",
	} {
		runs, info, err := read(text, load.Options{})
		_, at, pasted := load.Link(text, load.Options{})
		if err != nil || pasted != nil || !trace.IsLink(text) || outline(runs) != "1" || info.At.Time != 7 || at.Time != 7 {
			t.Errorf("%s: %v, %v", text, err, pasted)
		}
	}
	for text, want := range map[string]string{
		link + " or " + must(sample().Link("", trace.Position{}, true)): "several different links", link[:len(link)-3] + "\nThanks": "incomplete",
	} {
		if _, _, err := read(text, load.Options{}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
