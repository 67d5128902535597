//go:build unix

package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/tracetest"
)

// serving is a running "raft-replay serve", on a free port.
type serving struct {
	*exec.Cmd
	url, fragment string
	stderr        bytes.Buffer
}

func startServer(t *testing.T, cmd *exec.Cmd) *serving {
	t.Helper()
	s := &serving{Cmd: cmd}
	cmd.Args, cmd.Stderr = append(cmd.Args, "--addr", "127.0.0.1:0"), &s.stderr
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _, _ = cmd.Process.Kill(), cmd.Wait() })
	line, err := bufio.NewReader(out).ReadString('\n')
	if err != nil {
		t.Fatalf("serve printed no address: %v\n%s", cmd.Wait(), &s.stderr)
	}
	s.url, s.fragment, _ = strings.Cut(strings.TrimSpace(line), "#")
	return s
}

type response struct {
	status int
	header http.Header
	body   []byte
}

// request sends just the headers given, as name and value in turn.
func (s *serving) request(t *testing.T, method, path string, headers ...string) response {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), method, s.url+path, nil)
	must(t, err)
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	req.Host = req.Header.Get("Host")
	res, err := (&http.Transport{DisableCompression: true, DisableKeepAlives: true}).RoundTrip(req)
	must(t, err)
	defer res.Body.Close()
	body, err := io.ReadAll(res.Body)
	must(t, err)
	return response{res.StatusCode, res.Header, body}
}

func (s *serving) interrupt(t *testing.T) {
	t.Helper()
	must(t, s.Process.Signal(os.Interrupt))
	if err := s.Wait(); err != nil {
		t.Errorf("after Ctrl-C: %v\n%s", err, &s.stderr)
	}
}

const twoLeaders = `{"ev":"state","node":1,"term":1,"role":"leader"}
{"ev":"state","node":2,"term":1,"role":"leader"}
{"ev":"note","text":"later"}
`

// release returns the folder of the page's files, with its slash.
func (s *serving) release(t *testing.T) string {
	t.Helper()
	folder := regexp.MustCompile(`release-\w+/`).Find(s.request(t, "GET", "").body)
	if folder == nil {
		t.Fatal("the page names no release")
	}
	return string(folder)
}

