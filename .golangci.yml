version: "2"

run:
  allow-parallel-runners: true

linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      # The arrows of docs/architecture.md.
      rules:
        core:
          files: ["**/raft/*.go", "!$test"]
          list-mode: strict
          allow: [cmp, errors, fmt, math, slices, sort, time]
        trace:
          files: ["**/trace/*.go", "**/trace/**/*.go", "!$test"]
          deny:
            - pkg: github.com/raft-playground/raft-playground/raft
              desc: a bug in the core must not be able to hide in what judges it
            - pkg: github.com/raft-playground/raft-playground/sim
              desc: a trace is read in the same way, whoever made it
        adapter:
          files: ["!**/raft/*.go", "!**/raft/kv/*.go", "!**/sim/core/*.go", "!**/sim/fuzz/mutants/*.go", "!**/peers/**", "!$test"]
          deny:
            - pkg: github.com/raft-playground/raft-playground/raft
              desc: only sim/core knows our Raft
        world:
          files: ["**/sim/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/raft-playground/raft-playground/trace$, github.com/raft-playground/raft-playground/trace/words]
        program:
          files: ["**/sim/program/*.go", "**/sim/lab/*.go", "!$test"]
          deny:
            - pkg: github.com/raft-playground/raft-playground/sim/core
              desc: a program is judged by its trace, not by our Raft
        probe:
          files: ["**/sim/lab/probe/**", "!$test"]
          list-mode: strict
          allow: [$gostd, github.com/raft-playground/raft-playground/sim/lab/probe, github.com/raft-playground/raft-playground/trace/emit]
        no-process:
          files: ["**/site/session/*.go", "**/site/course/*.go", "**/sim/script/*.go", "**/sim/fuzz/*.go", "**/wasm/*.go", "!$test"]
          deny:
            - pkg: github.com/raft-playground/raft-playground/sim/program
              desc: only the command line may name a program
        words:
          files: ["**/trace/words/*.go"]
          list-mode: strict
          allow: [$gostd]
        emit:
          files: ["**/trace/emit/*.go", "!$test"]
          list-mode: strict
          allow: [$gostd]
        bridge:
          files: ["!**/wasm/*.go"]
          deny:
            - pkg: syscall/js
              desc: only the bridge knows the browser
        small-wasm:
          files: ["**/raft/**/*.go", "**/trace/**/*.go", "**/trace/*.go", "**/sim/*.go", "**/sim/**/*.go", "**/site/session/*.go", "**/site/course/*.go", "**/wasm/**/*.go", "**/wasm/*.go", "!$test"]
          deny:
            - pkg: net/http
              desc: it triples the size of the wasm
            - pkg: text/template
              desc: it adds megabytes to the wasm
            - pkg: html/template
              desc: it adds megabytes to the wasm
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt, goimports, gci]
  settings:
    gci:
      sections: [standard, default, prefix(github.com/raft-playground/)]
