#!/bin/sh
# Usage: ./release.sh [OS/ARCH...]
# Builds an archive for each system, or for all six, in dist or $WARPBOOK_DIST.
# The version is $WARPBOOK_VERSION, or else what git calls this commit.
set -eu

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
dist=${WARPBOOK_DIST:-$here/dist}
mkdir -p "$dist"
dist=$(CDPATH='' cd -- "$dist" && pwd)
cd "$here"
version=${WARPBOOK_VERSION:-$(git describe --tags --always --dirty 2>/dev/null || echo dev)}
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT

[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
for target; do
	os=${target%/*} arch=${target#*/}
	name=warpbook-$version-$os-$arch
	mkdir "$stage/$name"
	CGO_ENABLED=0 GOOS=$os GOARCH=$arch \
		go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$stage/$name/" ./cmd/warpbook
	cp -R README.md docs "$stage/$name"
	if [ "$os" = windows ]; then
		archive=$dist/$name.zip
		git -C "$stage/$name" init --quiet # git can write a zip file, and zip is often absent
		git -C "$stage/$name" add --all --force
		git -C "$stage/$name" archive --prefix="$name/" --output="$archive" "$(git -C "$stage/$name" write-tree)"
	else
		archive=$dist/$name.tar.gz
		mkdir "$stage/$name/tools"
		cp install.sh "$stage/$name"
		cp tools/python-env.sh "$stage/$name/tools"
		tar -C "$stage" -czf "$archive" "$name"
	fi
	echo "$archive"
done
