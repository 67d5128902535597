package lab

// This file knows the course's part of a lab: its network, its persister and its tester.

import (
	"go/ast"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// coursePackages are the folders that hold none of a student's code.
var coursePackages = regexp.MustCompile(`/(labrpc|labgob|porcupine|raftapi|(tester|kvtest|models)\d*)/`)

// isStudents tells the student's files from the course's. Only the student's get
// points at which to switch goroutines, so that no race in the tester fails a test.
func (m *module) isStudents(f *file) bool {
	name := filepath.Base(f.name)
	inside, _ := filepath.Rel(m.root, f.name) // both are absolute
	isTestersServer := f.holdsRaft() && f.mentions("type rfsrv struct") || f.mentions("type Rfproxy struct")
	return !coursePackages.MatchString("/"+filepath.ToSlash(inside)) && !strings.HasSuffix(name, "_test.go") &&
		f.imports("testing") == nil && name != "persister.go" && !isTestersServer
}

// isMake reports whether a function is the one that makes a Raft: Make(peers, me, persister, applyCh).
func isMake(function *ast.FuncDecl) bool {
	params := function.Type.Params
	if function.Recv != nil || function.Name.Name != "Make" || params.NumFields() != 4 || function.Type.Results.NumFields() != 1 {
		return false
	}
	_, takesChannel := params.List[len(params.List)-1].Type.(*ast.ChanType)
	return takesChannel
}

func (p *pkg) holdsRaft() bool {
	return slices.ContainsFunc(p.files, func(f *file) bool { return slices.ContainsFunc(f.functions(), isMake) })
}

func receiverType(function *ast.FuncDecl) string {
	if function.Recv == nil {
		return ""
	}
	t := function.Recv.List[0].Type
	if pointer, is := t.(*ast.StarExpr); is {
		t = pointer.X
	}
	if name, is := t.(*ast.Ident); is {
		return name.Name
	}
	return "?"
}

// hook is a call to the probe at the start of a method of the course's.
type hook struct {
	method  *regexp.Regexp // as Type.Method
	params  int
	results int
	code    string
}

var hooks = []hook{
	{regexp.MustCompile(`^ClientEnd\.Call$`), 3, 1, "if labCarried, labOK := labprobe.Carry($0, $1, $2, $3); labCarried { return labOK }; " +
		"labReturned := labprobe.Call($0, $2, $3); defer func() { labReturned($result) }()"},
	{regexp.MustCompile(`^Network\.Connect$`), 2, 0, "labprobe.Connect($0, $1, $2)"},
	{regexp.MustCompile(`^Network\.Enable$`), 2, 0, "labprobe.Enable($1, $2)"},
	{regexp.MustCompile(`^Network\.Reliable$`), 1, 0, `labprobe.Mistreat("drops and delays messages", !$1)`},
	{regexp.MustCompile(`^Network\.LongReordering$`), 1, 0, `labprobe.Mistreat("holds some replies back for seconds", $1)`},
	// The tester copies a node's disk before it kills the node. What the node does after the copy never happened.
	{regexp.MustCompile(`^Persister\.(Copy|Checkpoint)$`), 0, 1, "labprobe.Crashed($0)"},
	{regexp.MustCompile(`^(?i:config|test|tester|cluster)\.[cC]leanup$`), 0, 0, "labprobe.End()"},
}

// raftHooks are for the student's Raft.
var raftHooks = []hook{
	{regexp.MustCompile(`^\w+\.Start$`), 1, 3, "defer func() { labprobe.Started($0, $result) }()"},
	{regexp.MustCompile(`^\w+\.Kill$`), 0, 0, "labprobe.Crashed($0); defer labprobe.Killed()"},
	{regexp.MustCompile(`^\w+\.CondInstallSnapshot$`), 3, 1, "defer func() { labprobe.CondInstalled($0, $result) }()"},
}

func (f *file) addHooks(hooks []hook) {
	for _, function := range f.functions() {
		name := receiverType(function) + "." + function.Name.Name
		for _, h := range hooks {
			if h.method.MatchString(name) && function.Type.Params.NumFields() == h.params && function.Type.Results.NumFields() == h.results {
				f.prologue(function, h.code)
			}
		}
		if name == "Service.dispatch" {
			f.hookHandlers(function)
		}
	}
}

// hookHandlers has the probe make the call by which the network invokes a handler.
func (f *file) hookHandlers(dispatch *ast.FuncDecl) {
	for node := range ast.Preorder(dispatch) {
		call, _ := node.(*ast.CallExpr)
		if call == nil || len(call.Args) != 1 {
			continue
		}
		if method, is := call.Fun.(*ast.SelectorExpr); is && method.Sel.Name == "Call" {
			f.insert(call.Pos(), "labprobe.Handle(")
			f.edits = append(f.edits, edit{method.X.End(), call.Lparen + 1, ", "})
		}
	}
}

// hookModel finds the function Step of the model against which the tester checks linearizability.
func (f *file) hookModel(field *ast.KeyValueExpr) {
	if step, is := field.Value.(*ast.FuncLit); is && f.textOf(field.Key) == "Step" && f.mentions("porcupine") {
		f.insert(step.Body.Lbrace+1, " labprobe.ModelStep();")
	}
}

func (f *file) hookMake() {
	for _, function := range f.functions() {
		if isMake(function) {
			f.prologue(function, "labMade := labprobe.Make($1, $2, $3, $4); defer func() { labMade($result) }()")
			f.insert(function.End(), "; func init() { labprobe.Register(Make) }")
		}
	}
}

// asksBeforeInstalling reports whether the package's service takes a snapshot only
// if CondInstallSnapshot agrees, as in the labs of 2021 and 2022.
func (m *module) asksBeforeInstalling(p *pkg) bool {
	return slices.ContainsFunc(p.files, func(f *file) bool {
		if p.holdsRaft() && m.isStudents(f) {
			return false
		}
		for node := range ast.Preorder(f.File) {
			if method, is := node.(*ast.SelectorExpr); is && method.Sel.Name == "CondInstallSnapshot" {
				return true
			}
		}
		return false
	})
}
