#!/usr/bin/env bash
# Checks the package as a newcomer meets it: Unity's .meta files, the README's steps in an empty folder,
# and the Unity sample, which "make csharp" has compiled against stubs.
set -euo pipefail
cd "$(dirname "$0")/.."
readme=$PWD/README.md
unity_player=$PWD/Dotnet~/Tests/bin/UnityPlayer.exe
export CLONE=$PWD/../..

# Unity ignores a file in a package that has no .meta, and confuses two that share a GUID.
find ./* -name '*~' -prune -o ! -name '*.meta' -print | sed 's/$/.meta/' | sort | diff - <(find . -name '*.meta' | sort)
test -z "$(grep -rh --include='*.meta' '^guid:' . | sort | uniq -d)"

block() { awk -v start="\`\`\`$1" -v nth="$2" '/^```$/ { on = 0 } on { print } $0 == start { on = ++seen == nth }' "$readme"; }

work=$(mktemp -d)
trap 'kill ${server:-} 2>/dev/null || true; rm -rf "$work"' EXIT
export NUGET_PACKAGES=$work/cache # or an earlier build of the same version would be used
go build -C "$CLONE" -o "$work/udp" ./examples/udp
"$work/udp" server -unity -addr 127.0.0.1:0 2>"$work/log" &
server=$!

mkdir "$work/game"
cd "$work/game"
block sh 1 | bash -e >"$work/steps" || { cat "$work/steps"; exit 1; }
block csharp 1 >Program.cs
test "$(wc -l <Program.cs)" -le 30
cat >Serve.cs <<END
using Mlreckon;
using Mlreckon.Server;
static class Serve { static void Compiles(TimeSpan now, Entity[] entities, byte[] buffer, byte[] ack, Action<Memory<byte>> send) { $(block csharp 2)
} }
END
port=$(sed -n 's/.*runners on .*://p' "$work/log")
dotnet run "$port" >drawn || { cat drawn; exit 1; }
places=$(grep '^avatar 2 at' drawn | sort -u | wc -l)
echo "the README's program drew an avatar in $places places"
test "$places" -gt 1
mono-boehm "$unity_player" "$port"
