# Copy this to .github/workflows/, and set the repository variables SHAPEPROOF_REPOSITORY (OWNER/NAME) and
# SHAPEPROOF_REF (a tag or a commit).
name: shapeproof

on:
  pull_request:
  push:
    branches: [main, master]

permissions:
  contents: read

env:
  SHAPEPROOF_TOOLCHAINS: /tmp/shapeproof/toolchains
  SHAPEPROOF_CACHE: /tmp/shapeproof-cache

jobs:
  shard:
    runs-on: ubuntu-24.04
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4, 5, 6, 7, 8]
    steps:
      - uses: actions/checkout@v4
      - &get-source
        uses: actions/checkout@v4
        with:
          repository: ${{ vars.SHAPEPROOF_REPOSITORY }}
          ref: ${{ vars.SHAPEPROOF_REF }}
          path: .shapeproof-source
      - &get-micromamba
        uses: mamba-org/setup-micromamba@v2
      - &restore-program
        id: program
        uses: actions/cache@v4
        with:
          path: /tmp/shapeproof
          key: shapeproof-program-${{ vars.SHAPEPROOF_REF }}
      - &install
        if: steps.program.outputs.cache-hit != 'true'
        run: |
          .shapeproof-source/dev install /tmp/shapeproof
          .shapeproof-source/dev bazel clean --expunge
      - uses: actions/cache@v4
        with:
          path: /tmp/shapeproof-cache
          key: shapeproof-${{ vars.SHAPEPROOF_REF }}-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: shapeproof-${{ vars.SHAPEPROOF_REF }}-${{ matrix.shard }}-
      - run: cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - name: Check one share of the architectures
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        # Only an error ends this job. The verdict is for the merge to give.
        run: |
          status=0
          /tmp/shapeproof/bin/shapeproof check -p build --arch all --reuse --shard "$SHARD/$SHARDS" --format json >"shard-$SHARD.json" || status=$?
          [[ $status == [013] ]]
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shard-${{ matrix.shard }}.json

  verdict:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      actions: read # upload-sarif needs it in a private repository
      contents: read
      security-events: write
    steps:
      - uses: actions/checkout@v4
      - *get-source
      - *get-micromamba
      - *restore-program
      - *install
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          merge-multiple: true
      - name: Write the reports
        run: |
          for format in sarif html; do
            /tmp/shapeproof/bin/shapeproof merge shard-*.json --format "$format" >"shapeproof.$format" || [[ $? == [13] ]]
          done
      - uses: actions/upload-artifact@v4
        with:
          name: shapeproof-report
          path: shapeproof.html
      - uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: shapeproof.sarif
          category: shapeproof
      - name: Give the verdict
        if: ${{ !cancelled() }}
        run: /tmp/shapeproof/bin/shapeproof merge shard-*.json
