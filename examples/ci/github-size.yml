# .github/workflows/size.yml: weighs a web build, and fails if it is over budget.
name: Size
on:
  pull_request:
  push:
    branches: [main] # stores the baseline
  workflow_dispatch:
permissions:
  contents: read

jobs:
  size:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: Build dist/
        run: make build
      - uses: OWNER/flamesvg@v0.2.0
        with:
          path: dist
          budgets: |
            total<=+5%
            all<=+5%
