# Gates a kernel on every pull request. Copy this to .github/workflows/plumbline.yml, set the two paths
# below, and set the repository variable PLUMBLINE_TARBALL to the address of a Plumbline tarball.
name: Plumbline

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  KERNEL: kernel.toml
  BASELINE: plumbline-baseline.toml
  PLUMBLINE_TARBALL: ${{ vars.PLUMBLINE_TARBALL }}

jobs:
  cpu:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - name: Install software devices for OpenCL and GLSL
        run: |
          sudo apt-get update
          sudo apt-get install -y --no-install-recommends pocl-opencl-icd oclgrind libegl-mesa0 libgl1-mesa-dri
      - name: Install Plumbline
        run: |
          mkdir -p "$RUNNER_TEMP/plumbline"
          curl --fail --location "$PLUMBLINE_TARBALL" | tar -xz --strip-components=1 -C "$RUNNER_TEMP/plumbline"
          echo "$RUNNER_TEMP/plumbline/bin" >> "$GITHUB_PATH"
      - name: Check
        run: >
          plumbline check "$KERNEL" --baseline "$BASELINE" --markdown "$GITHUB_STEP_SUMMARY"
          --junit reports/junit.xml --html reports/index.html --failures reports/failures
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: plumbline-cpu
          path: reports

  # Needs a runner of your own with the label gpu. A manifest runs code, so forks are kept off it.
  gpu:
    needs: cpu
    if: github.event_name == 'push' || github.event.pull_request.head.repo.full_name == github.repository
    runs-on: [self-hosted, linux, gpu]
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - name: Install Plumbline
        run: |
          mkdir -p "$RUNNER_TEMP/plumbline"
          curl --fail --location "$PLUMBLINE_TARBALL" | tar -xz --strip-components=1 -C "$RUNNER_TEMP/plumbline"
          echo "$RUNNER_TEMP/plumbline/bin" >> "$GITHUB_PATH"
      - name: Check
        run: >
          plumbline check "$KERNEL" --require gpu --baseline "$BASELINE" --markdown "$GITHUB_STEP_SUMMARY"
          --junit reports/junit.xml --html reports/index.html --failures reports/failures
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: plumbline-gpu
          path: reports
