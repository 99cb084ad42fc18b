name: Newest dependencies

on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - uses: ./.github/actions/set-up
      - name: Pin the newest versions, for this run only
        run: |
          pip install uv
          make lock
          git diff --unified=0 -- 'requirements*.txt'
      - run: make test
