# The Godot client. These targets need Debian with godot3-server, a C compiler and Python 3.

GODOT_HEADERS ?= bin/gdnative
GODOT_SHIM := examples/godot/libmlrc_godot.so

.PHONY: godot test-godot

godot: $(GODOT_SHIM) ## the plain C receiver as a GDNative library

$(GODOT_HEADERS)/gdnative_api_struct.gen.h:
	examples/godot/fetch-headers.sh $(GODOT_HEADERS)

$(GODOT_SHIM): examples/godot/shim.c $(wildcard clients/c/include/* clients/c/src/*) $(GODOT_HEADERS)/gdnative_api_struct.gen.h
	$(CC) -std=c11 -O2 -Wall -Wextra -Werror -shared -fPIC -Iclients/c/include -isystem $(GODOT_HEADERS) \
		-o $@ $(filter %.c,$^) -lm

test-godot: godot
	go build -o bin/ ./examples/shooter
	examples/godot/test.sh bin/shooter
