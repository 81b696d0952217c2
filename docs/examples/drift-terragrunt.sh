#!/usr/bin/env bash
# Checks Terragrunt units for drift: drift-terragrunt.sh live/dns live/waf
#
# Name every unit that manages the same zones, or each one's objects look unmanaged
# to the others. For one unit this is just:
#   terragrunt state pull | import-infra drift --state -
set -euo pipefail

if [ $# -eq 1 ]; then
  (cd "$1" && terragrunt state pull) | import-infra drift --state -
  exit
fi

# States hold secrets, and only this user can enter the directory.
states=$(mktemp -d)
trap 'rm -r "$states"' EXIT
args=()
for unit in "$@"; do
  state="$states/${#args[@]}-$(basename "$unit").tfstate"
  (cd "$unit" && terragrunt state pull) >"$state"
  args+=(--state "$state")
done
import-infra drift "${args[@]}"
