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
          files: ["**/raft/**/*.go", "**/trace/**/*.go", "**/trace/*.go", "**/wasm/**/*.go", "**/wasm/*.go", "!$test"]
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
