package server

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
	"strings"
	"sync"
	"time"
)

// Files serves a fixed set of files from memory, by their paths, and compresses them.
type Files map[string]*asset

type asset struct {
	name, hash string
	plain      []byte
	gzipped    func() []byte
}

// NewFiles returns the files of a site.
func NewFiles(site fs.FS) (Files, error) {
	h := Files{}
	return h, fs.WalkDir(site, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(name, ".") {
			return err
		}
		content, err := fs.ReadFile(site, name)
		h.Add(name, content)
		return err
	})
}

// Add adds a file, or replaces it. It must be called before the first request.
func (h Files) Add(name string, content []byte) {
	a := &asset{name: name, plain: content, hash: fmt.Sprintf("%.12x", sha256.Sum256(content))}
	a.gzipped = sync.OnceValue(func() []byte {
		var b bytes.Buffer
		z := gzip.NewWriter(&b)
		_, _ = z.Write(content) // a Buffer takes all
		_ = z.Close()
		return b.Bytes()
	})
	h["/"+name] = a
	if name == "index.html" {
		h["/"] = a
	}
}

// acceptsGzip finds gzip in an Accept-Encoding header, unless its weight is 0.
var acceptsGzip = regexp.MustCompile(`(?i)\bgzip\s*($|,|;\s*q=(1|0\.0*[1-9]))`)

func (h Files) ServeHTTP(w http.ResponseWriter, r *http.Request) {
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
	// The build has compressed each .bin already.
	if path.Ext(a.name) != ".bin" && acceptsGzip.MatchString(r.Header.Get("Accept-Encoding")) {
		content, tag = a.gzipped(), tag+"-gzip"
		header.Set("Content-Encoding", "gzip")
	}
	header.Set("Content-Type", cmp.Or(mime.TypeByExtension(path.Ext(a.name)), "application/octet-stream"))
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
	header.Set("Vary", "Accept-Encoding")
	// The next run of this program may have another trace or release at the same address.
	header.Set("Cache-Control", "no-cache")
	if strings.HasPrefix(a.name, "release-") { // a folder that is named for its content
		header.Set("Cache-Control", "max-age=31536000, immutable")
	}
	header.Set("ETag", `"`+tag+`"`)
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
}
