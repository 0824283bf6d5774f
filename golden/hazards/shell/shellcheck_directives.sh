#!/bin/bash
# shellcheck disable=SC2086
# Usage: greet NAME
usage() {
  echo "Usage: ${0##*/} NAME"
}

# shellcheck disable=SC2034
greet() {
  local unused=1
  echo hello $1
}

usage
greet Ada
