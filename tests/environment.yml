# What only the tests need.
name: shapeproof-tests
channels:
  - conda-forge
dependencies:
  - python=3.13
  - actionlint
  - alsa-lib
  - bear
  - ccache
  - cmake
  - firefox
  - fish
  - geckodriver
  - git
  - gtk3
  - jsonschema
  - make
  - meson
  - ninja
  - pkg-config
  - pre-commit
  - selenium
  - zsh
  - pip
  - pip:
      - cvc5
