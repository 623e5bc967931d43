# What only the tests need.
name: shapeproof-tests
channels:
  - conda-forge
dependencies:
  - python=3.13
  - actionlint
  - alsa-lib
  - cmake
  - firefox
  - fish
  - geckodriver
  - git
  - gtk3
  - jsonschema
  - make
  - pkg-config
  - pre-commit
  - selenium
  - zsh
  - pip
  - pip:
      - cvc5
