#!/bin/sh
# Runs a command with a Wine installation of its own, which is removed afterwards: wine.sh COMMAND...
set -eu
WINEPREFIX=$(mktemp -d)
# The overrides keep Wine from fetching its .NET and its browser, and from adding to the desktop's menus.
export WINEPREFIX WINEDEBUG=-all WINEDLLOVERRIDES=mscoree,mshtml,winemenubuilder.exe= LC_ALL=C.UTF-8
unset DISPLAY WAYLAND_DISPLAY
trap 'wineserver --kill || true; wineserver --wait; rm -rf "$WINEPREFIX"' EXIT
wineserver --persistent
wine wineboot --init >"$WINEPREFIX/log" 2>&1 || { cat "$WINEPREFIX/log" && exit 1; }
"$@"
