# "make test" needs only Go. The other targets say what else they need.

MODULES := . cluster bench models/internal/matmul/gen
LINT_VERSION := 2.12.2
LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$(LINT_VERSION)
RACE_PACKAGES := ./internal/parallel ./internal/app/live ./sim ./ingest ./models ./study/lockstep ./examples/udp ./examples/websocket
FUZZTIME ?= 10s

.PHONY: build test test-race test-modules test-builds vet lint fuzz bench

build: ## the command, as bin/mlreckon
	CGO_ENABLED=0 go build -o bin/ ./cmd/mlreckon

test:
	go test ./...

test-modules: ## the modules of their own
	for m in cluster bench; do (cd $$m && go test ./...) || exit 1; done

test-race: ## the packages that start goroutines or allow them; needs a C compiler
	go test -race -short $(RACE_PACKAGES)
	go test -race -run 'Goroutines|Recorder|Cancel' ./predictor ./train

# GOAMD64=v3 fuses multiplications with additions, as arm64 does. The receiver
# must give the same bits there.
test-builds:
	GOAMD64=v3 go test -run Golden ./predictor ./predictor/wire

vet:
	for m in $(MODULES); do (cd $$m && go vet ./...) || exit 1; done

lint:
	$(LINT) run ./...
	for m in $(filter-out .,$(MODULES)); do (cd $$m && $(LINT) run $(MODULE_LINTFLAGS) ./...) || exit 1; done

fuzz: ## every fuzz test, for FUZZTIME each
	@for file in $$(git grep -l '^func Fuzz' -- '*_test.go'); do \
		for name in $$(sed -n 's/^func \(Fuzz[A-Za-z]*\).*/\1/p' $$file); do \
			(cd $$(dirname $$file) && go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) .) || exit 1; \
		done; \
	done

bench: ## mlreckon beside its peers; see docs/performance.md
	cd bench && go run . $(BENCHFLAGS)

include dist.mk
include clients/typescript/typescript.mk
include clients/csharp/csharp.mk
include examples/godot/godot.mk
include clients/c/c.mk
