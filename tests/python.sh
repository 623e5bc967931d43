#!/bin/sh
# Runs a test with the toolchain's Python.
exec "$TOOLCHAIN/bin/python" -B "$@"
