//go:build unix

package main

// This file says which code is the subject, and which of it is not Raft's behaviour.

import (
	"go/ast"
	"go/token"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/raft-playground/raft-playground/raft"
	"github.com/raft-playground/raft-playground/sim/fuzz/mutants/active"
)

// The import paths follow the packages wherever those move.
var (
	corePackage   = reflect.TypeFor[raft.Node]().PkgPath()
	switchPackage = reflect.TypeFor[active.Set]().PkgPath()
	toolPackage   = path.Dir(switchPackage)
)

// notRaft lists the files that only report, assert, or name the rules.
var notRaft = []string{"assert.go", "observer.go", "reason.go", "rule.go"}

// leftOut reports whether a node of the syntax tree, and all within it, stays as it is.
func (m *mutator) leftOut(n, parent ast.Node) bool {
	switch n.(type) {
	case *ast.ExprStmt:
		reports := func(call string) bool { return strings.HasPrefix(m.text(n), call) }
		if slices.ContainsFunc([]string{"n.decide", "n.cfg.Observer.", "n.assert("}, reports) {
			return true
		}
	case *ast.IfStmt, *ast.SwitchStmt:
		if m.function.Name.Name == "withDefaults" && strings.Contains(m.text(n), "return") {
			return true // the validation of Config
		}
	}
	switch p := parent.(type) {
	case *ast.IfStmt:
		return n == p.Body && m.needsBrokenRule(p.Cond)
	case *ast.CaseClause:
		return n.Pos() > p.Colon && len(p.List) == 1 && m.needsBrokenRule(p.List[0])
	}
	return false
}

// needsBrokenRule reports whether a condition holds only with a rule off.
func (m *mutator) needsBrokenRule(condition ast.Expr) bool {
	if b, ok := condition.(*ast.BinaryExpr); ok {
		return b.Op == token.LAND && (m.needsBrokenRule(b.X) || m.needsBrokenRule(b.Y))
	}
	return strings.HasPrefix(m.text(condition), "n.breaks(")
}
