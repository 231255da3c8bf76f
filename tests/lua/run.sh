#!/bin/sh
# run.sh BUILD [BUSTED'S OPTIONS]: installs the built rock into a folder outside the checkout, and tests it there.
set -eu
build=$1
shift
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -R tests/lua/. charts docs/lua.md "$work"
cp -R examples/love "$work/example"
cp -R "$build/tests/replays" "$work"
[ ! -d ../shared/characters ] || cp -R ../shared/characters "$work/characters"
"$build/tests/compat/describe" >"$work/declarations.txt"
cd "$work"

# A game looks for `stance debug` in these two, and must find only the one that a test starts.
export HOME="$work"
unset STANCE_DEBUG

$LUAROCKS --tree rocks install "$build"/lua/*.rock >log 2>&1 || { cat log; exit 1; }
export LUA_PATH="$work/rocks/share/lua/5.1/?.lua;;" LUA_CPATH="$work/rocks/lib/lua/5.1/?.so;;" PATH="$work/rocks/bin:$PATH"
# With this, glibc overwrites what is freed, so a later use of it shows.
export MALLOC_PERTURB_=165
export SCREENSHOTS="$build/lua"
luajit "$(command -v busted)" --no-auto-insulate "$@" .
