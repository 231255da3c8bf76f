#!/bin/sh
# run.sh BUILD: copies the C# projects to a folder outside the checkout, installs the built package there, and tests.
set -eu
build=$1
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cp -R tests/dotnet/. .editorconfig charts tests/bindings/queries.chart docs/csharp.md "$work"
cp -R examples/monogame "$work/Knight"
cp -R tests/bench/dotnet "$work/Bench"
cp -R bindings/dotnet/godot/addons "$work/Godot"
[ ! -d ../shared/characters ] || cp -R ../shared/characters "$work/characters"
mkdir "$work/feed"
cp "$build"/dotnet/*.nupkg "$work/feed"
"$build/tests/compat/describe" >"$work/declarations.txt"
awk '/^```/ { kind = substr($0, 4); next } kind ~ /^(chart|csharp)$/ { print >(folder "/Manual/" (kind == "chart" ? "hero.chart" : "Program.cs")) }' \
    folder="$work" docs/csharp.md

# Other people's packages are kept between runs. This one changes under one version number, so it never is.
export NUGET_PACKAGES="$build/dotnet/packages"
mkdir -p "$NUGET_PACKAGES" "$work/.installed"
ln -sfn "$work/.installed" "$NUGET_PACKAGES/stance"

cd "$work"
"$DOTNET" build All.slnx --nologo --verbosity quiet -nodeReuse:false
# With a home of their own, the games under test cannot find a debugger of the user's.
unset STANCE_DEBUG
export DOTNET_CLI_HOME="${DOTNET_CLI_HOME:-$HOME}" STANCE_WORK="$work" STANCE_BUILD="$build"
HOME=$work "$DOTNET" test Tests/bin/Debug/net8.0/Tests.dll --nologo
