#!/bin/sh
# usage: run.sh FUZZER SECONDS [TARGET...]
# Fuzzes the targets, or all of them, in turn. An input that breaks one is kept in
# tests/fixtures/fuzz/TARGET/, where `make test` replays it.
set -eu
fuzzer=$1 seconds=$2
shift 2
wanted=" $* "

"$fuzzer" | {
    status=0
    while read -r target seeds; do
        case $wanted in "  " | *" $target "*) ;; *) continue ;; esac
        work=$fuzzer-work/$target found=tests/fixtures/fuzz/$target
        mkdir -p "$work" "$found"
        number=0
        for seed in tests/fixtures/$seeds; do
            number=$((number + 1))
            case $seed in
            *.zip) cat "$seed" ;; # gzip would take out its first file
            *) gzip -dcf "$seed" ;;
            esac >"$work/seed-$number"
        done
        # A frame from `zstd --long=31` rightly reserves 2 GiB, just past libFuzzer's own limit.
        if FUZZ_TARGET=$target "$fuzzer" -max_total_time="$seconds" -max_len=16384 -timeout=30 \
            -malloc_limit_mb=2100 -report_slow_units=30 -artifact_prefix="$found/" \
            "$work" 2>"$work.log"; then
            echo "$target: $(tail -n 1 "$work.log")"
        else
            echo "$target: FAILED; see $work.log"
            status=1
        fi
        rmdir "$found" 2>/dev/null || true
    done
    exit $status
}
