package site_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/raft-playground/raft-playground/sim/program"
	"github.com/raft-playground/raft-playground/site/server"
)

const pythonRaft = "python3 ../sim/program/example/raft.py"

// host is one address, at which one "raft-replay serve" can follow another.
type host struct {
	testing.TB
	url     string
	handler atomic.Pointer[http.Handler]
}

func newHost(t testing.TB, command string) *host {
	h := &host{TB: t}
	h.serve(command)
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		(*h.handler.Load()).ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	h.url = web.URL + "/"
	return h
}

// serve starts anew, with a program or for "" without.
func (h *host) serve(command string) {
	h.Helper()
	files, err := server.NewFiles(built)
	if err != nil {
		h.Fatal(err)
	}
	var handler http.Handler = files
	if command != "" {
		raft, err := program.Start(h.Context(), command, program.DefaultLimits)
		if err != nil {
			h.Fatalf("this test needs python3: %v", err)
		}
		h.Cleanup(raft.Close)
		handler = server.New(files, raft, command)
	}
	h.handler.Store(&handler)
}

func TestPlayingWithAProgram(t *testing.T) {
	h, p := newHost(t, pythonRaft), newTab(t)
	p.visit(h.url)
	p.see("#subject", "The nodes are your program")
	p.see("#subject", pythonRaft)
	p.see("#cluster", "★ leader")
	p.click("#play", button("crash-leader"))
	p.playUntil(`f.scene.leader && f.scene.nodes[f.scene.leader - 1].role === "leader"`)
	p.click("#more")
	if menu := p.text("#menu"); strings.Contains(menu, "Add") || p.text("#tabs:not([hidden])") != "" {
		t.Errorf("it offers what is only for our Raft: %s %s", menu, p.text("#tabs"))
	}
	p.click(item("partition"), `#dialog [value="S1"]`, `#dialog [value="S2"]`, "#confirm")
	p.until("app.frame.scene.groups === 2")
	p.did("partition S1 S2")
	p.accessible()

	p.click("#previous-note", "#previous-note", button("write"))
	p.see("#notice", "a new branch")
	if script := p.script(); !strings.Contains(script, " crash ") || strings.Contains(script, "partition") {
		t.Errorf("the branch should have the crash and not the partition:\n%s", script)
	}

	// Another tab has a session of its own, and a reload brings this one back.
	want := p.picture()
	other := newTab(t)
	other.visit(h.url)
	other.click(button("write"))
	if p.reload(); p.picture() != want || eval[int](p, "app.frame.run.branches.length") != 2 {
		t.Errorf("after a reload it shows\n%s\nwant\n%s", p.picture(), want)
	}

	// A link holds the events, and opens where there is no program.
	p.click("#share")
	p.until(element("#link") + "?.value")
	other.visit(base + strings.TrimPrefix(eval[string](p, element("#link")+".value"), h.url))
	if other.see("#actions", "somebody's own Raft"); other.picture() != want {
		t.Errorf("the link shows\n%s\nwant\n%s", other.picture(), want)
	}
	p.press("\x1b")

	// A server that is started anew gets the actions from the tab.
	h.serve(pythonRaft)
	p.run(`app.send("catalogue")`)
	p.see("#notice", "played again")
	if p.drawn(); p.picture() != want {
		t.Errorf("on a new server it shows\n%s\nwant\n%s", p.picture(), want)
	}
	p.run(`await app.send("branch", {index: 0})`)
	p.did("partition S1 S2")
}

func TestAProgramAndOurRaftAreKeptApart(t *testing.T) {
	h, p := newHost(t, ""), newTab(t)
	p.visit(h.url)
	p.showEndOf(led)
	ours, link := p.picture(), eval[string](p, "app.link()")

	h.serve(pythonRaft)
	p.reload()
	p.see("#subject", "The nodes are your program")
	if script := p.script(); strings.Contains(script, "put") {
		t.Errorf("our Raft's run was played on the program:\n%s", script)
	}
	p.click("#play", nodeAt(3), button("crash"))
	theirs := p.picture()

	for _, address := range []string{link, h.url + "#lessons"} {
		p.run("location.href = " + quote(address))
		if p.see("#subject", "The built-in Raft"); address == link && p.picture() != ours {
			t.Errorf("the link shows\n%s\nwant\n%s", p.picture(), ours)
		}
		p.reload()
		p.click("#back-to-program")
		if p.see("#subject", "The nodes are your program"); p.picture() != theirs {
			t.Errorf("back from %.40s, it shows\n%s\nwant\n%s", address, p.picture(), theirs)
		}
	}

	h.serve("")
	if p.reload(); p.picture() != ours {
		t.Errorf("without the program again, it shows\n%s\nwant\n%s", p.picture(), ours)
	}
}

func TestAProgramsBugAndItsFailure(t *testing.T) {
	h, p := newHost(t, pythonRaft+" --bug"), newTab(t)
	p.visit(h.url)
	p.click("#scenarios", `[data-scenario="truncate-on-conflict-only"]`)
	p.until(`app.frame.scene.checks.includes("l")`)
	p.run("app.look({speed: 1})")
	p.see("#checks b.violated", "")

	source, err := os.ReadFile("../sim/program/example/raft.py")
	p.check(nil, err)
	failing := p.save("raft.py", []byte(strings.Replace(string(source), `node.propose(given["data"])`, `sys.exit("<b>no</b> writes")`, 1)))
	p.visit(newHost(t, "python3 "+quote(failing)).url)
	p.upload("write.raft", []byte("wait 1s\nput x 1\nwait 1s\n"))
	p.see("#story .stderr", "<b>no</b> writes")
	p.see("#actions", "Go back in time")
	p.accessible()

	p.click("#export", item("html"))
	exported := p.downloaded("trace.html")
	if page, _ := os.ReadFile(exported); strings.Contains(string(page), failing) {
		t.Error("the exported page names the program")
	}
	p.visit("file://" + exported)
	p.see("#story .stderr", "<b>no</b> writes")
	p.see("#tabs", "Lessons")
}

func TestAnotherOriginCannotFrameAProgram(t *testing.T) {
	h, p := newHost(t, pythonRaft), newTab(t)
	framing := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = w.Write([]byte(`<!doctype html><iframe src="` + h.url + `" onload="window.loaded = true"></iframe>`))
	}))
	defer framing.Close()
	var scripts atomic.Int32
	inner := *h.handler.Load()
	h.handler.Store(new(http.Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/page.js") {
			scripts.Add(1)
		}
		inner.ServeHTTP(w, r)
	}))))
	p.do(chromedp.Navigate(framing.URL))
	if p.until("window.loaded"); scripts.Load() != 0 {
		t.Error("the page has loaded in the frame")
	}
	if p.visit(h.url); scripts.Load() == 0 {
		t.Error("the page was not seen to load outside the frame either")
	}
}
