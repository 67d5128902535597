// Typedefs writes the JSDoc types of what site/session and the page send each
// other, to the file that its argument names. It runs by "go generate".
//
// It describes each exported struct of the session that has a field with a json
// tag, and the structs that those hold. A list may be null and a pointer may not,
// and a string type with constants is one of them. Tags say what Go's types cannot:
//
//	js:"nonnull"    this list is never nil
//	js:"nullable"   this pointer, or a pointer in this list, may be nil
//	enum:"a,b"      this string is one of these
//
// The session's tests hold its answers against these tags.
package main

import (
	"errors"
	"log"
	"os"

	"golang.org/x/tools/go/packages"
)

const session = "github.com/raft-playground/raft-playground/site/session"

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: typedefs FILE")
	}
	text, err := generate(session)
	if err == nil {
		err = os.WriteFile(os.Args[1], text, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func generate(path string) ([]byte, error) {
	loaded, err := packages.Load(&packages.Config{Mode: packages.LoadSyntax}, path)
	if err != nil {
		return nil, err
	}
	if packages.PrintErrors(loaded) > 0 {
		return nil, errors.New(path + " does not compile")
	}
	return describe(loaded[0])
}
