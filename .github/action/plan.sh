#!/usr/bin/env bash
# Names the build of this checkout, for the cache. The workflow function hashFiles cannot:
# it reads only the workspace, and an Action's checkout lies outside it.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

sha256=(sha256sum)
command -v sha256sum >/dev/null || sha256=(shasum -a 256) # macOS

version=
if [[ $ACTION_REF =~ ^v([0-9]+\.[0-9]+\.[0-9]+[-.0-9A-Za-z]*)$ ]]; then
	version=${BASH_REMATCH[1]}
fi
sources=(go.mod go.sum cmd checks internal reporters schemas .github/action/build.sh)
digest=$(find "${sources[@]}" -type f -exec "${sha256[@]}" {} + | LC_ALL=C sort | "${sha256[@]}")
key=olmlint-${version:-dev}-$RUNNER_OS-$RUNNER_ARCH-${digest:0:32}
directory=$RUNNER_TEMP/$key

{
	echo "key=$key"
	echo "version=$version"
	echo "directory=$directory"
	echo "go-mod=$GITHUB_ACTION_PATH/go.mod"
	# By an earlier use of the Action in this job.
	if [[ -x $directory/olmlint ]]; then echo built=true; fi
	# Go 1.21 and later know this variable, and fetch the toolchain that go.mod asks for.
	if [[ -n $(GOTOOLCHAIN=local go env GOTOOLCHAIN 2>/dev/null) ]]; then echo has-go=true; fi
} >>"$GITHUB_OUTPUT"
