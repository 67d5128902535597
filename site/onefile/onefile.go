// Package onefile packs the page and a trace into one HTML file, for the CLI
// and for the page itself. It is apart from package site because the wasm
// cannot hold a copy of itself, and it reads no file: callers bring them.
package onefile

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

const (
	index    = "index.html"
	unpacker = "unpack.js"
	// browserCheck runs unpacked, since it is for browsers that cannot unpack.
	browserCheck = "browser-check.js"
	// traceName is the name under which the page looks for a packed trace.
	traceName = "trace"
)

// Files names what an export needs of a release. Its only engine is the full one.
var Files = []string{index, unpacker, browserCheck, "page.js", "page.css", "chinese.js", "worker.js", "decoder.js", "full-engine.bin"}

// Write writes index.html with its links to other files replaced by the files
// themselves, each gzipped and in base64, and the script that unpacks them.
func Write(w io.Writer, files map[string][]byte, traceFile []byte) error {
	before, rest, opened := bytes.Cut(files[index], []byte("<!-- files -->"))
	_, after, closed := bytes.Cut(rest, []byte("<!-- /files -->"))
	if !opened || !closed {
		return errors.New(index + " does not mark where it links to its files")
	}
	all := maps.Clone(files)
	all[traceName] = traceFile

	out := bytes.NewBuffer(slices.Clone(before))
	for _, name := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintf(out, "<script type=\"application/gzip\" data-file=%q>", name)
		text := base64.NewEncoder(base64.StdEncoding, out)
		z := gzip.NewWriter(text)
		_, err := z.Write(all[name])
		if err = errors.Join(err, z.Close(), text.Close()); err != nil {
			return err
		}
		out.WriteString("</script>\n")
	}
	fmt.Fprintf(out, "<script>%s</script><script>%s</script>%s", files[browserCheck], files[unpacker], after)
	_, err := out.WriteTo(w)
	return err
}
