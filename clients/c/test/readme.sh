#!/usr/bin/env bash
# Follows the README in an empty folder, and checks that its client draws avatars that move.
set -euo pipefail
MLRECKON=$(cd "$(dirname "$0")/../../.." && pwd)
export MLRECKON
folder=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; rm -rf "$folder"' EXIT

block() { sed -n "/^\`\`\`$1\$/,/^\`\`\`\$/p" "$MLRECKON/clients/c/README.md" | sed '1d;$d'; }

# Waits up to 30 seconds for a command to succeed.
await() {
	for _ in $(seq 300); do
		if "$@"; then return; fi
		sleep 0.1
	done
	echo "readme.sh: gave up on: $*" >&2
	return 1
}

# Succeeds once each of the three avatars has been drawn in five places.
all_move() {
	for id in 0 1 2; do
		[ "$(grep -ao "[0-9]*;[0-9]*H$id" screen | sort -u | wc -l)" -ge 5 ] || return 1
	done
}

go -C "$MLRECKON" build -o "$folder/server" ./examples/udp
cd "$folder"
./server server -addr 127.0.0.1:0 2>server.log &
started+=($!)
await grep -qs '127.0.0.1:[0-9]' server.log
port=$(grep -o '127.0.0.1:[0-9]*' server.log | head -1 | cut -d: -f2)

block c | sed "s/7777/$port/" >client.c
[ "$(wc -l <client.c)" -le 40 ]
block sh | bash
block cmake >CMakeLists.txt
unset MAKEFLAGS
cmake -B build >/dev/null
cmake --build build >/dev/null

for client in ./client build/client; do
	: >screen
	"$client" >screen 2>errors &
	started+=($!)
	await all_move
	kill $!
	diff /dev/null errors
done
