name: Test and publish

on:
  pull_request:
  push:
    branches: [main]
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/offerlab
            ~/.cargo/registry
          key: tools-${{ hashFiles('Cargo.lock', 'scripts/tools.sh', '.ci/run') }}
      # Other runs keep the fixed seed, so that a change is never blamed for an old fault.
      - name: Give the weekly run's property tests a fresh seed
        if: github.event_name == 'schedule'
        run: echo "PROPTEST_RNG_SEED=$GITHUB_RUN_ID" | tee -a "$GITHUB_ENV"
      - name: Test, and leave the site in dist/
        run: .ci/run
      - uses: actions/upload-pages-artifact@v3
        with:
          path: dist

  publish:
    needs: test
    if: github.ref == 'refs/heads/main' && github.event_name != 'schedule'
    runs-on: ubuntu-24.04
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
