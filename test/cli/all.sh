#!/bin/sh
# Runs every .bats file of this folder, as TAP, on the spolicy that is on PATH.
exec "${BATS:-bats}" --tap --print-output-on-failure "$(dirname "$0")" </dev/null