func TestServe(t *testing.T) {
	requirePage(t)
	cmd := exec.Command("raft-replay", "serve", "lab.jsonl")
	cmd.Dir = t.TempDir()
	must(t, os.WriteFile(filepath.Join(cmd.Dir, "lab.jsonl"), []byte(twoLeaders), 0o666))
	s := startServer(t, cmd)

	var runs tracetest.Runs
	must(t, trace.Read(bytes.NewReader(s.request(t, "GET", "trace.msgpack").body), &runs))
	if want := fmt.Sprintf("file=trace.msgpack&at=%d", runs[0].Len()-1); s.fragment != want {
		t.Errorf("it opens at %q, and the violation is at %q", s.fragment, want)
	}

	if last := runs[0].Event(runs[0].Len()); last.Line != 3 || !slices.Equal(runs[0].Files, []string{"lab.jsonl"}) {
		t.Errorf("its last event is from line %d of %q", last.Line, runs[0].Files)
	}

	release := s.release(t)
	for path, want := range map[string]string{"": "no-cache", "service-worker.js": "no-cache", servedTrace: "no-cache", release + "small-engine.bin": "immutable"} {
		if got := s.request(t, "GET", path); got.status != http.StatusOK || !strings.Contains(got.header.Get("Cache-Control"), want) {
			t.Errorf("/%s: %d, %v", path, got.status, got.header)
		}
	}
	for path, want := range map[string]string{"": "text/html", release + "page.js": "javascript", release + "page.css": "text/css"} {
		plain, packed := s.request(t, "GET", path, "Accept-Encoding", "br, gzip;q=0"), s.request(t, "GET", path, "Accept-Encoding", "gzip, br")
		z, err := gzip.NewReader(bytes.NewReader(packed.body))
		must(t, err)
		unpacked, err := io.ReadAll(z)
		must(t, err)
		if !bytes.Equal(unpacked, plain.body) || !strings.Contains(packed.header.Get("Content-Type"), want) || packed.header.Get("Content-Encoding") != "gzip" {
			t.Errorf("/%s: compressed, it is something else: %v", path, packed.header)
		}
		if again := s.request(t, "GET", path, "If-None-Match", plain.header.Get("ETag")); again.status != http.StatusNotModified {
			t.Errorf("/%s: asked again, it gives %d", path, again.status)
		}
	}

	for _, c := range []struct {
		method, path, host string
		want               int
	}{
		{"GET", "lab.jsonl", "", 404}, {"GET", "../lab.jsonl", "", 404}, {"GET", release, "", 404}, {"POST", "", "", 405},
		{"HEAD", "", "localhost:9", 200}, {"GET", "", "[::1]:9", 200}, {"GET", "", "LOCALHOST", 200},
		{"GET", "trace.msgpack", "example.org", 403}, {"GET", "", "localhost.example.org:80", 403}, {"GET", "", "127.0.0.1.example.org", 403},
	} {
		if got := s.request(t, c.method, c.path, "Host", c.host).status; got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
	s.interrupt(t)
}

func TestServeShowsAViolationBeforeABrokenLine(t *testing.T) {
	requirePage(t)
	cmd := exec.Command("raft-replay", "serve", "-", "--at", "2")
	cmd.Stdin = strings.NewReader(twoLeaders + `{"ev":"state","no`)
	s := startServer(t, cmd)
	if s.interrupt(t); s.fragment != "file=trace.msgpack&at=2" || !strings.Contains(s.stderr.String(), "stdin:4") {
		t.Errorf("it opens %q, and says %s", s.fragment, &s.stderr)
	}
}

func TestServeTellsThePageWhatToSkip(t *testing.T) {
	requirePage(t)
	cmd := exec.Command("raft-replay", "serve", "-", "--skip", "election-safety")
	cmd.Stdin = strings.NewReader(twoLeaders)
	s := startServer(t, cmd)
	if s.interrupt(t); !strings.HasSuffix(s.fragment, "&skip=election-safety") {
		t.Errorf("it opens %q", s.fragment)
	}
}

func TestServeOnATakenPort(t *testing.T) {
	requirePage(t)
	taken, err := listen(":0")
	must(t, err)
	defer taken.Close()
	if !taken.Addr().(*net.TCPAddr).IP.IsLoopback() {
		t.Fatalf("an address without a host gives %s", taken.Addr())
	}
	out, err := exec.Command("raft-replay", "serve", "--addr", taken.Addr().String()).CombinedOutput()
	if exitStatus(err) != 2 || !strings.Contains(string(out), "--addr 127.0.0.1:0") {
		t.Errorf("%v\n%s", err, out)
	}
}

// awaitDraft waits until a command has begun to write a file in dir.
func awaitDraft(t *testing.T, dir string) {
	for t.Context().Err() == nil {
		if drafts, _ := filepath.Glob(filepath.Join(dir, ".raft-replay-*")); len(drafts) > 0 {
			return
		}
		time.Sleep(5 * time.Millisecond)
	}
}

func TestASignalLeavesTheOldFileAndNoDraft(t *testing.T) {
	for _, sig := range []os.Signal{os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGPIPE} {
		t.Run(sig.String(), func(t *testing.T) { signalWhileWriting(t, sig) })
	}
}

func signalWhileWriting(t *testing.T, sig os.Signal) {
	if sig == syscall.SIGHUP {
		// Under nohup the command would inherit that this signal is ignored. It inherits no handler.
		signal.Notify(make(chan os.Signal, 1), sig)
		defer signal.Reset(sig)
	}
	dir := t.TempDir()
	output := filepath.Join(dir, "out.jsonl")
	must(t, os.WriteFile(output, []byte("old"), 0o666))
	cmd := exec.Command("raft-replay", "convert", "-", "-o", output)
	_, err := cmd.StdinPipe()
	must(t, err)
	must(t, cmd.Start())
	awaitDraft(t, dir)
	must(t, cmd.Process.Signal(sig))
	status := exitStatus(cmd.Wait())
	left, _ := os.ReadDir(dir)
	if content, _ := os.ReadFile(output); status != 130 || len(left) != 1 || string(content) != "old" {
		t.Errorf("exit status %d, and it leaves %v with %q", status, left, content)
	}
}

func TestAStoppedSearchDoesNotLookGreen(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var out strings.Builder
	err := (&fuzzOptions{seeds: "1..", base: "http://localhost/"}).run(ctx, &out)
	if !errors.Is(err, interrupted) || !regexp.MustCompile(`interrupted.*: no violation in \d+ run`).MatchString(out.String()) {
		t.Errorf("%v\n%s", err, &out)
	}
}
