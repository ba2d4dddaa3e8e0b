#!/bin/sh
# usage: deb.sh STAGE VERSION MAINTAINER LOADED_LIBRARY...
# Packs the files installed below STAGE into a .deb beside it.
set -eu
stage=$1 version=$2 maintainer=$3
shift 3
architecture=$(dpkg --print-architecture)

gzip -9n "$stage/usr/share/man/man1/flamesvg.1"
cp "$stage/usr/share/doc/flamesvg/docs/licences.md" "$stage/usr/share/doc/flamesvg/copyright"
strip --strip-unneeded "$stage/usr/bin/flamesvg" "$stage"/usr/lib/*/libflamesvg.so."$version"

# dpkg-shlibdeps insists on finding a debian/control, though it needs nothing from it.
mkdir "$stage/debian" "$stage/DEBIAN"
touch "$stage/debian/control"
depends=$(cd "$stage" && dpkg-shlibdeps -O usr/bin/flamesvg)
rm -r "$stage/debian"
for loaded; do
    depends="$depends, $(dpkg-query -S "/usr/lib/*/$loaded" | sed 's/:.*//;q')"
done

sed -e "s/@VERSION@/$version/" -e "s/@ARCHITECTURE@/$architecture/" \
    -e "s/@MAINTAINER@/$maintainer/" -e "s/@DEPENDS@/${depends#*=}/" \
    packaging/control.in >"$stage/DEBIAN/control"
echo 'activate-noawait ldconfig' >"$stage/DEBIAN/triggers"
dpkg-deb --root-owner-group --build "$stage" \
    "$(dirname "$stage")/flamesvg_${version}_$architecture.deb"
