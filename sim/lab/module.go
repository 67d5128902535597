package lab

// This file finds and reads the code of a lab.

import (
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
)

// module is the code that a lab's tests need.
type module struct {
	root, path string
	goroot     string
	// goMod and goSum are those for the build.
	goMod, goSum []byte
	fset         *token.FileSet
	// packages starts with the one that is tested.
	packages []*pkg
	// programs are those that the tester starts, each a single file.
	programs []*file
}

// pkg is a package of the lab.
type pkg struct {
	dir   string
	files []*file
}

// file is a Go file of the lab, and the changes that it gets.
type file struct {
	*ast.File
	*pkg
	name  string
	text  []byte
	base  int // of its positions
	edits []edit
}

func readModule(dir, goroot string) (*module, error) {
	m := &module{goroot: goroot, fset: token.NewFileSet()}
	tested, err := m.readPackage(dir, true)
	if err != nil {
		return nil, err
	}
	if err := m.findRoot(tested); err != nil {
		return nil, err
	}
	if err := m.readImports(tested.files); err != nil {
		return nil, err
	}
	return m, m.readPrograms(tested)
}

func (m *module) readPackage(dir string, withTests bool) (*pkg, error) {
	found, err := build.ImportDir(dir, 0)
	if _, empty := errors.AsType[*build.NoGoError](err); empty {
		return nil, fmt.Errorf("%s has no Go files. Name the folder of a lab's package, such as src/raft1", dir)
	} else if err != nil {
		return nil, err
	}
	p, names := &pkg{dir: dir}, found.GoFiles
	if withTests {
		names = slices.Concat(names, found.TestGoFiles, found.XTestGoFiles)
	}
	for _, name := range names {
		f, err := m.readFile(p, filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		p.files = append(p.files, f)
	}
	m.packages = append(m.packages, p)
	return p, nil
}

func (m *module) readFile(p *pkg, name string) (f *file, err error) {
	f = &file{pkg: p, name: name, base: m.fset.Base()}
	if f.text, err = os.ReadFile(name); err == nil {
		f.File, err = parser.ParseFile(m.fset, name, f.text, parser.SkipObjectResolution)
	}
	return f, err
}

// findRoot finds the go.mod, or makes one up for a lab from before modules.
func (m *module) findRoot(tested *pkg) error {
	for dir := tested.dir; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		text, err := os.ReadFile(filepath.Join(dir, "go.mod"))
		if errors.Is(err, fs.ErrNotExist) {
			continue
		} else if err != nil {
			return err
		}
		if m.root, m.path, m.goMod = dir, modfile.ModulePath(text), text; m.path == "" {
			return fmt.Errorf("%s names no module", filepath.Join(dir, "go.mod"))
		}
		m.goSum, _ = os.ReadFile(filepath.Join(dir, "go.sum")) // the build fills in what is missing
		return nil
	}
	// The course's packages lie side by side, so the path of one of them names their folder.
	m.root, m.path = filepath.Dir(tested.dir), "lab"
	for _, f := range tested.files {
		for _, spec := range f.Imports {
			if parent, isNetwork := strings.CutSuffix(importPath(spec), "/labrpc"); isNetwork && !build.IsLocalImport(parent) {
				m.path = parent
			}
		}
	}
	m.goMod = fmt.Appendf(nil, "module %s\n\ngo 1.21\n", m.path) // the language of a build without modules
	return nil
}

func importPath(spec *ast.ImportSpec) string {
	text, _ := strconv.Unquote(spec.Path.Value) // it has been parsed
	return text
}

// importedDir returns the lab's folder that an import names, or "".
func (m *module) importedDir(f *file, imported string) string {
	if inside, is := strings.CutPrefix(imported+"/", m.path+"/"); is {
		return filepath.Join(m.root, inside)
	} else if build.IsLocalImport(imported) {
		return filepath.Join(f.dir, imported)
	}
	// With GOPATH, "labrpc" is the folder beside the lab's.
	_, notHere := os.Stat(filepath.Join(m.root, imported))
	if _, inGo := os.Stat(filepath.Join(m.goroot, "src", imported)); notHere == nil && inGo != nil && !strings.Contains(imported, ".") {
		return filepath.Join(m.root, imported)
	}
	return ""
}

func (m *module) importPathOf(dir string) string {
	inside, _ := filepath.Rel(m.root, dir) // both are absolute
	return path.Join(m.path, filepath.ToSlash(inside))
}

// readImports reads each package of the lab that the files need.
func (m *module) readImports(files []*file) error {
	for _, f := range files {
		for _, spec := range f.Imports {
			dir := m.importedDir(f, importPath(spec))
			if dir == "" {
				continue
			}
			if full := m.importPathOf(dir); full != importPath(spec) {
				f.replace(spec.Path, strconv.Quote(full))
			}
			if slices.ContainsFunc(m.packages, func(p *pkg) bool { return p.dir == dir }) {
				continue
			}
			p, err := m.readPackage(dir, false)
			if err == nil {
				err = m.readImports(p.files)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// readPrograms reads each main/NAME.go, in a folder above, whose NAME is a string in the tested package.
func (m *module) readPrograms(tested *pkg) error {
	if !m.startsProcesses() {
		return nil
	}
	for dir := filepath.Dir(tested.dir); len(dir) >= len(m.root); dir = filepath.Dir(dir) {
		entries, _ := os.ReadDir(filepath.Join(dir, "main")) // most folders have none
		for _, entry := range entries {
			name, isGo := strings.CutSuffix(entry.Name(), ".go")
			if !isGo || !slices.ContainsFunc(tested.files, func(f *file) bool { return f.mentions(strconv.Quote(name)) }) {
				continue
			}
			f, err := m.readFile(&pkg{dir: filepath.Join(dir, "main")}, filepath.Join(dir, "main", entry.Name()))
			if err != nil {
				return err
			}
			m.programs = append(m.programs, f)
		}
	}
	return m.readImports(m.programs)
}

func (m *module) startsProcesses() bool {
	return slices.ContainsFunc(m.files(), func(f *file) bool { return f.imports("os/exec") != nil })
}

func (m *module) files() (all []*file) {
	for _, p := range m.packages {
		all = append(all, p.files...)
	}
	return all
}

func (f *file) mentions(text string) bool { return strings.Contains(string(f.text), text) }

func (f *file) imports(path string) *ast.ImportSpec {
	if i := slices.IndexFunc(f.Imports, func(spec *ast.ImportSpec) bool { return importPath(spec) == path }); i >= 0 {
		return f.Imports[i]
	}
	return nil
}

// functions returns those that the file declares, methods too.
func (f *file) functions() (all []*ast.FuncDecl) {
	for _, decl := range f.Decls {
		if function, is := decl.(*ast.FuncDecl); is && function.Body != nil {
			all = append(all, function)
		}
	}
	return all
}
