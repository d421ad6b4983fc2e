#!/usr/bin/env bash
# Builds this checkout into DIRECTORY, whatever the job has set up for its own Go code.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

unset GOOS GOARCH GOFLAGS
CGO_ENABLED=0 GOTOOLCHAIN=auto GOWORK=off \
	go build -buildvcs=false -ldflags "-s -w -X main.version=$VERSION" -o "$DIRECTORY/" ./cmd/olmlint
