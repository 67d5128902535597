//go:build unix

package main

// This file rewrites the core's source so that it holds every mutant at once,
// each behind a call of active.Is.

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"slices"
	"strings"
)

// The kinds of mutation.
const (
	negate = "negate"
	bound  = "bound"
	swap   = "swap"
	remove = "delete"
)

// mutant is one change to the core. Its number is its place among all, from 1.
type mutant struct {
	number   int
	position token.Position
	kind     string
	// name is "function: kind code", and so outlasts edits elsewhere in the file.
	name string
}

// mutator collects the mutants of one file after another.
type mutator struct {
	mutants []mutant
	named   map[string]int

	files    *token.FileSet
	source   string
	function *ast.FuncDecl
}

// instrument returns a file's source with its mutants in it.
func (m *mutator) instrument(path, source string) (string, error) {
	m.files, m.source = token.NewFileSet(), source
	file, err := parser.ParseFile(m.files, path, source, parser.SkipObjectResolution)
	if err != nil || slices.Contains(notRaft, filepath.Base(path)) {
		return source, err
	}
	before := len(m.mutants)
	header := source[:m.offset(file.Name.End())]
	body := m.splice(file.Name.End(), file.FileEnd, children(file)[1:], file)
	if len(m.mutants) > before {
		header += fmt.Sprintf("; import mutation %q", switchPackage)
	}
	return header + body, nil
}

func (m *mutator) offset(p token.Pos) int { return m.files.Position(p).Offset }

func (m *mutator) between(from, to token.Pos) string { return m.source[m.offset(from):m.offset(to)] }

func (m *mutator) text(n ast.Node) string { return m.between(n.Pos(), n.End()) }

func children(parent ast.Node) (all []ast.Node) {
	ast.Inspect(parent, func(n ast.Node) bool {
		if n != nil && n != parent {
			all = append(all, n)
		}
		return n == parent
	})
	return all
}

// splice returns a stretch of source, with these nodes in it rewritten.
func (m *mutator) splice(from, to token.Pos, nodes []ast.Node, parent ast.Node) string {
	var b strings.Builder
	for _, n := range nodes {
		b.WriteString(m.between(from, n.Pos()) + m.rewrite(n, parent))
		from = n.End()
	}
	return b.String() + m.between(from, to)
}

// add makes a mutant, and returns the call that tells whether it is switched on.
func (m *mutator) add(kind string, n ast.Node) string {
	name := m.function.Name.Name + ": " + kind + " " + strings.Join(strings.Fields(m.text(n)), " ")
	if m.named[name]++; m.named[name] > 1 {
		name += fmt.Sprintf(" #%d", m.named[name])
	}
	m.mutants = append(m.mutants, mutant{len(m.mutants) + 1, m.files.Position(n.Pos()), kind, name})
	return fmt.Sprintf("mutation.Is(%d)", len(m.mutants))
}

func (m *mutator) rewrite(n, parent ast.Node) string {
	if f, ok := n.(*ast.FuncDecl); ok {
		m.function = f
		return m.splice(n.Pos(), n.End(), []ast.Node{f.Body}, n)
	}
	if _, declaration := parent.(*ast.File); declaration || m.leftOut(n, parent) {
		return m.text(n)
	}
	code := m.splice(n.Pos(), n.End(), children(n), n)
	switch n := n.(type) {
	case ast.Expr:
		return m.mutateExpression(n, parent, code)
	case ast.Stmt:
		return m.mutateStatement(n, parent, code)
	}
	return code
}

func (m *mutator) mutateExpression(e ast.Expr, parent ast.Node, code string) string {
	comparison := false
	if b, ok := e.(*ast.BinaryExpr); ok {
		x, y := m.text(b.X), m.text(b.Y)
		switch b.Op {
		case token.LSS, token.LEQ, token.GTR, token.GEQ:
			// < and <= differ just when the operands are equal. Those have no side effects.
			code = fmt.Sprintf("(((%s) == (%s) && %s) != (%s))", x, y, m.add(bound, e), code)
			comparison = true
		case token.EQL, token.NEQ:
			comparison = true
		case token.LAND, token.LOR:
			other := map[token.Token]token.Token{token.LAND: token.LOR, token.LOR: token.LAND}[b.Op]
			code = fmt.Sprintf("(%[1]s && ((%[2]s) %[3]s (%[4]s)) || !%[1]s && (%[5]s))", m.add(swap, e), x, other, y, code)
		default:
		}
	}
	if comparison || m.isCondition(e, parent) {
		code = fmt.Sprintf("(%s != (%s))", m.add(negate, e), code)
	}
	return code
}

// isCondition reports whether an expression decides an if, a loop or a case.
func (m *mutator) isCondition(e ast.Expr, parent ast.Node) (is bool) {
	switch p := parent.(type) {
	case *ast.IfStmt:
		return p.Cond == e
	case *ast.ForStmt:
		return p.Cond == e
	case *ast.CaseClause:
		for n := range ast.Preorder(m.function) {
			if s, ok := n.(*ast.SwitchStmt); ok && slices.Contains(s.Body.List, ast.Stmt(p)) {
				return s.Tag == nil
			}
		}
	}
	return false
}

func (m *mutator) mutateStatement(s ast.Stmt, parent ast.Node, code string) string {
	if !m.deletable(s) {
		return code
	}
	code = fmt.Sprintf("if !%s { %s }", m.add(remove, s), code)
	switch parent.(type) {
	case *ast.BlockStmt, *ast.CaseClause:
		return code
	}
	return "func() { " + code + " }()" // the head of an if or a loop takes only a simple statement
}

// deletable reports whether the function still compiles without a statement.
func (m *mutator) deletable(s ast.Stmt) bool {
	switch s := s.(type) {
	case *ast.ExprStmt, *ast.IncDecStmt, *ast.BranchStmt:
		return true
	case *ast.AssignStmt:
		return s.Tok != token.DEFINE
	case *ast.ReturnStmt:
		body := m.function.Body
		for n := range ast.Preorder(body) {
			if f, ok := n.(*ast.FuncLit); ok && f.Pos() < s.Pos() && s.End() < f.End() {
				body = f.Body
			}
		}
		last, endsInReturn := body.List[len(body.List)-1].(*ast.ReturnStmt)
		return len(s.Results) == 0 && !endsInReturn || endsInReturn && last != s
	}
	return false
}
