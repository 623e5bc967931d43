name: shapeproof-packaging
channels:
  - conda-forge
dependencies:
  - rattler-build
  - patchelf
