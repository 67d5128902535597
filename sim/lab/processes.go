package lab

// This file makes a tester that starts a process for each peer run in one process.

import (
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"strings"
)

// instrumentPrograms turns each program that the tester starts into a package. It
// returns the imports and the calls by which the probe learns of them.
func (m *module) instrumentPrograms(o overlay) (imports, calls string) {
	if len(m.programs) == 0 {
		return "", ""
	}
	for _, p := range m.packages {
		for _, f := range p.files {
			f.swapImport("net", "net")
			f.swapImport("os/exec", "exec")
		}
		m.separateVariables(p)
	}
	for i, f := range m.programs {
		name := strings.TrimSuffix(filepath.Base(f.name), ".go")
		dir := filepath.Join(f.dir, "raftreplay", name)
		f.replace(f.Name, "program")
		f.swapImport("net", "net")
		o[filepath.Join(dir, name+".go")] = append(f.edited(), "\nvar Main = main\n"...)
		imports += fmt.Sprintf("program%d %q; ", i, m.importPathOf(dir))
		calls += fmt.Sprintf("labprobe.Program(%q, program%d.Main); ", name, i)
	}
	return imports, calls
}

// separateVariables gives each process its own copy of the package's variables that a function assigns to.
func (m *module) separateVariables(p *pkg) {
	var syntax []*ast.File
	for _, f := range p.files {
		syntax = append(syntax, f.File)
	}
	// Without its imports the package has errors, but each name still finds its declaration.
	info := &types.Info{Uses: map[*ast.Ident]types.Object{}}
	checked, _ := (&types.Config{Error: func(error) {}}).Check("", m.fset, syntax, info)
	variableOf := func(node ast.Node) types.Object {
		name, _ := node.(*ast.Ident)
		if v, is := info.Uses[name].(*types.Var); is && v.Parent() == checked.Scope() {
			return v
		}
		return nil
	}
	assigned := map[types.Object]bool{}
	p.eachNodeAfterInit(func(_ *file, node ast.Node) {
		switch s := node.(type) {
		case *ast.AssignStmt:
			for _, target := range s.Lhs {
				assigned[variableOf(target)] = true
			}
		case *ast.IncDecStmt:
			assigned[variableOf(s.X)] = true
		}
	})
	p.eachNodeAfterInit(func(f *file, node ast.Node) {
		if v := variableOf(node); v != nil && assigned[v] {
			f.replace(node, "(*labprobe.Own(&"+v.Name()+"))")
		}
	})
}

func (p *pkg) eachNodeAfterInit(visit func(*file, ast.Node)) {
	for _, f := range p.files {
		for _, function := range f.functions() {
			if function.Name.Name == "init" {
				continue
			}
			for node := range ast.Preorder(function.Body) {
				visit(f, node)
			}
		}
	}
}
