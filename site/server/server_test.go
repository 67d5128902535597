package server

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/raft-playground/raft-playground/sim"
	"github.com/raft-playground/raft-playground/sim/core"
)

// counted is a Raft that knows how many of its runs are open.
type counted struct {
	sim.Raft
	open atomic.Int32
}

type countedRun struct {
	sim.Replicas
	raft *counted
}

func (c *counted) Open() (sim.Replicas, error) {
	replicas, err := c.Raft.Open()
	c.open.Add(1)
	return countedRun{replicas, c}, err
}

func (r countedRun) Close() { r.raft.open.Add(-1) }

type fixture struct {
	*testing.T
	server *Server
	raft   *counted
}

func newFixture(t *testing.T) fixture {
	raft := &counted{Raft: core.Raft}
	files := Files{}
	files.Add("index.html", []byte("<html>"))
	return fixture{t, New(files, raft, "my-raft"), raft}
}

const origin = "http://127.0.0.1:7238"

// send makes a request as the page does, but for the headers given as name and value. An empty value leaves one out.
func (f fixture) send(method, path, body string, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, origin+path, strings.NewReader(body))
	headers = append([]string{pageHeader, "1", "Origin", origin, "Sec-Fetch-Site", "same-origin"}, headers...)
	for i := 0; i < len(headers); i += 2 {
		if r.Header.Del(headers[i]); headers[i+1] != "" {
			r.Header.Set(headers[i], headers[i+1])
		}
	}
	r.Host = cmp.Or(r.Header.Get("Host"), r.Host)
	w := httptest.NewRecorder()
	f.server.ServeHTTP(w, r)
	return w
}

func (f fixture) call(id, command, body string) string {
	f.Helper()
	w := f.send("POST", "/sessions/"+id+"/"+command, body)
	answer, _ := io.ReadAll(w.Body)
	if w.Code != http.StatusOK {
		f.Errorf("%s in %s: %d %s", command, id, w.Code, answer)
	}
	return string(answer)
}

func TestOnlyThePageDrives(t *testing.T) {
	f := newFixture(t)
	for name, headers := range map[string][]string{
		"a name that was pointed here": {"Host", "site.example:7238", "Origin", "http://site.example:7238"},
		"a name that looks local":      {"Host", "127.0.0.1.example", "Origin", "http://127.0.0.1.example"},
		"another site":                 {"Sec-Fetch-Site", "cross-site", "Origin", "http://site.example"},
		"another port":                 {"Sec-Fetch-Site", "same-site", "Origin", "http://127.0.0.1:8000"},
		"another port, an old browser": {"Sec-Fetch-Site", "", "Origin", "http://127.0.0.1:8000"},
		"a sandboxed frame":            {"Sec-Fetch-Site", "", "Origin", "null"},
		"a form of an old browser":     {"Sec-Fetch-Site", "", "Origin", "", pageHeader, ""},
		"a form of this origin":        {pageHeader, ""},
	} {
		for method, path := range map[string]string{"POST": "/sessions/a/new", "DELETE": "/sessions/a"} {
			if got := f.send(method, path, "{}", headers...).Code; got != http.StatusForbidden {
				t.Errorf("%s from %s: %d", method, name, got)
			}
		}
	}
	for _, method := range []string{"GET", "OPTIONS"} {
		if w := f.send(method, "/sessions/a/new", "{}"); w.Code == http.StatusOK || w.Header().Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%s: %d %v", method, w.Code, w.Header())
		}
	}
	if len(f.server.tabs.byID) != 0 {
		t.Error("a refused request has made a session")
	}
	if w := f.send("GET", "/", ""); w.Header().Get("Content-Security-Policy") != "frame-ancestors 'self'" {
		t.Errorf("the page may be framed: %v", w.Header())
	}
	for _, host := range []string{"localhost:7238", "[::1]:7238"} {
		if got := f.send("POST", "/sessions/a/new", "{}", "Host", host, "Origin", "http://"+host).Code; got != http.StatusOK {
			t.Errorf("the page at %s: %d", host, got)
		}
	}
}

func TestBadRequests(t *testing.T) {
	f := newFixture(t)
	if got := f.send("POST", "/sessions/a/script", strings.Repeat(" ", maxRequest+1)).Code; got != http.StatusRequestEntityTooLarge {
		t.Errorf("a large request: %d", got)
	}
	if got := f.send("POST", "/sessions/"+strings.Repeat("a", 65)+"/new", "{}").Code; got != http.StatusBadRequest {
		t.Errorf("a long id: %d", got)
	}
	for _, c := range [][3]string{{"act", "{}", "error.program.no-run"}, {"search", "{}", "error.program.command"}, {"new", "[", "the arguments of new"}} {
		if answer := f.call("a", c[0], c[1]); !strings.Contains(answer, c[2]) {
			t.Errorf("%s %s: %s", c[0], c[1], answer)
		}
	}
}

func TestTabsAreApartAndBounded(t *testing.T) {
	f := newFixture(t)
	var tabs sync.WaitGroup
	for i := range maxTabs {
		tabs.Go(func() { f.call(fmt.Sprint(i), "open.script", fmt.Sprintf("{\"name\":\"a.raft\"}\nput tab %d", i)) })
	}
	tabs.Wait()
	for i := range maxTabs {
		if script := f.call(fmt.Sprint(i), "export.script", "{}"); !strings.Contains(script, fmt.Sprint("put tab ", i)) {
			t.Errorf("tab %d has %s", i, script)
		}
	}

	// A tab that leaves and comes back has only reloaded.
	f.send("DELETE", "/sessions/1", "")
	if answer := f.call("1", "resume", "{}"); answer != `{"result":true}` {
		t.Errorf("after a reload: %s", answer)
	}
	if got := f.send("POST", "/sessions/more/new", "{}").Code; got != http.StatusTooManyRequests {
		t.Errorf("one tab too many: %d", got)
	}

	f.send("DELETE", "/sessions/2", "")
	f.call("more", "new", "{}")
	f.server.tabs.byID["3"].used = time.Now().Add(-abandoned - time.Minute)
	f.call("yet-more", "new", "{}")
	if all := f.server.tabs.byID; all["2"] != nil || all["3"] != nil || f.raft.open.Load() != maxTabs {
		t.Errorf("%d runs are open, for the tabs %v", f.raft.open.Load(), all)
	}
	f.server.Close()
	if got := f.send("POST", "/sessions/1/new", "{}").Code; got != http.StatusServiceUnavailable || f.raft.open.Load() != 0 {
		t.Errorf("once closed, it answers %d, and %d runs are open", got, f.raft.open.Load())
	}
}
