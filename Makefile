# example, test, build, docs, bench and fuzz need only Go. The others install their tools with micromamba.

export CGO_ENABLED := 0

FUZZTIME ?= 10s

# A directory is named PACKAGE@VERSION, so a new version here is installed at its next use.
GOLANGCI_LINT := .tools/golangci-lint@2.12.2
ACTIONLINT    := .tools/actionlint@1.7.12
SHELLCHECK    := .tools/shellcheck@0.11.0
GORELEASER    := .tools/goreleaser@2.11.2
KUBERNETES    := .tools/kubernetes-server@1.34.3
ETCD          := .tools/etcd@3.4.16
APIDIFF       := .tools/apidiff@v0.0.0-20260410095643-746e56fc9e2f

.PHONY: example test build docs bench fuzz lint conformance compatibility snapshot release

example: build
	bin/olmlint --fail-on never testdata/example

test:
	go test ./...

build:
	go build -o bin/ ./cmd/olmlint

docs: build
	bin/olmlint rules --format markdown --output docs/rules.md

bench:
	go run -tags bench ./bench

# go test fuzzes one target at a time.
fuzz:
	@set -e; for package in $$(go list ./...); do \
		listed=$$(go test -list '^Fuzz' $$package); \
		for target in $$(echo "$$listed" | grep '^Fuzz'); do \
			echo "$$package $$target"; \
			go test -run '^$$' -fuzz "^$$target\$$" -fuzztime $(FUZZTIME) $$package; \
		done; \
	done

lint: $(GOLANGCI_LINT)/installed $(ACTIONLINT)/installed $(SHELLCHECK)/installed $(GORELEASER)/installed
	$(GOLANGCI_LINT)/bin/golangci-lint run --allow-parallel-runners ./...
	$(ACTIONLINT)/bin/actionlint -shellcheck $(SHELLCHECK)/bin/shellcheck
	$(SHELLCHECK)/bin/shellcheck .ci/run .ci/compatibility .github/action/*.sh
	$(GORELEASER)/bin/goreleaser check

conformance: $(KUBERNETES)/installed $(ETCD)/installed
	PATH="$$PWD/$(KUBERNETES)/bin:$$PWD/$(ETCD)/bin:$$PATH" go test -count=1 -timeout 30m -tags conformance ./conformance

compatibility: $(APIDIFF)/installed
	PATH="$$PWD/$(APIDIFF)/bin:$$PATH" .ci/compatibility

# goreleaser release has no flag that picks one platform.
snapshot: $(GORELEASER)/installed
	sed "s/^    targets:.*/    targets: [$$(go env GOHOSTOS)_$$(go env GOHOSTARCH)]/" .goreleaser.yaml | \
		$(GORELEASER)/bin/goreleaser release --snapshot --clean --config -

release: $(GORELEASER)/installed
	$(GORELEASER)/bin/goreleaser release --clean

$(APIDIFF)/installed:
	GOBIN="$$PWD/$(@D)/bin" go install golang.org/x/exp/cmd/$(notdir $(@D))
	@touch $@

.tools/%/installed:
	@command -v micromamba >/dev/null || { echo "micromamba is not on PATH; it is needed to install $* from conda-forge" >&2; exit 1; }
	rm -rf $(@D)
	micromamba create --yes --quiet --prefix "$$PWD/$(@D)" --override-channels --channel conda-forge $(subst @,=,$*)
	@touch $@
