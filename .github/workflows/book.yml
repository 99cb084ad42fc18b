name: Test and publish

on:
  push:
  pull_request:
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
          cache: pip
          cache-dependency-path: requirements*.txt
      - uses: ./.github/actions/set-up
      - run: make lint
      - run: make test

  colab:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version: "3.12"
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: |
            requirements*.txt
            tests/colab/*.txt
      - uses: ./.github/actions/set-up
      - run: make .venv/dev
      - run: COLAB_PYTHON=python3.12 .venv/bin/pytest tests/colab

  publish:
    # A private repository publishes only once it names the public one for Binder to open.
    if: >-
      github.event_name != 'pull_request'
      && github.ref == format('refs/heads/{0}', github.event.repository.default_branch)
      && (!github.event.repository.private || vars.BOOK_REPO_URL != '')
    needs: test
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    concurrency: pages
    permissions:
      contents: write # for the branch that Colab reads
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
          cache: pip
          cache-dependency-path: requirements*.txt
      - uses: ./.github/actions/set-up
      - name: Leave a course with release dates to its student edition
        if: hashFiles('assignments/source/**') != ''
        run: |
          if grep -sqE '^[^#]*release *:' course.yml; then
            echo "::error::This site would show unreleased pages. Use make publish instead."
            exit 1
          fi
      - run: make pdf offline
        env:
          BOOK_REPO_URL: ${{ vars.BOOK_REPO_URL || format('{0}/{1}', github.server_url, github.repository) }}
          BOOK_REPO_BRANCH: ${{ vars.BOOK_REPO_BRANCH }}
          BOOK_JUPYTERHUB_URL: ${{ vars.BOOK_JUPYTERHUB_URL }}
          BOOK_URL: ${{ vars.BOOK_URL }}
      - name: Put the portable notebooks where Colab can open them
        if: ${{ !github.event.repository.private }}
        env:
          REMOTE: https://x-access-token:${{ github.token }}@github.com/${{ github.repository }}
        run: |
          cp -r _build/html/_sources "$RUNNER_TEMP/copies"
          cd "$RUNNER_TEMP/copies"
          git init --quiet
          git add '*.ipynb'
          git -c user.name='github-actions[bot]' \
            -c user.email='41898282+github-actions[bot]@users.noreply.github.com' \
            commit --quiet --message "Portable copies of the notebooks at $GITHUB_SHA"
          git push --force "$REMOTE" HEAD:refs/heads/portable-notebooks
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - id: deploy
        uses: actions/deploy-pages@v5
