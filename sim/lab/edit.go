package lab

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strconv"
	"strings"
)

// edit replaces a part of a file's text. None adds or removes a line, so that
// stack traces, messages and the trace name the lines that the student sees.
type edit struct {
	from, to token.Pos
	text     string
}

// probeName is what the lab's code calls the probe.
const probeName = "labprobe"

func (f *file) insert(at token.Pos, format string, values ...any) {
	f.edits = append(f.edits, edit{at, at, fmt.Sprintf(format, values...)})
}

func (f *file) replace(node ast.Node, text string) {
	f.edits = append(f.edits, edit{node.Pos(), node.End(), text})
}

func (f *file) between(from, to token.Pos) string {
	return string(f.text[int(from)-f.base : int(to)-f.base])
}

func (f *file) textOf(node ast.Node) string { return f.between(node.Pos(), node.End()) }

// edited returns the text with all its edits.
func (f *file) edited() []byte {
	if slices.ContainsFunc(f.edits, func(e edit) bool { return strings.Contains(e.text, probeName+".") }) {
		f.insert(f.Name.End(), "; import %s %q", probeName, probePath)
	}
	slices.SortStableFunc(f.edits, func(a, b edit) int { return cmp.Or(cmp.Compare(a.from, b.from), cmp.Compare(a.to, b.to)) })
	var text bytes.Buffer
	done := token.Pos(f.base)
	for _, e := range f.edits {
		text.WriteString(f.between(done, e.from) + e.text)
		done = e.to
	}
	text.Write(f.text[int(done)-f.base:])
	return text.Bytes()
}

// prologue puts statements at the start of a function. In them, $0 is its
// receiver, $1 and so on are its parameters, and $result is its last result.
func (f *file) prologue(function *ast.FuncDecl, statements string) {
	var receiver []*ast.Field
	if function.Recv != nil {
		receiver = function.Recv.List
	}
	if strings.Contains(statements, "$result") {
		results := function.Type.Results
		if !results.Opening.IsValid() {
			f.insert(results.Pos(), "(")
			defer f.insert(results.End(), ")")
		}
		statements = strings.ReplaceAll(statements, "$result", f.names(results.List, "labResult")[results.NumFields()-1])
	}
	if strings.Contains(statements, "$0") {
		statements = strings.ReplaceAll(statements, "$0", f.names(receiver, "labReceiver")[0])
	}
	for i, name := range f.names(function.Type.Params.List, "labParameter") {
		statements = strings.ReplaceAll(statements, "$"+strconv.Itoa(i+1), name)
	}
	f.insert(function.Body.Lbrace+1, " %s;", statements)
}

// names returns those of the fields, and gives one to each that has none.
func (f *file) names(fields []*ast.Field, prefix string) (names []string) {
	for _, field := range fields {
		if len(field.Names) == 0 {
			names = append(names, prefix+strconv.Itoa(len(names)))
			f.insert(field.Pos(), "%s ", names[len(names)-1])
		}
		for _, name := range field.Names {
			if name.Name == "_" {
				f.replace(name, prefix+strconv.Itoa(len(names)))
				name = ast.NewIdent(prefix + strconv.Itoa(len(names)))
			}
			names = append(names, name.Name)
		}
	}
	return names
}
