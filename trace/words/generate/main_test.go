package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
)

func catalogue(t *testing.T) []sentence {
	t.Helper()
	sentences, err := read(os.DirFS(".."))
	if err != nil {
		t.Fatal(err)
	}
	return sentences
}

func TestTheGeneratedFilesAreUpToDate(t *testing.T) {
	for path, want := range outputs(catalogue(t)) {
		if got, err := os.ReadFile(filepath.Join("..", path)); err != nil || string(got) != want {
			t.Errorf(`%s is out of date: run "go generate ./trace/words" (%v)`, filepath.Base(path), err)
		}
	}
}

func TestAFaultyEntryIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		"a\n\tx\n":                     "a.txt:1: expected key",
		"# b\na(n)\n\t{n}\n\t{m}\n":    `a.txt:2: "{m}" must have exactly the values of a(n)`,
		"a(n, m)\n\t{n}\n\t{n}{m}\n":   `"{n}" must have exactly`,
		"a(n)\n\t{n|one}\n\t{n}\n":     "has a brace",
		"a\n\tx\n\ty\n\na\n\tx\n\ty\n": "a.txt:5: a is there twice",
	} {
		if _, err := read(fstest.MapFS{"a.txt": {Data: []byte(text)}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %s", text, err, want)
		}
	}
}

// use is a call of words.Say, words.Get or words.Find.
type use struct {
	place token.Position
	key   string
	// family says that an id is added to the key. site/session tests those ids.
	family bool
	values int // or -1 if they are given elsewhere
}

// sources returns the uses in the module's Go, and the text of the page's scripts.
func sources(t *testing.T) (uses []use, scripts string) {
	t.Helper()
	files := token.NewFileSet()
	err := filepath.WalkDir("../../..", func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir() && slices.Contains([]string{".git", "node_modules", "dist", "testdata", "lang"}, d.Name()):
			return fs.SkipDir
		case strings.HasSuffix(path, ".js"):
			text, err := os.ReadFile(path)
			scripts += string(text)
			return err
		case !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if u, found := useAt(node); found {
				u.place = files.Position(node.Pos())
				uses = append(uses, u)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return uses, scripts
}

func useAt(node ast.Node) (u use, found bool) {
	call, isCall := node.(*ast.CallExpr)
	if !isCall {
		return u, false
	}
	name := types.ExprString(call.Fun)
	if name != "words.Say" && name != "words.Get" && name != "words.Find" {
		return u, false
	}
	key := call.Args[0]
	if sum, isSum := key.(*ast.BinaryExpr); isSum {
		key, u.family = sum.X, true
	}
	u.key, _ = strconv.Unquote(types.ExprString(key)) // "" unless it is a literal
	if u.values = len(call.Args) - 1; name != "words.Say" || call.Ellipsis.IsValid() {
		u.values = -1
	}
	return u, u.key != "" || name != "words.Find"
}

func TestEveryKeyExistsAndIsUsed(t *testing.T) {
	sentences := catalogue(t)
	uses, scripts := sources(t)
	used := map[string]bool{}
	for _, u := range uses {
		if u.key == "" {
			t.Errorf("%s: the key is not a literal", u.place)
			continue
		}
		exists := false
		for _, s := range sentences {
			tail, begins := strings.CutPrefix(s.key, u.key)
			if !begins || (tail != "") != u.family || strings.Contains(tail, ".") {
				continue
			}
			if exists, used[s.key] = true, true; u.values >= 0 && u.values != len(s.names) {
				t.Errorf("%s: %d values for %s%v", u.place, u.values, s.key, s.names)
			}
		}
		if !exists {
			t.Errorf("%s: %s is not in the catalogue", u.place, u.key)
		}
	}
	for _, s := range sentences {
		family := s.key[:strings.LastIndex(s.key, ".")+1]
		inScript := strings.Contains(scripts, `"`+s.key+`"`) || family != "" && strings.Contains(scripts, "`"+family+"${")
		if s.file == "page.txt" && !inScript || s.file != "page.txt" && !used[s.key] {
			t.Errorf("%s: %s is not used", s.file, s.key)
		}
		if said := `(\bt\(|phrase\(|key: [^}]*)"` + regexp.QuoteMeta(s.key) + `"`; inScript && s.file != "page.txt" && regexp.MustCompile(said).MatchString(scripts) {
			t.Errorf("%s: a script says %s, so it belongs in page.txt", s.file, s.key)
		}
	}
}
