#!/bin/sh
# Runs a test with the Python of tests/environment.yml.
exec "${TOOLS:?run the tests with ./dev test}/bin/python" -B "$@"
