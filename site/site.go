// Package site holds the playground's page. The page draws frames and sends
// commands, and knows no rule of Raft.
package site

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"path"

	"github.com/raft-playground/raft-playground/site/onefile"
)

//go:embed all:built
var embedded embed.FS

// Files returns the site that "make page" built from the folder static. It has no
// index.html unless that was done before this package was compiled.
func Files() fs.FS {
	files, _ := fs.Sub(embedded, "built") // the name is valid
	return files
}

// WriteHTML writes the site in files as one page that works offline and opens
// on traceFile, which may be in any format that the page reads.
func WriteHTML(w io.Writer, files fs.FS, traceFile []byte) error {
	release, _ := fs.Glob(files, "release-*") // the pattern is valid
	if len(release) != 1 {
		return fmt.Errorf("the site has %d releases, expected one", len(release))
	}
	have := map[string][]byte{}
	for _, name := range onefile.Files {
		var err error
		if have[name], err = fs.ReadFile(files, path.Join(release[0], name)); err != nil {
			return fmt.Errorf("the page is incomplete: %w", err)
		}
	}
	return onefile.Write(w, have, traceFile)
}
