name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-24.04
    container:
      image: debian:12
      # --init reaps the tests' orphans, and the sanitizers make system calls that Docker filters.
      options: --init --cap-add SYS_PTRACE --security-opt seccomp=unconfined
    timeout-minutes: 90
    steps:
      # Without git, the checkout is only an archive, and the packages are built from a commit.
      - name: Install git
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends ca-certificates git
          git config --system --add safe.directory '*'
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
          generate-run-shell: false
      - run: .ci/run
