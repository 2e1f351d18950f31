# Gates a kernel on every merge request. Copy this into .gitlab-ci.yml, set the two paths below, and set the
# CI/CD variable PLUMBLINE_TARBALL to the address of a Plumbline tarball.
variables:
  KERNEL: kernel.toml
  BASELINE: plumbline-baseline.toml

.plumbline:
  stage: test
  timeout: 20 minutes
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  script:
    - mkdir -p .plumbline
    - curl --fail --location "$PLUMBLINE_TARBALL" | tar -xz --strip-components=1 -C .plumbline
    - >
      .plumbline/bin/plumbline check "$KERNEL" --baseline "$BASELINE"
      --junit reports/junit.xml --html reports/index.html --failures reports/failures
  artifacts:
    when: always
    paths: [reports]
    reports:
      junit: reports/junit.xml

plumbline-cpu:
  extends: .plumbline
  image: debian:12
  before_script:
    - apt-get update
    - >
      apt-get install -y --no-install-recommends ca-certificates curl g++
      pocl-opencl-icd oclgrind libegl-mesa0 libgl1-mesa-dri

# Needs a runner of your own with the tag gpu, curl, the driver, and nvcc for a CUDA kernel.
plumbline-gpu:
  extends: .plumbline
  needs: [plumbline-cpu]
  tags: [gpu]
  variables:
    PLUMBLINE_REQUIRE: gpu
