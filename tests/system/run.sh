#!/bin/sh
# Runs the program of checks.c in a new folder: run.sh PROGRAM [wine].
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$1" "$scratch"
program=./${1##*/}
shift
cd "$scratch"
mkdir -p many replaced wild папка "$(printf '%0150d/%0150d' 1 2)"
"$@" "$program" "$program"
