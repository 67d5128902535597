package site_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	_ "github.com/raft-playground/raft-playground/site/session" // for the wordings of all that it links
)

// The words about a run have their own tests, in trace/words.
func TestThePagesOwnWordsAreInBothLanguages(t *testing.T) {
	p := openPage(t, "")
	strs := func(files ...string) map[string]string {
		all := map[string]string{}
		for _, file := range files {
			maps.Copy(all, eval[map[string]string](p, `(await import(new URL("/source/lang/`+file+`.js", location))).default`))
		}
		return all
	}
	en, zh := strs("en", "en-work"), strs("zh", "zh-work")
	shared := strs("en-catalogue")

	var needed []string
	static := os.DirFS("static")
	views, _ := fs.Glob(static, "views/*.js")
	modules, _ := fs.Glob(static, "*.js")
	for _, name := range append(views, modules...) {
		source, _ := fs.ReadFile(static, name)
		for _, m := range regexp.MustCompile(`(?:\bt\(|key: |phrase\(|openDialog\()"([\w.-]+)"`).FindAllSubmatch(source, -1) {
			needed = append(needed, string(m[1]))
		}
	}
	for _, key := range needed {
		if en[key] == "" && shared[key] == "" {
			t.Errorf("%s has no English", key)
		}
	}

	values := func(wording string) []string {
		return slices.Compact(slices.Sorted(slices.Values(regexp.MustCompile(`\{\w+`).FindAllString(wording, -1))))
	}
	for key, english := range en {
		if chinese, found := zh[key]; !found {
			t.Errorf("%s has no Chinese: %s", key, english)
		} else if !slices.Equal(values(english), values(chinese)) {
			t.Errorf("%s has other values in Chinese: %s", key, english)
		}
		delete(zh, key)
	}
	for key := range zh {
		t.Errorf("%s has only Chinese", key)
	}

	p.showEndOf(led)
	p.click("#language", `[data-cell="1-2"]`)
	p.see("#story", "它数到 S1")
	p.reload()
	p.see("#cluster", "领导者")
}

func TestTheKeyboardAlone(t *testing.T) {
	p := atEndOf(t, led)
	p.press("w2t")
	p.see("#narrator", "S2")
	p.press("3cc4i" + kb.Escape + "hp")
	p.press(kb.Tab + kb.Tab + " " + kb.Enter) // past the dialog's frame to the first node
	p.until(`!` + element("dialog[open]"))
	p.press("m")
	p.see("#story", " from ")
	p.did("put x 2", "timeout S2", "crash S3", "restart S3", "isolate S4", "heal", "partition S1")

	// Tab reaches a node, an entry and a check, and Enter asks about each.
	for _, c := range [][2]string{{`[data-node="5"]`, "S5"}, {`[data-cell="1-1"]`, "entry 1"}, {"[data-check=election-safety]", "No term has two leaders"}} {
		for i := 0; !eval[bool](p, "document.activeElement.matches("+quote(c[0])+")"); i++ {
			if p.press(kb.Tab); i == 80 {
				t.Fatalf("Tab does not reach %s", c[0])
			}
		}
		p.press(kb.Enter)
		p.see("#story", c[1])
	}

	// After a click, Space plays and does not press that button again.
	p.click("#zoom-in")
	p.press(" ")
	p.until("app.playing && app.frame.diagram.span === 300000")
	p.press("?")
	p.see("dialog", "Play or pause")
}

func TestReducedMotion(t *testing.T) {
	p := atEndOf(t, "set delay 30ms\ntimeout S1\nwait 4ms")
	places := func() int {
		seen := map[string]bool{}
		for _, time := range []int{3000, 3500, 4000} {
			p.run(fmt.Sprintf("await app.seek({time: %d})", time))
			seen[eval[string](p, element("[data-message]")+`.getAttribute("transform")`)] = true
		}
		return len(seen)
	}
	gliding := places()
	p.prefer("prefers-reduced-motion", "reduce")
	p.run("await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
	if still := places(); gliding != 3 || still != 1 {
		t.Errorf("a message is in %d places with motion, and %d without", gliding, still)
	}
}

func TestTextFromATraceStaysText(t *testing.T) {
	const markup = `<b id=x>`
	p := openPage(t, "")
	p.upload("markup.jsonl", []byte(strings.ReplaceAll(`{"ev":"state","node":"@","term":1,"role":"leader","log":[{"term":1,"data":"@"}]}
{"ev":"call","client":"@","op":"put","key":"@","value":"{node}"}
{"ev":"send","node":"@","id":1,"to":"b","type":"@","@":"@"}
{"ev":"note","text":"@"}`, "@", markup)))
	for _, place := range []string{"#cluster", "#logs", "#story", "#diagram"} {
		p.see(place, markup)
	}
	p.click(`[data-cell="1-1"]`, "[data-client] rect")
	p.see("#story", markup+` "{node}"`)
	if eval[bool](p, element("#x")+" !== null") {
		t.Error("the text became an element")
	}
	if policy := eval[string](p, element("meta[http-equiv]")+".content"); !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "'unsafe-") {
		t.Errorf("the policy is %q", policy)
	}
}
