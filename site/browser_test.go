package site_test

// This file is the harness of the browser tests: one Chromium for all of them,
// the site built for the occasion, and a tab for each test.

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

var (
	chromium context.Context
	// built is the complete site, in the folder builtDir. Tests may add files to it.
	built    fs.FS
	builtDir string
	// base is the page's address, which lies under a sub-path. Its source is at /source/.
	base string
)

// patience is how long a test waits for anything, on however busy a machine.
const patience = 90 * time.Second

func TestMain(m *testing.M) {
	if err := withBrowser(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withBrowser(m *testing.M) (err error) {
	if builtDir, err = os.MkdirTemp("", "site"); err != nil {
		return err
	}
	defer os.RemoveAll(builtDir)
	if err := buildSite(builtDir); err != nil {
		return err
	}
	built = os.DirFS(builtDir)
	host := http.NewServeMux()
	host.Handle("/some/where/", http.StripPrefix("/some/where", http.FileServerFS(built)))
	host.Handle("/source/", http.StripPrefix("/source", http.FileServer(http.Dir("static"))))
	server := httptest.NewServer(host)
	defer server.Close()
	base = server.URL + "/some/where/"

	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.Flag("disable-background-networking", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("lang", "en-US"), chromedp.WSURLReadTimeout(patience))
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	defer stop()
	chromium, stop = chromedp.NewContext(allocator)
	defer stop()
	if err := chromedp.Do(chromium); err != nil {
		return fmt.Errorf("the page's tests need Chromium or Chrome on PATH: %w", err)
	}
	m.Run()
	return nil
}

func buildSite(dir string) error {
	if out, err := exec.Command("go", "run", "./build", dir).CombinedOutput(); err != nil {
		return fmt.Errorf("building the site: %w\n%s", err, out)
	}
	return nil
}

// tab is the page, with storage of its own. Its methods fail the test on an
// error, as do an uncaught exception and a breach of the content policy.
type tab struct {
	testing.TB
	ctx       context.Context
	downloads string
}

// newTab opens an empty tab of 1280×720.
func newTab(t testing.TB) *tab {
	t.Helper()
	ctx, cancel := chromedp.NewContext(chromium, chromedp.WithNewBrowserContext())
	p := &tab{t, ctx, t.TempDir()}
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	var listening sync.WaitGroup
	exceptions := chromedp.Events(ctx, runtime.ExceptionThrown)
	listening.Go(func() {
		for e, err := range exceptions {
			if err != nil {
				return
			}
			t.Errorf("uncaught in the page: %v", &chromedp.ExceptionError{ExceptionDetails: e.ExceptionDetails})
		}
	})
	t.Cleanup(func() {
		cancel()
		listening.Wait()
	})
	p.resize(1280, 720)
	p.check(chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: `addEventListener("securitypolicyviolation", (e) => reportError(new Error(e.violatedDirective + " " + e.blockedURI)))`,
	}))
	p.check(chromedp.CallBrowser(ctx, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{
		Behavior: browser.SetDownloadBehaviorBehaviorAllow, DownloadPath: p.downloads,
		BrowserContextID: chromedp.FromContext(ctx).BrowserContextID,
	}))
	return p
}

// openPage opens the page on a fragment, such as "#scenario=figure-8", or "".
func openPage(t testing.TB, fragment string) *tab {
	t.Helper()
	p := newTab(t)
	p.visit(base + fragment)
	return p
}

func (p *tab) check(_ any, err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	p.check(nil, chromedp.Do(ctx, actions...))
}

// visit loads an address afresh, and waits for the first frame.
func (p *tab) visit(address string) {
	p.Helper()
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
	p.started()
}

func (p *tab) reload() {
	p.Helper()
	p.do(chromedp.Reload())
	p.started()
}

// started waits for the page and its engine.
func (p *tab) started() {
	p.Helper()
	p.shown()
	p.until(`!("loading" in document.documentElement.dataset)`)
}

// shown waits for the first picture, and gives scripts of the tests the modules `app` and `player`.
// A benchmark may meet a release whose modules are not joined.
func (p *tab) shown() {
	p.Helper()
	p.until(`"ready" in document.documentElement.dataset`)
	p.run(`await (async ({src}) => Object.assign(window, src.endsWith("/player.js")
		? {player: await import(src), ...await import(new URL("app.js", src))}
		: await import(src)))(document.querySelector("script[type=module]"))`)
}

// eval returns the value of a JavaScript expression, which may use await.
func eval[T any](p *tab, expression string) T {
	p.Helper()
	ctx, cancel := context.WithTimeout(p.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T]("(async () => ("+expression+"))()", chromedp.EvalAwaitPromise))
	if err != nil {
		p.Fatalf("%s: %v", expression, err)
	}
	return value
}

func (p *tab) run(expression string) {
	p.Helper()
	eval[bool](p, "("+expression+"), true")
}

// until waits for a JavaScript expression to be true.
func (p *tab) until(condition string) {
	p.Helper()
	for deadline := time.Now().Add(patience); !eval[bool](p, "Boolean("+condition+")"); time.Sleep(15 * time.Millisecond) {
		if time.Now().After(deadline) {
			p.Fatalf("never true: %s\nThe page says:\n%s", condition, p.text("body"))
		}
	}
}

