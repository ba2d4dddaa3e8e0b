# .gitlab-ci.yml: profiles a merge request and its base, and fails if it regressed.
# Set the variable FLAMESVG_URL to the address of flamesvg's git repository.
profile:
  image: debian:stable
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  before_script:
    - apt-get update && apt-get install -y ca-certificates git make
    - git clone --depth 1 --branch v0.2.0 "$FLAMESVG_URL" .flamesvg
    - make -C .flamesvg setup install
  script:
    - git fetch origin "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - git worktree add --force --detach .base "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - mkdir before after report
    # In turns, so that a slow spell of the runner falls on both sides.
    - |
      for run in 1 2 3 4 5; do
        make -C .base profile PROFILE="$PWD/before/$run"
        make profile PROFILE="$PWD/after/$run"
      done
    - flamesvg diff before after -o report/diff.html
    - flamesvg diff before after --fail-above 5 --format text
  artifacts:
    when: always
    expose_as: Profile
    paths:
      - report/
