# docs/gate.md says how to use these.
- id: shapeproof
  name: shapeproof check
  description: Prove the ggml graphs that this commit can affect.
  entry: packaging/hook check --changed HEAD
  args: [-p, build]
  language: script
  pass_filenames: false
  always_run: true
  verbose: true # a pass also says what was left to CI

- id: shapeproof-lint
  name: shapeproof lint
  description: Look for mistakes in the strides and sizes of ggml calls.
  entry: packaging/hook lint
  args: [-p, build]
  language: script
  files: \.(c|cc|cpp|cxx)$
  require_serial: true # it uses all cores itself
