package site_test

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/site"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/load"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// twoLeadersInTerm is somebody else's trace, with a violation.
const twoLeadersInTerm = `{"ev":"state","node":"alpha","term":1,"role":"leader","log":[1]}
{"ev":"state","node":"beta","term":1,"role":"leader"}
`

// traceFile records a script.
func traceFile(t testing.TB, source string) []byte {
	t.Helper()
	var file bytes.Buffer
	w := trace.NewWriter(&file)
	s, err := script.Parse("", source)
	if err == nil {
		_, err = s.Play(w)
	}
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func (p *tab) save(name string, content []byte) string {
	p.Helper()
	path := filepath.Join(p.TempDir(), name)
	p.check(nil, os.WriteFile(path, content, 0o600))
	return path
}

// upload chooses a file, as the dialog behind Open would.
func (p *tab) upload(name string, content []byte) {
	p.Helper()
	p.do(chromedp.SetUploadFiles("#file", []string{p.save(name, content)}))
}

func (p *tab) paste(text string) {
	p.Helper()
	p.click("#open", item("paste"))
	p.fill("#pasted", text)
	p.click("#open-pasted")
}

func TestBadInputGetsTheMessageOfTheCLIAndKeepsTheRun(t *testing.T) {
	p := atEndOf(t, led)
	before, good := p.picture(), traceFile(t, led)
	flipped := slices.Clone(good)
	flipped[len(flipped)/2] ^= 1
	for name, content := range map[string][]byte{
		"empty": nil, "short": good[:len(good)/2], "flipped": flipped, "extra": append(slices.Clone(good), 0),
		"huge": {0xdd, 0xff, 0xff, 0xff, 0xff}, "deep": bytes.Repeat([]byte{0x91}, 100_000), "text": []byte(`{"ev":"state","node":1,"term":"3a"}`),
	} {
		_, err := load.Read(name, bytes.NewReader(content), new(tracetest.Runs), load.Options{})
		p.upload(name, content)
		p.see("#notice .error", err.Error())
	}

	link := eval[string](p, "app.link()")
	link = link[:len(link)-9]
	_, _, err := load.Link(link, load.Options{})
	p.paste(link)
	p.see("#notice .error", err.Error())
	if p.picture() != before {
		t.Error("the run has changed")
	}

	p.visit(link)
	p.see("#notice .error", err.Error())
	p.until("app.playing")
}

func TestOpeningAFile(t *testing.T) {
	p := openPage(t, "")
	drag := &input.DragData{Items: []*input.DragDataItem{}, Files: []string{p.save("lab.jsonl", []byte(twoLeadersInTerm))}, DragOperationsMask: 1}
	for _, kind := range []input.DispatchDragEventType{"dragEnter", "dragOver", "drop"} {
		p.check(chromedp.Call(p.ctx, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: 300, Y: 300, Data: drag}))
	}
	for range 2 {
		p.see("#checks", "1 violated")
		p.see("#cluster", "alpha")
		p.see("#actions", "This is a recorded trace")
		p.reload()
	}

	p.paste("=== RUN TestGood\n" + strings.SplitAfter(twoLeadersInTerm, "\n")[0] + "=== RUN TestBad\n" + twoLeadersInTerm)
	p.see("dialog", "TestGood")
	p.click(".choices button:first-child")
	p.see("#story", "alpha and beta were both leader in term 1")

	p.paste(`{"ev":"state","node":1,"term":4,"role":"candidate"}`)
	p.see("#story", "The trace shows only one node")

	p.upload("cut.jsonl", []byte(twoLeadersInTerm+"\n"+`{"ev":"state","node":"alp`))
	p.see("#notice .error", "is not valid JSON")
	p.see("#story", "alpha and beta were both leader in term 1")

	p.upload("run.msgpack", traceFile(t, led))
	p.see("#logs", "x=1")
	p.click(button("crash-leader"))
	p.did("put x 1 at S1", "crash S1")
}

func TestOpeningCanBeCancelled(t *testing.T) {
	p := atEndOf(t, led)
	before := p.picture()
	// This takes many seconds to open, and is then refused for its size.
	p.upload("large.jsonl", bytes.Repeat([]byte(`{"ev":"note","text":""}`+"\n"), 2_000_001))
	p.until(element("#notice progress") + "?.value > 0")
	p.click("#cancel")
	p.until(`!` + element("#notice progress"))
	if p.picture() != before || p.text("#notice") != "" {
		t.Errorf("the run has changed, or the page says %q", p.text("#notice"))
	}
}

