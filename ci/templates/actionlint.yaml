# Tells actionlint of the GPU runner's label. Copy this to .github/actionlint.yaml.
self-hosted-runner:
  labels: [gpu]
