package site_test

import (
	"io/fs"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/raft-playground/raft-playground/site/server"
)

// webHost is a static host that gzips, and that a test can slow down, cut off or update.
type webHost struct {
	testing.TB
	url string

	mu      sync.Mutex
	files   http.Handler
	engines chan struct{} // they are served once it is closed
	refuses string        // it hangs up on each path that has this in it
	asked   []string
	bytes   int
}

func newWebHost(t testing.TB, site fs.FS) *webHost {
	h := &webHost{TB: t}
	h.publish(site)
	h.holdEngines()()
	web := httptest.NewServer(http.StripPrefix("/raft", h))
	t.Cleanup(func() {
		web.CloseClientConnections()
		web.Close()
	})
	h.url = web.URL + "/raft/"
	return h
}

func (h *webHost) locked(do func()) {
	h.mu.Lock()
	defer h.mu.Unlock()
	do()
}

func (h *webHost) publish(site fs.FS) {
	files, err := server.NewFiles(site)
	if err != nil {
		h.Fatal(err)
	}
	h.locked(func() { h.files = files })
}

// holdEngines makes each request for an engine wait, until release is called.
func (h *webHost) holdEngines() (release func()) {
	engines := make(chan struct{})
	h.locked(func() { h.engines = engines })
	return func() { close(engines) }
}

// refuse makes the host hang up on each path that has a text in it: "/" for all, and "" for none.
func (h *webHost) refuse(text string) { h.locked(func() { h.refuses = text }) }

// traffic returns the names that were asked for since the last call, and the bytes of the answers.
func (h *webHost) traffic() (names []string, bytes int) {
	h.locked(func() { names, bytes, h.asked, h.bytes = slices.Sorted(slices.Values(h.asked)), h.bytes, nil, 0 })
	return names, bytes
}

func (h *webHost) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	h.mu.Lock()
	files, engines, refuses := h.files, h.engines, h.refuses
	h.asked = append(h.asked, path.Base(r.URL.Path))
	h.mu.Unlock()
	if refuses != "" && strings.Contains(r.URL.Path, refuses) {
		panic(http.ErrAbortHandler)
	}
	if strings.HasSuffix(r.URL.Path, "-engine.bin") {
		select {
		case <-engines:
		case <-r.Context().Done():
			return
		}
	}
	files.ServeHTTP(counting{w, h}, r)
}

type counting struct {
	http.ResponseWriter
	host *webHost
}

func (c counting) Write(p []byte) (int, error) {
	c.host.locked(func() { c.host.bytes += len(p) })
	return c.ResponseWriter.Write(p)
}
