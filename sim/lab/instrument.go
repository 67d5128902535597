package lab

// This file adds the calls to the probe.

import (
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// driverTest is the test that is added, for the jobs that are no test.
const driverTest = "TestRaftReplayDriver"

// instrument adds the lab's files, with their calls to the probe, to an overlay.
func (m *module) instrument(o overlay) {
	var students, testers []string
	for _, p := range m.packages {
		conditional := m.asksBeforeInstalling(p)
		for _, f := range p.files {
			in := &instrumenter{file: f, fset: m.fset, student: m.isStudents(f), conditional: conditional}
			if in.inRaft = in.student && p.holdsRaft(); in.student {
				students = append(students, filepath.ToSlash(f.name))
			} else {
				testers = append(testers, filepath.ToSlash(f.name))
			}
			in.run()
		}
	}
	imports, calls := m.instrumentPrograms(o)
	for _, f := range m.files() {
		o[f.name] = f.edited()
	}
	tested := m.packages[0]
	o[filepath.Join(tested.dir, "raftreplay_test.go")] = fmt.Appendf(nil, `package %s_test
import ("testing"; labprobe %q; _ %q; %s)
func init() { labprobe.Files(%#v, %#v); %s }
func %s(*testing.T) { labprobe.Drive() }
`, strings.TrimSuffix(tested.files[0].Name.Name, "_test"), probePath, m.importPathOf(tested.dir), imports, students, testers, calls, driverTest)
}

var (
	usualUseOfGob = regexp.MustCompile(`\bgob\.((New)?(En|De)coder|Register(Name)?)\b|\.gob\.(Encode(Value)?|Decode)\(`)
	otherUseOfGob = regexp.MustCompile(`\bgob\.[A-Z]`)
)

type instrumenter struct {
	*file
	fset            *token.FileSet
	student, inRaft bool
	conditional     bool
}

func (in *instrumenter) run() {
	// A test of the student's own may write out a Raft with its lock.
	if in.student || in.holdsRaft() && (in.mentions("sync.Mutex{") || in.mentions("sync.RWMutex{")) {
		in.swapImport("sync", "sync")
	}
	if in.Name.Name == "labgob" && !otherUseOfGob.Match(usualUseOfGob.ReplaceAll(in.text, nil)) {
		in.swapImport("encoding/gob", "gob")
	}
	if in.hookMake(); in.inRaft {
		in.addHooks(raftHooks)
	} else if !in.student {
		in.addHooks(hooks)
	}
	for node := range ast.Preorder(in.File) {
		switch node := node.(type) {
		case *ast.BlockStmt:
			in.statements(node.List)
		case *ast.CaseClause:
			in.statements(node.Body)
		case *ast.CommClause:
			in.received(node.Comm, node.Colon+1)
			in.statements(node.Body)
		case *ast.RangeStmt:
			if node.Value == nil {
				in.receivedAs(node.X, node.Key, node.Body.Lbrace+1)
			}
		case *ast.ForStmt:
			in.loop(node)
		case *ast.KeyValueExpr:
			in.hookModel(node)
		}
	}
}

// swapImport has the file use a package of the probe's in place of Go's.
func (f *file) swapImport(path, standIn string) {
	if spec := f.imports(path); spec != nil {
		f.replace(spec.Path, strconv.Quote(probePath+"/"+standIn))
	}
}

func (in *instrumenter) source(node ast.Node) string {
	at := in.fset.Position(node.Pos())
	return strconv.Quote(fmt.Sprint(filepath.Base(at.Filename), ":", at.Line))
}

func (in *instrumenter) statements(list []ast.Stmt) {
	for _, outer := range list {
		statement := outer
		for labeled, is := statement.(*ast.LabeledStmt); is; labeled, is = statement.(*ast.LabeledStmt) {
			statement = labeled.Stmt
		}
		in.received(statement, statement.End())
		if in.student {
			in.switchPoints(outer.Pos(), statement)
		}
		if in.inRaft {
			in.wrote(statement)
		}
	}
}

// switchPoints lets another goroutine run before an operation on a channel, and after a go statement.
func (in *instrumenter) switchPoints(before token.Pos, statement ast.Stmt) {
	switch s := statement.(type) {
	case *ast.GoStmt:
		in.insert(s.End(), "; labprobe.Yield()")
	case *ast.SendStmt:
		in.send(before, s, false)
	case *ast.SelectStmt:
		in.insert(before, "labprobe.Yield(); ")
		for _, clause := range s.Body.List {
			if send, is := clause.(*ast.CommClause).Comm.(*ast.SendStmt); is && in.inRaft && isName(send.Chan) {
				in.send(before, send, true)
			}
		}
	default:
		if receivesFrom(statement) != nil {
			in.insert(before, "labprobe.Yield(); ")
		}
	}
}

func (in *instrumenter) send(before token.Pos, s *ast.SendStmt, inSelect bool) {
	if in.inRaft && isName(s.Chan) {
		in.insert(before, "labprobe.Send(%s, %t, %s); ", in.nameOf(s.Chan), inSelect, in.source(s))
	} else {
		in.insert(before, "labprobe.Yield(); ")
	}
}

// isName reports whether an expression is such as a or a.b.c, which does nothing when it is evaluated again.
func isName(e ast.Expr) bool {
	if selector, is := e.(*ast.SelectorExpr); is {
		return isName(selector.X)
	}
	name, is := e.(*ast.Ident)
	return is && name.Name != "_"
}

func (in *instrumenter) nameOf(e ast.Expr) string {
	return strings.Join(strings.Fields(in.textOf(e)), "")
}

// receivesFrom returns the channel if a statement is such as <-c or v := <-c.
func receivesFrom(statement ast.Stmt) ast.Expr {
	var e ast.Expr
	switch s := statement.(type) {
	case *ast.ExprStmt:
		e = s.X
	case *ast.AssignStmt:
		e = s.Rhs[0]
	}
	if receive, is := ast.Unparen(e).(*ast.UnaryExpr); is && receive.Op == token.ARROW {
		return receive.X
	}
	return nil
}

func (in *instrumenter) received(statement ast.Stmt, after token.Pos) {
	if assignment, is := statement.(*ast.AssignStmt); is && receivesFrom(statement) != nil {
		in.receivedAs(receivesFrom(statement), assignment.Lhs[0], after)
	}
}

// receivedAs shows the probe what has come from a channel that may be an applyCh.
func (in *instrumenter) receivedAs(channel, message ast.Expr, after token.Pos) {
	if isName(channel) && isName(message) && strings.Contains(strings.ToLower(in.nameOf(channel)), "apply") {
		in.insert(after, "; labprobe.Received(%s, %s, %t);", in.nameOf(channel), in.nameOf(message), in.conditional)
	}
}

// wrote tells the probe the fields that a statement assigns to, as for rf.log[i].Term both log and Term.
func (in *instrumenter) wrote(statement ast.Stmt) {
	var targets []ast.Expr
	switch s := statement.(type) {
	case *ast.AssignStmt:
		targets = slices.Clone(s.Lhs)
	case *ast.IncDecStmt:
		targets = []ast.Expr{s.X}
	}
	for i := 0; i < len(targets); i++ {
		switch e := targets[i].(type) {
		case *ast.IndexExpr:
			targets = append(targets, e.X)
		case *ast.SelectorExpr:
			in.insert(statement.End(), "; labprobe.Wrote(%q, %s)", e.Sel.Name, in.source(statement))
			if element, is := e.X.(*ast.IndexExpr); is {
				targets = append(targets, element)
			}
		}
	}
}

// loop lets the probe see a loop that spins, or that never ends. The tester has such loops too.
func (in *instrumenter) loop(s *ast.ForStmt) {
	afterFor, header := s.For+token.Pos(len("for")), in.between(s.For, s.Body.Lbrace)
	if s.Init != nil || s.Post != nil || strings.Contains(header, ";") {
		in.insert(s.Body.Lbrace+1, " labprobe.Work();")
		return
	}
	source := `""`
	if in.student {
		source = in.source(s)
	}
	in.insert(afterFor, " labLoop := labprobe.NewLoop();")
	in.insert(s.Body.Lbrace, "; ")
	in.insert(s.Body.Lbrace+1, " labLoop.Round(%s);", source)
}
