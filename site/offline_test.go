package site_test

// These tests are about later visits: without a network, and after a new release.

import (
	"bytes"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
)

// These expressions give the files that the browser keeps, their releases, the release that opens offline, and the running one.
const (
	keptFiles   = `(await (await caches.open((await caches.keys())[0])).keys()).map(({url}) => url)`
	keptFolders = `[...new Set(` + keptFiles + `.join().match(/release-\w+/g))].sort()`
	keptFolder  = `(await (await caches.match(location.pathname))?.text())?.match(/release-\w+/)[0]`
	ownFolder   = `document.querySelector("script[type=module]").src.match(/release-\w+/)[0]`
)

// keptOffline waits until the release that is running is the one that opens offline.
func (p *tab) keptOffline() {
	p.Helper()
	p.until(keptFolder + " === " + ownFolder + " && navigator.serviceWorker.controller")
}

// offline cuts the host off, and empties the browser's ordinary cache.
func (p *tab) offline(h *webHost) {
	h.refuse("/")
	p.check(chromedp.Call(p.ctx, network.ClearBrowserCache, cdp.Empty{}))
}

// beforeLoad runs a script at the start of each later visit.
func (p *tab) beforeLoad(script string) {
	p.check(chromedp.Call(p.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script}))
}

// release returns the site as if it were another release, whose folder is "release-" and a name.
func release(t *testing.T, name string) fstest.MapFS {
	folders, _ := fs.Glob(built, "release-*")
	site, from, to := fstest.MapFS{}, folders[0], "release-"+name
	err := fs.WalkDir(built, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(built, path)
		if strings.HasSuffix(path, ".html") {
			content = bytes.ReplaceAll(content, []byte(from), []byte(to))
		}
		site[strings.Replace(path, from, to, 1)] = &fstest.MapFile{Data: content}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return site
}

func TestASecondVisitNeedsNoNetwork(t *testing.T) {
	site := release(t, "a")
	site["runs/lab.jsonl"] = &fstest.MapFile{Data: []byte(twoLeadersInTerm)}
	h, p := newWebHost(t, site), newTab(t)
	p.visit(h.url)
	p.keptOffline()

	h.traffic()
	p.beforeLoad(`{ const wait = setTimeout; window.setTimeout = (run, ms, ...rest) => ms < 30000 || !ms ? wait(run, ms, ...rest) : window.skipRespite = run }`)
	p.visit(h.url)
	if asked, _ := h.traffic(); slices.ContainsFunc(asked, func(name string) bool { return name != "/" && name != "service-worker.js" }) {
		t.Errorf("a second visit asks for %q, and not only whether there is a new release", asked)
	}

	p.offline(h)
	p.visit(h.url + "#lesson=replication")
	p.atStep(1)
	p.click("#tab-play", button("write"))
	p.did("put x 1")

	// What is loaded on demand follows after a while. A trace beside the page is never kept.
	h.refuse("")
	p.visit(h.url)
	p.until("window.skipRespite")
	p.run("skipRespite()")
	p.until(keptFiles + `.join().includes("full-engine")`)
	p.visit(h.url + "#file=runs/lab.jsonl")
	p.offline(h)
	p.visit(h.url + "#file=runs/lab.jsonl&lang=zh")
	p.see("#notice .error", "runs/lab.jsonl")
	p.upload("two.jsonl", []byte(twoLeadersInTerm))
	p.see("#story", "选举安全性")
}

func TestReleasesAreNeverMixed(t *testing.T) {
	h, old := newWebHost(t, release(t, "a")), newTab(t)
	old.visit(h.url)
	old.keptOffline()
	old.showEndOf(led)
	old.click(button("crash-leader"))

	// A release that did not arrive whole is not the one that opens offline.
	h.publish(release(t, "b"))
	h.refuse("-engine")
	p := old.sibling("")
	p.do(chromedp.Navigate(h.url))
	p.see("#loading", "could not be loaded")
	p.offline(h)
	p.visit(h.url)
	if got := eval[string](p, ownFolder); got != "release-a" {
		t.Errorf("offline, %s opens", got)
	}

	h.refuse("")
	p.visit(h.url)
	p.keptOffline()
	if got := eval[string](p, ownFolder); got != "release-b" {
		t.Errorf("after an update, %s opens", got)
	}

	// The old tab does not take the new release's engine.
	old.toFront()
	old.upload("two.jsonl", []byte(twoLeadersInTerm))
	old.see("#notice .error", "The site has been updated")
	old.reload()
	old.see(`#cluster [data-node="1"]`, "down")
	old.upload("two.jsonl", []byte(twoLeadersInTerm))
	old.see("#story", "alpha and beta were both leader in term 1")

	h.publish(release(t, "c"))
	old.visit(h.url)
	old.until(keptFolders + `.join() === "release-b,release-c"`)
}

func TestThePageWorksWhereNothingCanBeKept(t *testing.T) {
	for name, script := range map[string]string{
		"plain HTTP":  `delete Navigator.prototype.serviceWorker; delete window.caches`,
		"a full disk": `if (window.Cache) Cache.prototype.put = () => Promise.reject(new DOMException("full", "QuotaExceededError"))`,
	} {
		t.Run(name, func(t *testing.T) {
			p := newTab(t)
			p.beforeLoad(script)
			p.visit(base)
			p.upload("two.jsonl", []byte(twoLeadersInTerm))
			p.see("#story", "alpha and beta were both leader in term 1")
			if notice := p.text("#notice"); notice != "" {
				t.Errorf("it says %q", notice)
			}
		})
	}
}

func TestTheOfflineCopyDoesNotHideAProgram(t *testing.T) {
	h, p := newHost(t, ""), newTab(t)
	p.visit(h.url)
	p.keptOffline()
	h.serve(pythonRaft)
	p.visit(h.url)
	p.see("#subject", "The nodes are your program")
	h.serve("")
	p.visit(h.url)
	p.until(`app.frame.run.nodes === "ours"`)
}