func quote(s string) string {
	text, _ := json.Marshal(s)
	return string(text)
}

func element(selector string) string { return "document.querySelector(" + quote(selector) + ")" }

// text returns the visible text of the first element that matches, or "".
func (p *tab) text(selector string) string {
	p.Helper()
	return eval[string](p, "((e) => e?.innerText ?? e?.textContent ?? '')("+element(selector)+")")
}

// see waits until an element is visible and has some text in it.
func (p *tab) see(selector, text string) {
	p.Helper()
	p.until("[...document.querySelectorAll(" + quote(selector) + ")].some((e) => e.checkVisibility() && (e.innerText ?? e.textContent).includes(" + quote(text) + "))")
}

type point struct{ X, Y float64 }

// centre waits until an element is enabled, at rest and not covered, and returns its middle.
func (p *tab) centre(selector string) point {
	p.Helper()
	p.until(`((e) => {
		if (!e?.checkVisibility() || e.matches(":disabled, #actions [aria-disabled=true]") || e.closest("[data-moving]")) return false;
		e.scrollIntoView({block: "nearest"});
		const box = e.getBoundingClientRect();
		window.spot = {x: box.x + box.width / 2, y: box.y + box.height / 2};
		const top = document.elementFromPoint(spot.x, spot.y);
		return (e instanceof SVGElement ? e.closest("svg") : e).contains(top);
	})(` + element(selector) + `)`)
	return eval[point](p, "spot")
}

// click clicks with the mouse, as a person would.
func (p *tab) click(selectors ...string) {
	p.Helper()
	for _, selector := range selectors {
		at := p.centre(selector)
		p.do(chromedp.MouseClickXY(at.X, at.Y))
		p.drawn()
	}
}

// press presses keys, one for each character: see package kb for the special ones.
func (p *tab) press(keys string, modifiers ...chromedp.Modifier) {
	p.Helper()
	for _, key := range keys {
		p.do(chromedp.KeyEvent(string(key), chromedp.KeyModifiers(modifiers...)))
		p.drawn()
	}
}

// drawn waits for the worker to finish what it has been asked so far.
func (p *tab) drawn() {
	p.Helper()
	p.run(`await window.app?.send("catalogue").catch(() => {})`)
}

// fill replaces the text of a field.
func (p *tab) fill(selector, text string) {
	p.Helper()
	p.click(selector)
	p.run(element(selector) + ".select()")
	p.check(chromedp.Call(p.ctx, input.InsertText, input.InsertTextParams{Text: text}))
}

func (p *tab) drag(from, to point) {
	p.Helper()
	p.do(
		chromedp.MouseEvent(chromedp.MousePressed, from.X, from.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
		chromedp.MouseEvent(chromedp.MouseMoved, to.X, to.Y, chromedp.ButtonLeft),
		chromedp.MouseEvent(chromedp.MouseReleased, to.X, to.Y, chromedp.ButtonLeft, chromedp.ClickCount(1)),
	)
	p.drawn()
}

func (p *tab) resize(width, height int64) {
	p.Helper()
	p.do(chromedp.EmulateViewport(width, height))
}

// prefer sets a media feature, such as prefers-color-scheme, and unsets the others.
func (p *tab) prefer(feature, value string) {
	p.Helper()
	p.check(chromedp.Call(p.ctx, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: feature, Value: value}}}))
}

// downloaded waits for a download, and returns its path.
func (p *tab) downloaded(name string) string {
	p.Helper()
	path := filepath.Join(p.downloads, name)
	for deadline := time.Now().Add(patience); ; time.Sleep(20 * time.Millisecond) {
		if info, err := os.Stat(path); err == nil && info.Size() > 0 {
			return path
		} else if time.Now().After(deadline) {
			p.Fatalf("%s was not downloaded. The page says: %s", name, p.text("#notice"))
		}
	}
}

// screenshot writes a PNG of the whole page.
func (p *tab) screenshot(path string) {
	p.Helper()
	p.run("await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
	p.drawn()
	p.until(`!document.querySelector("[data-moving]")`)
	picture, err := chromedp.Run(p.ctx, chromedp.FullScreenshot(100))
	p.check(nil, err)
	p.check(nil, os.WriteFile(path, picture, 0o600))
}

// accessible fails on any serious finding of axe-core in what is on the screen.
func (p *tab) accessible() {
	p.Helper()
	if !eval[bool](p, `"axe" in window`) {
		axe, err := os.ReadFile("../node_modules/axe-core/axe.min.js")
		if err != nil {
			p.Fatalf("%v: run npm ci", err)
		}
		p.do(chromedp.Evaluate[chromedp.Void](string(axe)))
	}
	for _, finding := range eval[[]string](p, `(await axe.run({resultTypes: ["violations"], preload: false})).violations
		.filter((v) => v.impact === "serious" || v.impact === "critical")
		.flatMap((v) => v.nodes.slice(0, 3).map((n) => v.id + ": " + n.html.slice(0, 200) + " " + n.failureSummary))`) {
		p.Error(finding)
	}
}
