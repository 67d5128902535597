package trace_test

import (
	"bytes"
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/raft-playground/raft-playground/sim/script"
	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/check"
)

var update = flag.Bool("update", false, "store the files that a new script of the corpus lacks")

func record(t failer, path string) *trace.Trace {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	script, err := script.Parse(strings.TrimSuffix(filepath.Base(path), ".raft"), string(text))
	must(t, err)
	run, player, err := script.Record()
	must(t, err)
	must(t, errors.Join(player.Failures...))
	return run
}

func open(t *testing.T, path string) *trace.Trace {
	t.Helper()
	file, err := os.ReadFile(path)
	must(t, err)
	run, err := decode(file)
	must(t, err)
	return run
}

func openLink(t *testing.T, path string) *trace.Link {
	t.Helper()
	text, err := os.ReadFile(path)
	must(t, err)
	link, err := trace.ParseLink(string(text))
	must(t, err)
	return link
}

// TestCorpus holds the promise of the formats. For each NAME.raft:
//
//   - NAME.msgpack and NAME.exact hold its events as a file and as a link.
//   - NAME.link holds its recipe, and so pins what that gives.
//
// Every later release must open them as the same run, so -update never replaces them.
func TestCorpus(t *testing.T) {
	for name, violated := range map[string][]string{
		"small":      nil,
		"faults":     nil,
		"membership": nil,
		"leases":     nil,
		"overwrite":  {"commit-quorum", "leader-completeness", "commit-kept", "state-machine-safety"},
	} {
		t.Run(name, func(t *testing.T) {
			path := "testdata/corpus/" + name
			fresh := record(t, path+".raft")
			if *update {
				store(t, path, fresh)
			}

			file, exact := open(t, path+".msgpack"), openLink(t, path+".exact")
			if !bytes.Equal(encode(t, file), encode(t, exact.Trace)) || file.Fingerprint() != exact.Fingerprint {
				t.Error("the stored file and link no longer read as the same run")
			}
			report, err := check.Run(file)
			must(t, err)
			var got []string
			for _, v := range report.Violations {
				got = append(got, v.Invariant)
			}
			if !slices.Equal(got, violated) {
				t.Errorf("the stored file violates %v, want %v", got, violated)
			}

			link := openLink(t, path+".link")
			replayed, err := script.Replay(link.Recipe)
			must(t, err)
			if replayed.Fingerprint() != link.Fingerprint {
				t.Error("the stored recipe gives another run: every link that was shared may have stopped working")
			}
			if fresh.Fingerprint() != link.Fingerprint {
				t.Error("the script gives another run")
			}
		})
	}
}

func store(t *testing.T, path string, run *trace.Trace) {
	link := func(base string, exact bool) []byte {
		text, err := run.Link(base, run.PositionAfter(run.Len()/2), exact)
		must(t, err)
		return []byte(strings.TrimPrefix(text, base) + "\n")
	}
	if _, err := os.Stat(path + ".msgpack"); errors.Is(err, fs.ErrNotExist) {
		// An address this long leaves no room for events.
		must(t, os.WriteFile(path+".link", link(strings.Repeat("x", trace.ShortLink), false), 0o666))
		must(t, os.WriteFile(path+".msgpack", encode(t, run), 0o666))
		must(t, os.WriteFile(path+".exact", link("", true), 0o666))
	}
}
