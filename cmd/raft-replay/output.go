package main

import (
	"bufio"
	"compress/gzip"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/raft-playground/raft-playground/trace"
	"github.com/raft-playground/raft-playground/trace/jsonl"
)

// checkOutput tells, before any work is done, why a file may not be written.
func checkOutput(path string, kind fileKind, inputs ...string) error {
	if path == "" || path == "-" {
		return nil
	}
	if named := kindByName(path); named != "" && named != kind {
		return writeError(path, fmt.Errorf("the name is for %s, but the output is %s. Give the output another name", named, kind))
	}
	existing, err := os.Stat(path)
	if err != nil {
		_, err = os.Stat(filepath.Dir(path))
		return writeError(path, err)
	}
	if existing.IsDir() {
		return writeError(path, errors.New("it is a folder"))
	}
	for _, input := range inputs {
		source, err := os.Stat(input)
		if input == "-" {
			source, err = os.Stdin.Stat()
		}
		if err == nil && os.SameFile(existing, source) && existing.Mode().IsRegular() {
			return writeError(path, errors.New("it is also an input. Give the output another name"))
		}
	}
	if !existing.Mode().IsRegular() {
		return nil
	}
	if held := kindByContent(path); held != "" && held != kind {
		return writeError(path, fmt.Errorf("it contains %s, which %s would overwrite. Give the output another name, or remove the file first", held, kind))
	}
	return nil
}

func writeError(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write %s: %w", path, withoutPath(err))
}

// withoutPath drops the system call and the path from an error of package os.
func withoutPath(err error) error {
	if pathErr, ok := err.(*fs.PathError); ok { //nolint:errorlint // what wraps one has more to say
		return pathErr.Err
	}
	return err
}

// writeFile makes a file of what write gives, whole or not at all. The path "-"
// is standard output. Call checkOutput first.
func writeFile(path string, write func(io.Writer) error) error {
	if path == "-" {
		return buffered(&stdout, write)
	}
	target := path
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		target = resolved
	}
	old, err := os.Stat(target)
	exists := err == nil
	if exists && !old.Mode().IsRegular() {
		// A device or a pipe must not be replaced by a file.
		f, err := os.OpenFile(target, os.O_WRONLY, 0)
		if err != nil {
			return writeError(path, err)
		}
		return errors.Join(buffered(f, write), f.Close())
	}

	draft := filepath.Join(filepath.Dir(target), ".raft-replay-"+rand.Text())
	defer removeOnInterrupt(draft)()
	mode := fs.FileMode(0o666)
	if exists {
		mode = old.Mode().Perm()
	}
	f, err := os.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return writeError(path, err)
	}
	defer os.Remove(draft)
	if err := errors.Join(buffered(f, write), f.Sync(), f.Close()); err != nil {
		return err
	}
	return writeError(path, os.Rename(draft, target))
}

func buffered(w io.Writer, write func(io.Writer) error) error {
	b := bufio.NewWriterSize(w, 64<<10)
	if err := write(b); err != nil {
		return err
	}
	return b.Flush()
}

// removeOnInterrupt makes the signals that end a program remove a file first, until
// stop is called.
func removeOnInterrupt(path string) (stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM, syscall.SIGQUIT, syscall.SIGPIPE)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		if _, signalled := <-signals; signalled {
			os.Remove(path)
			os.Exit(int(interrupted))
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

// The endings of trace files, which may have ".gz" after them.
const (
	msgpackEnding = ".msgpack"
	jsonlEnding   = ".jsonl"
)

func ending(path string) string {
	return filepath.Ext(strings.TrimSuffix(strings.ToLower(path), ".gz"))
}

func isTraceFile(path string) bool {
	return ending(path) == msgpackEnding || ending(path) == jsonlEnding
}

// writeTrace writes the runs that source gives: as JSON Lines if the path ends
// that way, and otherwise as msgpack.
func writeTrace(path string, source func(trace.Sink) error) error {
	encode := func(w io.Writer) error {
		var out interface {
			trace.Sink
			io.Closer
		} = trace.NewWriter(w)
		if ending(path) == jsonlEnding {
			out = jsonl.NewWriter(w)
		}
		if err := source(out); err != nil {
			return err
		}
		return out.Close()
	}
	return writeFile(path, func(w io.Writer) error {
		if !strings.EqualFold(filepath.Ext(path), ".gz") {
			return encode(w)
		}
		z := gzip.NewWriter(w)
		return errors.Join(encode(z), z.Close())
	})
}
