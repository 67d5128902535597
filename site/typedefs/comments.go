package main

import (
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"strings"
)

// comments finds the comments of types and fields. It goes by file and line,
// which is all that is known of a declaration in an imported package.
type comments struct {
	positions *token.FileSet
	files     map[string]map[int]string
	err       error
}

func newComments(positions *token.FileSet) *comments {
	return &comments{positions: positions, files: map[string]map[int]string{}}
}

// of returns the lines of the comments above a declaration and beside it.
func (c *comments) of(declared types.Object) []string {
	at := c.positions.Position(declared.Pos())
	if c.files[at.Filename] == nil {
		c.files[at.Filename] = c.read(at.Filename)
	}
	return strings.FieldsFunc(c.files[at.Filename][at.Line], func(r rune) bool { return r == '\n' })
}

func (c *comments) read(name string) map[int]string {
	byLine := map[int]string{}
	file, err := parser.ParseFile(c.positions, name, nil, parser.ParseComments)
	if err != nil {
		c.err = errors.Join(c.err, err)
		return byLine
	}
	for node := range ast.Preorder(file) {
		line := c.positions.Position(node.Pos()).Line
		switch node := node.(type) {
		case *ast.GenDecl:
			byLine[line] += node.Doc.Text()
		case *ast.Field:
			byLine[line] += node.Doc.Text() + node.Comment.Text()
		}
	}
	return byLine
}
