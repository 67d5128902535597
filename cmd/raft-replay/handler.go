package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"regexp"
	"sync"
	"time"

	"github.com/raft-playground/raft-playground/site/server"
)

// siteHandler serves a fixed set of files from memory, by their paths.
type siteHandler map[string]*asset

type asset struct {
	name, hash string
	plain      []byte
	gzipped    func() []byte
}

func newSiteHandler(page fs.FS, traceFile []byte) (http.Handler, error) {
	h := siteHandler{}
	err := fs.WalkDir(page, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(page, name)
		h.add(name, content)
		return err
	})
	if traceFile != nil {
		h.add(servedTrace, traceFile)
	}
	h["/"] = h["/index.html"]
	return h, err
}

func (h siteHandler) add(name string, content []byte) {
	a := &asset{name: name, plain: content, hash: fmt.Sprintf("%.12x", sha256.Sum256(content))}
	a.gzipped = sync.OnceValue(func() []byte {
		var b bytes.Buffer
		z := gzip.NewWriter(&b)
		_, _ = z.Write(content) // a Buffer takes all
		_ = z.Close()
		return b.Bytes()
	})
	h["/"+name] = a
	go a.gzipped() // so that the first visit does not wait for the wasm
}

// acceptsGzip finds gzip in an Accept-Encoding header, unless its weight is 0.
var acceptsGzip = regexp.MustCompile(`(?i)\bgzip\s*($|,|;\s*q=(1|0\.0*[1-9]))`)

func (h siteHandler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	a, header := h[r.URL.Path], w.Header()
	switch {
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		header.Set("Allow", "GET, HEAD")
		http.Error(w, "This server only serves the playground's files.", http.StatusMethodNotAllowed)
		return
	case a == nil:
		http.NotFound(w, r)
		return
	}
	content, tag := a.plain, a.hash
	if acceptsGzip.MatchString(r.Header.Get("Accept-Encoding")) {
		content, tag = a.gzipped(), tag+"-gzip"
		header.Set("Content-Encoding", "gzip")
	}
	header.Set("Content-Type", cmp.Or(mime.TypeByExtension(path.Ext(a.name)), "application/octet-stream"))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Vary", "Accept-Encoding")
	// The next run of this program may have another trace or release at the same address.
	header.Set("Cache-Control", "no-cache")
	header.Set("ETag", `"`+tag+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}

// localOnly refuses requests for another host's name. A page elsewhere could
// otherwise point its own name at this computer, and read the trace.
func localOnly(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !server.IsLoopback(r.Host) {
			http.Error(w, "This server answers only to localhost. To serve others, start it with --addr 0.0.0.0:PORT.", http.StatusForbidden)
			return
		}
		next.ServeHTTP(w, r)
	})
}
