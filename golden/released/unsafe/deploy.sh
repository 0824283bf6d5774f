#!/bin/bash
# Usage: deploy.sh STAGE
#   Sends the build to STAGE.
# 1. SECTION: Statements
set -eu
# end of 1

# 2. SECTION: Functions from usage() on [calls: 2.1]
# 2.1 usage()
usage() {
  sed -n '2,/^set /p' "$0" | sed '$d'
}
# end of 2.1

# 2.2 pack()
pack() {
  tar cf build.tar build
}
# end of 2.2

# 2.3 send() [calls: 2.2]
send() {
  pack
  cp build.tar "/srv/$1"
}
# end of 2.3

usage
# end of 2
