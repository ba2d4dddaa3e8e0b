# .github/workflows/profile.yml: profiles a change and its base, and fails if it regressed.
name: Profile
on: pull_request
permissions:
  contents: read

jobs:
  profile:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          path: change
      - uses: actions/checkout@v7
        with:
          path: base
          ref: ${{ github.event.pull_request.base.sha }}
      - uses: OWNER/flamesvg@v0.2.0 # puts flamesvg on PATH, for `flamesvg record`
      # In turns, so that a slow spell of the runner falls on both sides.
      - name: Record five runs of each side
        run: |
          mkdir before after
          for run in 1 2 3 4 5; do
            make -C base profile PROFILE="$PWD/before/$run"
            make -C change profile PROFILE="$PWD/after/$run"
          done
      - uses: OWNER/flamesvg@v0.2.0
        with:
          path: after
          baseline: before
          fail-above: 5
