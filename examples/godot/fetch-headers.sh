#!/usr/bin/env bash
# Puts GDNative's headers in the folder $1. Debian has them only in Godot's source package.
set -euo pipefail
out=$(realpath -m "$1")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Lists of our own leave the system's as they are. They name the archive that offers the engine.
apt-cache madison godot3-server | awk 'NR == 1 { sub("/", " ", $6); print "deb-src", $5, $6 }' >sources.list
mkdir -p lists/partial
apt=(apt-get -qq -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=-
	-o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
"${apt[@]}" update
"${apt[@]}" source --download-only godot
tar -xf godot_*.orig.tar.* --strip-components=1 --wildcards '*/modules/gdnative/*' '*/platform_methods.py'

# The engine's own script writes the table of its functions.
cd modules/gdnative
PYTHONPATH=$work python3 -c 'import gdnative_builders
gdnative_builders.build_gdnative_api_struct(["include/gdnative_api_struct.gen.h", "unused.cpp"], ["gdnative_api.json"], None)'
mkdir -p "$out"
cp -R include/. "$out"
