package main

import (
	"bytes"
	"os"
	"strings"
	"testing"
)

func TestThePagesTypesAreUpToDate(t *testing.T) {
	want, err := generate(session)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := os.ReadFile("../static/types.js"); err != nil || !bytes.Equal(got, want) {
		t.Errorf(`site/static/types.js is out of date: run "go generate ./site/session" (%v)`, err)
	}
}

func TestEveryShape(t *testing.T) {
	const want = preamble + `
/**
 * @typedef {object} Leaf
 * @property {"glad" | "sad"} Mood
 */

/**
 * Tree holds itself.
 * @typedef {object} Tree
 * @property {(Tree | null)[] | null} children
 *   Above.
 * @property {Tree | null} parent
 *   beside
 * @property {Leaf} leaf
 * @property {[number, number][]} pairs
 * @property {Record<string, boolean>} [flags]
 * @property {"left" | "right"} side
 */

export {};
`
	if got, err := generate("./testdata/sample"); err != nil || string(got) != want {
		t.Errorf("got %v and\n%s", err, got)
	}
}

func TestWhatItCannotDescribeIsAnError(t *testing.T) {
	_, err := generate("./testdata/shapeless")
	for _, want := range []string{"inner: it is embedded", "any: it has no fixed shape", "time.Time: it encodes itself"} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
