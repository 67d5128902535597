# "make" and "make run" need only Go. "make help" lists the targets.

GOLANGCI_LINT := 2.12.2
ACTIONLINT    := 1.7.12

VERSION   ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

BUILD = CGO_ENABLED=0 go build -trimpath -ldflags='-s -w -X main.release=$(VERSION)'
WASM  = GOOS=js GOARCH=wasm
# Go's loader for wasm has room for only a small environment, hence "env -i".
WASM_TEST = $(WASM) go test -exec "env -i '$$(node -p process.execPath)' --stack-size=8192 '$$(go env GOROOT)/lib/wasm/wasm_exec_node.js'"
# The packages whose results could differ in the browser.
WASM_TESTS = ./trace/check ./sim/script ./site/session
# The modules that hold other people's Raft.
PEERS = peers peers/speed

.PHONY: all page cli dist run test test-tools lint bench mutants release clean help
.DELETE_ON_ERROR:

all: cli dist ## build bin/raft-replay, with the page inside it, and the static site in dist/

page:
	go run ./site/build site/built

cli: page
	$(BUILD) -o bin/ ./cmd/raft-replay

# Traces in runs/ are published beside the page, but are not built into the program.
dist: page
	rm -rf dist
	mkdir dist
	cp -R site/built/* dist
	if [ -d runs ]; then cp -R runs dist/runs; fi

run: all ## serve the playground on this computer; ADDR=HOST:PORT says where
	@bin/raft-replay serve $(if $(ADDR),--addr $(ADDR))

test: test-tools all ## run every test: native, in wasm and in browsers
	go test -timeout 20m ./...
	for module in $(PEERS); do go test -C $$module -tags with_tla ./... || exit; done
	$(WASM_TEST) -short $(WASM_TESTS)
	node --test --test-reporter=spec site/webdriver/*.test.js

test-tools: node_modules/.package-lock.json
	@for browser in chromium chromium-browser google-chrome google-chrome-stable \
		'/Applications/Chromium.app/Contents/MacOS/Chromium' '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'; \
	do command -v "$$browser" >/dev/null && exit; done; \
	echo 'The browser tests need Chromium or Chrome on PATH. On Debian: sudo apt-get install chromium' >&2; exit 1

node_modules/.package-lock.json: package-lock.json
	@command -v node >/dev/null && command -v npm >/dev/null || \
	{ echo 'The tests and linters need Node.js 20 or later, with npm, on PATH: see https://nodejs.org' >&2; exit 1; }
	npm ci --no-audit --no-fund

# $(call linter,NAME,VERSION,PACKAGE) builds a linter into bin/, unless one is at hand.
lint: export PATH := $(CURDIR)/bin:$(PATH)
linter = command -v $(1) >/dev/null || GOBIN='$(CURDIR)/bin' go install $(3)/cmd/$(1)@v$(2)

lint: node_modules/.package-lock.json ## run the linters and the page's type check
	$(call linter,golangci-lint,$(GOLANGCI_LINT),github.com/golangci/golangci-lint/v2)
	$(call linter,actionlint,$(ACTIONLINT),github.com/rhysd/actionlint)
	golangci-lint run ./... && $(WASM) golangci-lint run ./raft/... ./sim ./sim/core ./sim/script ./sim/fuzz ./site/session ./trace/... ./wasm/...
	cd peers && golangci-lint run ./...
	cd peers/speed && golangci-lint run ./... && $(WASM) golangci-lint run ./...
	npm run --silent lint
	actionlint .github/workflows/*.yml

bench: all ## run the benchmarks behind docs/performance.md; BENCH=REGEXP picks some
	go test -p 1 -run '^$$' -bench '$(or $(BENCH),.)' -benchmem -timeout 2h ./...
	cd peers/speed && go test -p 1 -run '^$$' -bench '$(or $(BENCH),.)' -benchmem -timeout 2h ./...
	cd peers/speed && $(WASM_TEST) -run '^$$' -bench '$(or $(BENCH),Core)' .

mutants: ## measure the fuzzer on mutants of the core, as docs/fuzzing.md says; ONLY=REGEXP picks some, BUDGET=1s hurries
	go run ./sim/fuzz/mutants -only '$(ONLY)' -budget $(or $(BUDGET),10s)

release: dist ## put an archive for each of PLATFORMS, the static site and checksums in release/
	rm -rf release
	set -e; for platform in $(PLATFORMS); do \
		os=$${platform%/*} arch=$${platform#*/}; name=raft-replay-$(VERSION)-$$os-$$arch; \
		GOOS=$$os GOARCH=$$arch $(BUILD) -o release/$$name/ ./cmd/raft-replay; \
		cp -R LICENSE $(wildcard *.md) docs release/$$name; \
		(cd release; if [ $$os = windows ]; then zip -qr $$name.zip $$name; else tar -czf $$name.tar.gz $$name; fi; rm -r $$name); \
	done
	tar -czf release/raft-playground-site-$(VERSION).tar.gz -C dist .
	cd release && $(if $(shell command -v sha256sum),sha256sum,shasum -a 256) raft-* > SHA256SUMS

clean: ## remove what was built
	rm -rf bin dist release site/built/*

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z]+:.*## / { printf "make %-8s %s\n", $$1, $$2 }' Makefile
