#!/bin/sh
# usage: setup.sh build|test|develop...
# Installs those of the groups' Debian or Ubuntu packages that are missing.
set -eu

# PROGRAM=PACKAGE is satisfied by that program on PATH, wherever it came from.
packages_for() {
    case $1 in
    build)
        echo cc=gcc libc6-dev pkg-config=pkg-config zlib1g-dev libcjson-dev libxml2-dev \
            libpcre2-dev libxxhash-dev libzstd-dev libbrotli-dev libsqlite3-dev libelf-dev \
            libdw-dev libarchive-dev libutf8proc-dev libiberty-dev
        ;;
    test)
        echo libcmocka-dev node=nodejs npm=npm ca-certificates chromium=chromium \
            firefox=firefox-esr fonts-dejavu-core fonts-liberation rsvg-convert=librsvg2-bin \
            xmllint=libxml2-utils pdftotext=poppler-utils mkdocs=mkdocs zstd=zstd c++=g++ \
            sqlite3=sqlite3 script=bsdutils git=git zip=zip unzip=unzip
        ;;
    develop)
        echo clang=clang libclang-rt-dev clang-format=clang-format clang-tidy=clang-tidy \
            go=golang-go dpkg-shlibdeps=dpkg-dev locales man=man-db zsh=zsh fish=fish
        ;;
    esac
}

is_installed() {
    case $1 in
    *=*) command -v "${1%=*}" >/dev/null ;;
    *) [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ] ;;
    esac
}

missing=
for group; do
    for package in $(packages_for "$group"); do
        is_installed "$package" || missing="$missing ${package#*=}"
    done
done
[ -n "$missing" ] || exit 0

if ! command -v apt-get >/dev/null; then
    echo "This system has no apt-get. Make sure that it has its own versions of:$missing" >&2
    exit 0
fi
as_root=
[ "$(id -u)" = 0 ] || as_root=sudo
echo "Installing$missing"
$as_root apt-get update -qq
$as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends $missing
