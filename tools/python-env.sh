#!/bin/sh
# Usage: python-env.sh DIR PACKAGE...
# Makes DIR a private environment that holds the packages, with the first
# package manager that works. It does nothing if it has done so before.
set -eu

dir=$1
shift
stamp=$dir/warpbook-packages

with_uv() { uv venv --quiet "$dir" && uv pip install --quiet --python "$dir/bin/python" "$@"; }
with_micromamba() { from_conda_forge micromamba "$@"; }
with_conda() { from_conda_forge conda "$@"; }
with_python3() { python3 -m venv "$dir" && "$dir/bin/python" -m pip install --quiet "$@"; }

from_conda_forge() {
	manager=$1
	shift
	"$manager" create --quiet --yes --prefix "$dir" --override-channels --channel conda-forge "$@"
}

if [ -e "$dir" ] && [ ! -f "$stamp" ] && [ ! -f "$dir.unfinished" ]; then
	echo "$dir is in the way, and this script did not make it" >&2
	exit 1
fi
[ "$(cat "$stamp" 2>/dev/null)" != "$*" ] || exit 0

mkdir -p "$(dirname "$dir")"
touch "$dir.unfinished"
for manager in uv micromamba conda python3; do
	command -v "$manager" >/dev/null || continue
	echo "Installing $* in $dir with $manager" >&2
	rm -rf "$dir"
	if "with_$manager" "$@"; then
		echo "$*" >"$stamp"
		rm "$dir.unfinished"
		exit 0
	fi
done
rm -rf "$dir" "$dir.unfinished"
echo "Could not install $*: that needs uv, micromamba, conda, or python3 with venv and pip." >&2
exit 1
