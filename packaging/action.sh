#!/usr/bin/env bash
# The shell steps of action.yml: `plan`, `install` or `judge`. Inputs arrive as environment
# variables, so that none of them is ever read as a command.
set -euo pipefail

digest() { sha256sum | cut -c1-16; }

# The start of the cache keys of a branch's results. A commit follows it.
key_of() {
    echo "flamesvg-result-$(printf '%s\n' "$GITHUB_WORKFLOW" "$NAME" "${1#refs/heads/}" | digest)-"
}

# Everything that the built program depends on.
describe_build() {
    cat /etc/os-release
    uname -m
    cd "$GITHUB_ACTION_PATH"
    find . \( -name .git -o -name build -o -name node_modules -o -name tests \) -prune -o -type f \
        \( -name '*.[ch]' -o -name Makefile -o -path './mk/*' -o -path './templates/*' \) -print0 |
        LC_ALL=C sort -z | xargs -0 sha256sum
}

plan() {
    if [ -z "$SUBJECT" ] && [ -n "$GATES" ]; then
        echo 'flamesvg: a gate is given, but "path" is empty' >&2
        exit 2
    fi
    local base=${BASE_BRANCH:-$GITHUB_REF}
    {
        echo "bin=$RUNNER_TEMP/flamesvg-bin"
        echo "work=$RUNNER_TEMP/flamesvg-$(echo "$NAME" | digest)"
        echo "program-key=flamesvg-program-$(describe_build | digest)"
        echo "base-branch=${base#refs/heads/}"
        echo "base-key=$(key_of "$base")"
        # A change is judged by its own base commit alone, as another's result would hide growth.
        # And it never becomes a baseline, though pull_request_target has the base's ref.
        case $GITHUB_EVENT_NAME in pull_request* | merge_group) return ;; esac
        echo "newest-key=$(key_of "$base")"
        case $GITHUB_REF in refs/heads/*) echo "own-key=$(key_of "$GITHUB_REF")" ;; esac
    } >>"$GITHUB_OUTPUT"
}

install() {
    sh "$GITHUB_ACTION_PATH/mk/setup.sh" build
    if [ ! -x "$BIN/flamesvg" ]; then
        make -s -j"$(nproc)" -C "$GITHUB_ACTION_PATH" BUILD="$BIN.build" CFLAGS="${CFLAGS:--O2}"
        mkdir -p "$BIN"
        cp "$BIN.build/flamesvg" "$BIN"
    fi
    echo "$BIN" >>"$GITHUB_PATH"
}

say() { printf '%s\n\n' "$1" | tee -a "$GITHUB_STEP_SUMMARY"; }

# Runs flamesvg with the user's options, and keeps the worst exit status.
options=() report_options=() status=0
run() {
    local result=0
    flamesvg "$@" "${options[@]}" || result=$?
    status=$((result > status ? result : status))
}

# Writes the report and the summary. Both would say the same, unless only the report fails.
report() {
    local file=$WORK/report/$1
    shift
    run "$@" "${report_options[@]}" --quiet -o "$file" 2>"$WORK/messages"
    [ "$status" -lt 2 ] || cat "$WORK/messages" >&2
    run "$@" --format md >>"$GITHUB_STEP_SUMMARY"
}

base_branch() { printf '`%s`' "${BASE_BRANCH//\`/}"; }

# A gate on growth fails without a baseline, but for the base branch's first result.
lack_baseline() {
    if [ "$IS_BASE" = true ]; then
        say 'There is no earlier result, so growth was not judged. This one is now the baseline.'
    else
        say "**Growth could not be judged**: no result of the base commit is stored. Let this workflow finish on $(base_branch), or run it there, and then bring this change up to date."
        status=2
    fi
}

judge_build() {
    local compare=() whole=() growth='^[^#]*<=[[:space:]]*[+-]'
    printf '%s\n' "$BUDGETS" >"$WORK/budgets"
    if [ -n "$BASELINE" ]; then
        compare=(--baseline "$BASELINE")
    elif grep -q "$growth" "$WORK/budgets"; then
        lack_baseline
        { grep -v "$growth" <<<"$BUDGETS" || true; } >"$WORK/budgets"
    fi
    if grep -q '^[[:space:]]*[^#[:space:]]' "$WORK/budgets"; then
        compare+=(--budgets "$WORK/budgets")
    fi
    # A baseline must list everything, and of two --top the last wins.
    case " ${options[*]}" in *' --top'*) whole=(--top 1000000000) ;; esac
    flamesvg size "$SUBJECT" "${options[@]}" "${whole[@]}" --quiet -o "$WORK/stored/result" --format json
    cp "$WORK/stored/result" "$WORK/report/size.json"
    report size.html size "$SUBJECT" "${compare[@]}"
}

judge_profile() {
    cp -RL -- "$SUBJECT" "$WORK/stored/result"
    if [ -z "$BASELINE" ]; then
        lack_baseline
        flamesvg diff "$SUBJECT" "$SUBJECT" "${options[@]}" "${report_options[@]}" \
            -o "$WORK/report/diff.html" --title 'No baseline: this profile beside itself'
        return
    fi
    report diff.html diff "$BASELINE" "$SUBJECT" --fail-above "$FAIL_ABOVE"
}

judge() {
    if [ "${BUDGETS:+given}" = "${FAIL_ABOVE:+given}" ]; then
        echo 'flamesvg: give either "budgets", for a build, or "fail-above", for a profile' >&2
        exit 2
    fi
    read -r -d '' -a options <<<"$ARGS" || true
    read -r -d '' -a report_options <<<"$REPORT_ARGS" || true
    mkdir -p "$WORK/stored" "$WORK/report"
    if [ -z "$BASELINE" ] && [ -e "$WORK/stored/result" ]; then
        BASELINE=$WORK/baseline
        mv "$WORK/stored/result" "$BASELINE"
    fi
    if [ -n "$BUDGETS" ]; then judge_build; else judge_profile; fi
    if [ -n "$STORED_KEY" ]; then
        echo >>"$GITHUB_STEP_SUMMARY"
        say "The baseline is commit ${STORED_KEY##*-} of $(base_branch)."
    fi
    echo "status=$status" >>"$GITHUB_OUTPUT"
}

case $1 in
plan | install | judge) "$1" ;;
*) exit 2 ;;
esac
