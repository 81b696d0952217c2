name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the API is compared with the last release's
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Fill the provider mirror
        run: .ci/fill-mirror
      # As root, so that the Docker tests can start an engine of their own.
      - name: Lint and test
        run: sudo --preserve-env env "PATH=$PATH" "HOME=$HOME" .ci/run
