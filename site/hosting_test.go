package site_test

// These tests hold what docs/hosting.md promises.

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/raft-playground/raft-playground/site"
)

func TestATraceInRunsIsPublishedBesideThePage(t *testing.T) {
	p := newTab(t)
	clone := t.TempDir()
	makefile, err := filepath.Abs("../Makefile")
	p.check(nil, err)
	p.check(nil, os.CopyFS(filepath.Join(clone, "site", "built"), built))
	p.check(nil, os.Mkdir(filepath.Join(clone, "runs"), 0o700))
	p.check(nil, os.WriteFile(filepath.Join(clone, "runs", "lab3.msgpack"), traceFile(t, led), 0o600))
	// The command of the Pages workflow, but for the page, which is built already.
	if out, err := exec.Command("make", "-C", clone, "-f", makefile, "-o", "page", "dist").CombinedOutput(); err != nil {
		t.Fatalf("make dist: %v\n%s", err, out)
	}

	host := httptest.NewServer(http.StripPrefix("/raft", http.FileServer(http.Dir(filepath.Join(clone, "dist")))))
	defer host.Close()
	p.visit(host.URL + "/raft/#file=runs/lab3.msgpack&at=40")
	p.see("#position", "event 40 of")
}

func TestABrowserThatLacksAFeatureIsToldSo(t *testing.T) {
	p := openPage(t, "")
	if notice := p.text("#old-browser"); notice != "" {
		t.Errorf("with every feature, the page says %q", notice)
	}

	var oneFile bytes.Buffer
	p.check(nil, site.WriteHTML(&oneFile, built, []byte(twoLeadersInTerm)))
	p.check(chromedp.Call(p.ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{
		Source: "delete HTMLElement.prototype.showPopover",
	}))
	for _, address := range []string{base, "file://" + p.save("one.html", oneFile.Bytes())} {
		p.visit(address)
		p.see(`#old-browser [lang="en"]`, "too old")
		p.see(`#old-browser [lang="zh-Hans"]`, "版本太旧")
		p.see("#old-browser", "popover")
		p.accessible()
		p.click("#old-browser button")
		p.until("!" + element("#old-browser"))
		p.see("#checks", "Election Safety")
	}
}
