#!/usr/bin/env bash
# Plays the shooter's server, which is the program $1, to a headless Godot on the loopback address.
set -euo pipefail
exec 3< <(exec "$1" server -addr 127.0.0.1:0)
server=$!
trap 'kill "$server"' EXIT
read -r serving <&3
# Godot complains of the C locale.
LANG=en_US.UTF-8 timeout 60 "${GODOT:-godot3-server}" --path "$(dirname "$0")" --script test.gd "--port=${serving##*:}"
