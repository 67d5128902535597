package emit

import _ "embed"

// Source is the text of emit.go, for a tool that compiles it into another program.
//
//go:embed emit.go
var Source string