// While a long file is read, it is shown and not judged. Its end may take that picture away again.
func TestAFileIsShownWhileItIsRead(t *testing.T) {
	p := atEndOf(t, led)
	before := p.picture()
	p.run(`window.previews = [], new MutationObserver(() => document.querySelector("[data-preview]") && previews.push({
		nodes: document.querySelectorAll("#cluster .node").length,
		checks: document.querySelector("#checks .title b").textContent,
		verdicts: document.querySelectorAll("#checks :is(.holds, .later, .violated), #headline, .mark.violation").length,
	})).observe(document.querySelector("#checks"), {subtree: true, childList: true, characterData: true})`)
	file := traceFile(t, "set nodes 3\nbreak persist-vote\nset disk 30ms\ntimeout S1\nwait 20ms\nset disk 1ms\nset write-rate 100\nwait 8s")

	p.upload("cut.msgpack", file[:len(file)-1])
	p.see("#notice .error", "cut.msgpack")
	if p.drawn(); p.picture() != before {
		t.Errorf("the page shows\n%s\nand before the damaged file\n%s", p.picture(), before)
	}
	p.upload("whole.msgpack", file)
	p.see("#checks b.violated", "")
	p.click("#next-event")
	want := `{"nodes":3,"checks":"not checked yet","verdicts":0}`
	if got := eval[[]string](p, "previews.map((each) => JSON.stringify(each))"); len(got) < 2 || len(slices.Compact(got)) != 1 || got[0] != want {
		t.Errorf("meanwhile it showed %s, want %s for each file", got, want)
	}
}

func TestCopyingALinkReplacesItsRemark(t *testing.T) {
	p := atEndOf(t, led)
	p.click("#share")
	p.see("#link-status", "characters")
	p.click("#link-copy")
	p.until(`!` + element("#link-status") + `.textContent.includes("characters")`)
}

func TestAddresses(t *testing.T) {
	p := newTab(t)
	p.check(nil, os.WriteFile(filepath.Join(builtDir, "served.msgpack"), traceFile(t, led), 0o600))
	p.visit(base + "#file=served.msgpack&at=40")
	p.see("#position", "event 40 of")
	p.visit(eval[string](p, "app.link()") + "&at=50")
	p.see("#position", "event 50 of")
	p.visit(base + "#scenario=figure-8&break=commit-own-term&at=60")
	p.see("#position", "event 60 of")
	p.see("#cluster", "Rule off: commit-own-term")

	for fragment, message := range map[string]string{
		"#file=absent.msgpack": "HTTP 404", "#scenario=absent": "no scenario", "#scenario=figure-8&at=99999": "no event",
		// The test's own server, under another name.
		"#file=" + strings.Replace(base, "127.0.0.1", "localhost", 1) + "served.msgpack": "same site",
	} {
		p.run("location.hash = " + quote(fragment))
		p.see("#notice", message)
	}
}

func TestExports(t *testing.T) {
	p := atEndOf(t, led)
	for id, want := range map[string][2]string{"script": {"run.raft", "at 60ms put x 1 at S1"}, "svg": {"trace.svg", "<svg"}} {
		p.click("#export", item(id))
		if content, err := os.ReadFile(p.downloaded(want[0])); err != nil || !bytes.Contains(content, []byte(want[1])) {
			t.Errorf("%s: %v\n%s", id, err, content)
		}
	}

	p.click("#export", item("html"))
	p.visit("file://" + p.downloaded("trace.html"))
	p.see("#logs", "x=1")
	p.click(button("crash-leader"))
	p.see(`[data-node="1"]`, "down")
}

func TestOneFileNeedsNothingElse(t *testing.T) {
	p := newTab(t)
	var page bytes.Buffer
	p.check(nil, site.WriteHTML(&page, built, []byte(twoLeadersInTerm)))
	p.visit("file://" + p.save("one.html", page.Bytes()))
	p.see("#story", "alpha and beta were both leader in term 1")
	p.click("#language")
	p.see("#story", "选举安全性")
	for _, name := range []string{"rules", "lessons", "experiments"} {
		p.click("#tab-" + name)
		p.until(element("#guest > *") + "||" + element("#stage > *") + "||" + fmt.Sprint(name != "rules"))
	}
	if outside := eval[[]string](p, `performance.getEntriesByType("resource").map((r) => r.name).filter((name) => !/^(blob|data):/.test(name))`); len(outside) > 0 || p.text("#notice") != "" {
		t.Errorf("it loaded %q, and says %q", outside, p.text("#notice"))
	}
	if err := site.WriteHTML(&page, fstest.MapFS{}, nil); err == nil {
		t.Error("a site without files was packed")
	}
}

func TestTheScriptEditor(t *testing.T) {
	p := atEndOf(t, led)
	p.click("#open", item("script"))
	p.until(element("#script") + `?.value.includes("put x 1")`)
	p.fill("#script", "set nodes 3\nwait 1ms")
	p.press("\rcrsh S1")
	p.click("#run-script")
	p.see(".problems", "script:3:")
	p.see(".gutter .wrong", "3")

	p.reload()
	p.click("#open", item("script"))
	p.until(element("#script") + `?.value.includes("crsh")`)
	p.fill("#script", "set nodes 3\nexpect leaders = 2\ncrash S1")
	p.click("#run-script")
	p.see(".gutter .wrong", "2")
	p.fill("#script", "set nodes 3\ncrash S1\nwait 1s")
	p.click("#run-script")
	p.see(`[data-node="1"]`, "down")
}

func TestThePageSurvivesItsWorker(t *testing.T) {
	// A file for an export that has not begun makes the full engine panic, and this address starts with that one.
	p := openPage(t, "#file=missing")
	p.showEndOf(led)
	before := p.picture()
	p.run(`await app.send("html.file", {name: "x"}).catch(() => {})`)
	p.see("#notice", "has been restarted")
	if p.picture() != before {
		t.Error("the run has changed")
	}
	p.click("#notice button")
	p.until(element("#link") + `?.value.includes("#run=")`)
}
