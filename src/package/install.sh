#!/bin/sh
# `install.sh install` or `install.sh uninstall`, from one list of files. package.mk sets the variables.
set -eu
umask 022
action=$1

case $PREFIX in
/* | '') ;;
*) echo "PREFIX must be an absolute path, not '$PREFIX'" >&2 && exit 2 ;;
esac

# Removes what is at an installed path, and succeeds if something new is to be put there.
make_way() {
    rm -f "$DESTDIR$1"
    [ "$action" = install ] || return 1
    mkdir -p "$(dirname "$DESTDIR$1")" || exit 1
}

# copy MODE FOLDER FILE...
copy() {
    mode=$1 folder=$2
    shift 2
    for file; do
        [ "$action" = uninstall ] || [ -f "$file" ] || continue
        if make_way "$folder/${file##*/}"; then install -m "$mode" "$file" "$DESTDIR$folder"; fi
    done
}

link() {
    if make_way "$2"; then ln -s "$1" "$DESTDIR$2"; fi
}

for_sed() {
    printf '%s' "$1" | sed 's/[\\&|]/\\&/g'
}

# Relative to the prefix where it can be, so that pkg-config can move it.
for_pkg_config() {
    case $1 in
    "$PREFIX"/*) set -- "\${prefix}${1#"$PREFIX"}" ;;
    esac
    for_sed "$(printf '%s' "$1" | sed 's/ /\\ /g')"
}

# fill FOLDER TEMPLATE
fill() {
    filled=$1/$(basename "$2" .in)
    make_way "$filled" || return 0
    sed -e "s|@VERSION@|$VERSION|g; s|@SOVERSION@|$SOVERSION|g; s|@MAJOR@|$MAJOR|g" \
        -e "s|@BINDIR@|$(for_sed "$BINDIR")|g; s|@LIBDIR@|$(for_sed "$LIBDIR")|g" \
        -e "s|@INCLUDEDIR@|$(for_sed "$INCLUDEDIR")|g; s|@PREFIX@|$(for_pkg_config "$PREFIX")|g" \
        -e "s|@PC_LIBDIR@|$(for_pkg_config "$LIBDIR")|g; s|@PC_INCLUDEDIR@|$(for_pkg_config "$INCLUDEDIR")|g" \
        "$2" >"$DESTDIR$filled"
}

copy 755 "$BINDIR" "$BUILD/stance"
copy 644 "$INCLUDEDIR/stance" include/stance/*.h
copy 644 "$LIBDIR" "$BUILD/libstance.a" "$BUILD/libstance-compiler.a" "$BUILD/libstance-attach.a"
for name in stance stance-compiler stance-attach; do
    copy 755 "$LIBDIR" "$BUILD/package/lib$name.so.$SOVERSION"
    link "lib$name.so.$SOVERSION" "$LIBDIR/lib$name.so"
    fill "$LIBDIR/pkgconfig" "src/package/$name.pc.in"
done
copy 644 "$LIBDIR/cmake/stance" src/package/cmake/stance-*.cmake
for template in src/package/cmake/*.in; do fill "$LIBDIR/cmake/stance" "$template"; done
copy 644 "$DATADIR/man/man1" "$BUILD/package/stance.1"
copy 644 "$DATADIR/doc/stance" README.md CHANGELOG.md LICENSE
for folder in $(find docs -type d); do
    for page in "$folder"/*; do [ -d "$page" ] || copy 644 "$DATADIR/doc/stance/$folder" "$page"; done
done

if [ "$action" = uninstall ]; then
    for folder in "$INCLUDEDIR/stance" "$LIBDIR/cmake/stance" "$DATADIR/doc/stance"; do
        [ ! -d "$DESTDIR$folder" ] || find "$DESTDIR$folder" -depth -type d -empty -exec rmdir {} \;
    done
    echo "Removed Stance from $DESTDIR$PREFIX"
else
    echo "Installed Stance $VERSION in $DESTDIR$PREFIX"
    [ -n "$DESTDIR" ] || echo "If the system searches $LIBDIR for shared libraries, run ldconfig."
fi
