#!/usr/bin/env bash
# Usage: ./test.sh [lint] [unit] [race] [cross] [jupyter]
# Runs the named checks, or all of them. The linter and Jupyter are installed on
# first use in .tools, or in $WARPBOOK_TOOLS.
set -euo pipefail

cd "$(dirname "$0")"
tools=${WARPBOOK_TOOLS:-$PWD/.tools}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

readonly linter=github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.12.2
readonly concurrent_packages=(./jupyter/... ./script/... ./engine/internal/run/...)

check_lint() {
	local unformatted
	unformatted=$(go list -f '{{.Dir}}' ./... | while read -r dir; do gofmt -l "$dir"/*.go; done)
	if [[ $unformatted ]]; then
		printf 'gofmt would change:\n%s\n' "$unformatted" >&2
		return 1
	fi
	go vet ./...
	[[ -x $tools/bin/golangci-lint ]] || GOBIN=$tools/bin go install "$linter"
	"$tools/bin/golangci-lint" run
}

check_unit() { go test ./...; }

check_race() { go test -race -short "${concurrent_packages[@]}"; }

check_cross() { WARPBOOK_DIST=$scratch/dist ./release.sh; }

# check_jupyter installs a release archive as a user would, in a home of its own
# whose path has a space, and drives that kernel with Jupyter's own clients.
check_jupyter() {
	local python=$tools/bin/python archive home="$scratch/a home"
	if [[ ! -x $python ]]; then # otherwise the tools folder is itself an environment
		tools/python-env.sh "$tools/python" nbconvert jupyter_kernel_test
		python=$tools/python/bin/python
	fi
	archive=$(WARPBOOK_DIST=$scratch/dist ./release.sh "$(go env GOHOSTOS)/$(go env GOHOSTARCH)")
	mkdir -p "$home/unpacked"
	tar -C "$home/unpacked" --strip-components 1 -xzf "$archive"
	as_user() { env -i HOME="$home" PATH=/usr/bin:/bin LANG=C.UTF-8 "$@"; }

	as_user "$home/unpacked/install.sh"
	as_user "$home/unpacked/install.sh" # a second time must work too
	as_user "$python" kernelspec/testdata/conformance.py
	as_user "$home/.local/bin/warpbook" course "$home/course"
	as_user "$python" -m jupyter nbconvert --execute --to html "$home"/course/01-*.ipynb
	as_user "$home/unpacked/install.sh" --uninstall
	if find "$home" -name kernel.json -o -path '*/bin/warpbook' | grep .; then
		echo "uninstalling left these behind" >&2
		return 1
	fi
}

(($#)) || set -- lint unit race cross jupyter
for check; do
	if ! declare -F "check_$check" >/dev/null; then
		echo "test.sh: no check is called $check; there are lint, unit, race, cross and jupyter" >&2
		exit 2
	fi
	echo "== $check"
	started=$SECONDS
	"check_$check"
	echo "== $check passed in $((SECONDS - started)) s"
done
