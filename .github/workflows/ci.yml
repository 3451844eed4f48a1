name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

defaults:
  run:
    shell: bash

# Each job runs in Debian, where the scripts install all that they need. Without git in the
# container, the checkout would be an archive with no history.
env:
  INSTALL_GIT: >-
    apt-get -qq update && apt-get -qq install --no-install-recommends git ca-certificates &&
    git config --system --add safe.directory '*'

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12
    timeout-minutes: 90
    steps:
      - run: eval "$INSTALL_GIT"
      - uses: actions/checkout@v4
      - name: Check the golden digests on this processor
        run: |
          scripts/build release hitbench
          build/release/hitbench info
          build/release/hitbench verify
      - run: .ci/run

  gate:
    if: github.event_name == 'pull_request'
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
        shard: [1, 2]
    runs-on: ${{ matrix.runner }}
    container: debian:12
    timeout-minutes: 45
    steps:
      - run: eval "$INSTALL_GIT"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 2
      # HEAD is the pull request merged into its base, so its first parent lacks only this change.
      - name: Time the change against its base
        run: >-
          scripts/compare HEAD^1 --shard ${{ matrix.shard }}/2 --budget 300
          --markdown comparison.md --out comparison.json
      - name: Show the comparison
        if: ${{ !cancelled() && hashFiles('comparison.md') != '' }}
        run: cat comparison.md >>"$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: comparison-${{ matrix.runner }}-${{ matrix.shard }}
          path: comparison.*

  # Runners of one label can have different processors, and shards from two processors are not one
  # run. On a fleet of like machines, add `shard` to this matrix and `--shard` to the command.
  measure:
    if: github.event_name != 'pull_request' && github.ref == 'refs/heads/main'
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    container: debian:12
    timeout-minutes: 30
    steps:
      - run: eval "$INSTALL_GIT"
      - uses: actions/checkout@v4
      - run: scripts/bench --out ${{ matrix.runner }}.json
      - uses: actions/upload-artifact@v4
        with:
          name: results-${{ matrix.runner }}
          path: ${{ matrix.runner }}.json

  keep:
    needs: measure
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 30
    permissions:
      contents: write
    steps:
      - run: eval "$INSTALL_GIT"
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - name: Open the branch of results
        run: |
          if git show-ref --verify --quiet refs/remotes/origin/benchmark-results; then
            git worktree add build/kept benchmark-results
          else
            git worktree add --detach build/kept
            git -C build/kept switch --orphan benchmark-results
          fi
      - uses: actions/download-artifact@v4
        with:
          pattern: results-*
          merge-multiple: true
          path: build/kept/${{ github.sha }}-${{ github.run_id }}-${{ github.run_attempt }}
      - name: Add this commit's results to it
        working-directory: build/kept
        run: |
          git add --all
          git -c user.name="$GITHUB_WORKFLOW" -c user.email= commit --message "Time $GITHUB_SHA"
          git push origin benchmark-results
      - name: Look for change points, and write the report
        run: |
          scripts/build release hitbench
          build/release/hitbench history build/kept --format markdown >>"$GITHUB_STEP_SUMMARY"
          build/release/hitbench report build/kept --out report.html
      - uses: actions/upload-artifact@v4
        with:
          name: report
          path: report.html
