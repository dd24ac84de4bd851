#!/bin/sh
# Installs warpbook for the current user, from a checkout or a release archive.
set -eu

usage() {
	cat <<'EOF'
Usage: ./install.sh                      install warpbook and register its Jupyter kernel
       ./install.sh --lab [OPTION...]    also open the course; options go to JupyterLab
       ./install.sh --uninstall          remove all but your copy of the course

WARPBOOK_BIN      where the program goes (default ~/.local/bin)
WARPBOOK_COURSE   where the course is copied (default ~/warpbook-course)
EOF
}

here=$(CDPATH='' cd -- "$(dirname -- "$0")" && pwd)
bin=${WARPBOOK_BIN:-$HOME/.local/bin}
course=${WARPBOOK_COURSE:-$HOME/warpbook-course}
private=${XDG_DATA_HOME:-$HOME/.local/share}/warpbook
marker='# added by warpbook'
case $bin in /*) ;; *) bin=$PWD/$bin ;; esac

fail() {
	echo "install.sh: $*" >&2
	exit 1
}

install_program() {
	mkdir -p "$bin"
	# Renaming a new file into place leaves running kernels undisturbed.
	new=$bin/.warpbook.$$
	trap 'rm -f "$new"' EXIT
	if [ -f "$here/go.mod" ]; then
		command -v go >/dev/null || fail "building needs Go 1.26 or later; a release archive needs no Go"
		echo "Building warpbook"
		CGO_ENABLED=0 go -C "$here" build -trimpath -o "$new" ./cmd/warpbook
	else
		cp "$here/warpbook" "$new"
	fi
	mv -f "$new" "$bin/warpbook"
	echo "Installed $bin/warpbook"
	"$bin/warpbook" install
	add_to_path
}

# startup_file names the file that the user's shell reads in a new terminal.
startup_file() {
	case ${SHELL:-}:$(uname) in
	*/zsh:*) echo "${ZDOTDIR:-$HOME}/.zshrc" ;;
	*/fish:*) echo "${XDG_CONFIG_HOME:-$HOME/.config}/fish/config.fish" ;;
	*/bash:Linux) echo "$HOME/.bashrc" ;;
	*/bash:*) if [ -f "$HOME/.bash_profile" ]; then echo "$HOME/.bash_profile"; else echo "$HOME/.profile"; fi ;;
	*) echo "$HOME/.profile" ;;
	esac
}

add_to_path() {
	case :$PATH: in *:"$bin":*) return ;; esac
	file=$(startup_file)
	quoted=$(printf '%s\n' "$bin" | sed "s/'/'\\\\''/g")
	line="export PATH='$quoted':\"\$PATH\" $marker"
	if grep -qsxF "$line" "$file"; then
		return
	elif mkdir -p "$(dirname "$file")" && printf '\n%s\n' "$line" >>"$file"; then
		echo "Added $bin to PATH in $file; this takes effect in a new terminal"
	else
		echo "Add $bin to your PATH to run warpbook by name"
	fi
}

remove_from_path() {
	file=$(startup_file)
	grep -qs "$marker\$" "$file" || return 0
	kept=$(sed "/$marker\$/d" "$file")
	printf '%s\n' "$kept" >"$file" # in place, as the file may be a link
}

open_lab() {
	# A jupyter-lab on the PATH may be a shim that leads nowhere.
	jupyter-lab --version >/dev/null 2>&1 || "$here/tools/python-env.sh" "$private/lab" jupyterlab
	echo "Next time, run: warpbook lab"
	PATH=$bin:$PATH exec "$bin/warpbook" lab "$course" -- "$@"
}

uninstall() {
	if [ -x "$bin/warpbook" ]; then
		"$bin/warpbook" uninstall || true # it has said why; the rest can still go
	fi
	rm -rf "$bin/warpbook" "$private/lab"
	rmdir "$private" 2>/dev/null || true
	remove_from_path
	echo "Removed warpbook"
	[ ! -d "$course" ] || echo "Your notebooks are still in $course"
}

case $#:${1:-} in
0:) install_program ;;
*:--lab)
	shift
	install_program
	open_lab "$@"
	;;
1:--uninstall) uninstall ;;
1:-h | 1:--help) usage ;;
*)
	usage >&2
	exit 2
	;;
esac
