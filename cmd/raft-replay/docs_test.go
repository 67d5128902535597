package main

// The commands that README*.md and docs/*.md show in a ```console block are run,
// and must print what is shown.
//
//   - A line that starts with "$ " is a command for bash, and "> " continues it.
//     The lines up to the next command are its standard output and error together.
//     If there are none, it must print nothing.
//   - A line "..." stands for any number of lines, or none. Within a line, "..."
//     stands for any text. Spaces at the end of a line do not count.
//   - The exit status is not checked unless the page shows it, by "$ echo $?".
//   - A block of any language with title="NAME" after that language is saved as the file NAME.
//   - Each page starts in a folder of its own, in which its blocks run in order.
//     The project's folders and go.mod are linked there, for reading. The program
//     is both raft-replay and bin/raft-replay.
//   - A ```sh block is not run: use one for what installs, serves or takes long.

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

const projectRoot = "../.."

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w*)(?: title=\"([^\"]+)\")?\n(.*?)^```$")
	prompt      = regexp.MustCompile(`(?m)^\$ (.*(?:\n> .*)*)\n`)
)

func TestDocs(t *testing.T) {
	requirePage(t)
	readmes, _ := filepath.Glob(projectRoot + "/README*.md")
	pages, _ := filepath.Glob(projectRoot + "/docs/*.md")
	for _, path := range append(readmes, pages...) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			page, err := os.ReadFile(path)
			must(t, err)
			shell := newDocShell(t)
			for _, block := range fencedBlock.FindAllStringSubmatch(string(page), -1) {
				if language, title, body := block[1], block[2], block[3]; title != "" {
					must(t, os.WriteFile(filepath.Join(shell.dir, title), []byte(body), 0o666))
				} else if language == "console" {
					shell.play(t, body)
				}
			}
		})
	}
}

type docShell struct {
	dir    string
	status int
}

func newDocShell(t *testing.T) *docShell {
	dir := t.TempDir()
	root, err := filepath.Abs(projectRoot)
	must(t, err)
	for _, name := range []string{"cmd", "docs", "raft", "sim", "site", "trace", "wasm", "go.mod", "go.sum"} {
		must(t, os.Symlink(filepath.Join(root, name), filepath.Join(dir, name)))
	}
	program, err := exec.LookPath("raft-replay")
	must(t, err)
	must(t, os.Symlink(filepath.Dir(program), filepath.Join(dir, "bin")))
	return &docShell{dir: dir}
}

func (s *docShell) play(t *testing.T, block string) {
	outputs := prompt.Split(block, -1)
	if outputs[0] != "" {
		t.Errorf("a console block does not start with a command:\n%s", block)
	}
	for i, match := range prompt.FindAllStringSubmatch(block, -1) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
		cmd := exec.CommandContext(ctx, "bash", "-c", fmt.Sprintf("(exit %d); %s", s.status, strings.ReplaceAll(match[1], "\n> ", "\n")))
		cmd.Dir, cmd.WaitDelay = s.dir, time.Second
		cmd.Env = append(cmd.Environ(), baseVariable+"=")
		out, err := cmd.CombinedOutput()
		cancel()
		if s.status = exitStatus(err); !asShown(outputs[i+1], string(out)) {
			t.Errorf("$ %s\nprints:\n%s\nand the page shows:\n%s", match[1], out, outputs[i+1])
		}
	}
}

func asShown(shown, output string) bool {
	pattern := `\A`
	for line := range strings.Lines(shown) {
		if line = strings.TrimRight(line, " \n"); strings.TrimSpace(line) == "..." {
			pattern += `(?:.*\n)*`
		} else {
			pattern += strings.ReplaceAll(regexp.QuoteMeta(line), `\.\.\.`, `.*`) + ` *\n`
		}
	}
	return regexp.MustCompile(pattern + `\z`).MatchString(output)
}

func TestAsShown(t *testing.T) {
	for shown, want := range map[string]bool{
		"a (1)\nb\nc\n": true, "...\nc\n": true, "a ...\n...\nb\nc\n": true,
		"": false, "a (1)\nb\n": false, "...\nb\n": false, "a...c\n": false, "a (2)\n...\n": false,
	} {
		if asShown(shown, "a (1) \nb\nc\n") != want {
			t.Errorf("%q should give %v", shown, want)
		}
	}
}
