# Release builds. The Makefile includes this file.
#
#   make lib                           the C library and its header, in bin/
#   make dist                          archives and their checksums, in dist/
#   make dist PLATFORMS=linux/amd64    the same, for fewer platforms

GO        ?= go
PLATFORMS ?= linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64
ifndef VERSION
VERSION   := $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
endif

HOST_OS   := $(shell $(GO) env GOHOSTOS)
HOST_ARCH := $(shell $(GO) env GOHOSTARCH)
SHA256    := $(if $(filter darwin,$(HOST_OS)),shasum -a 256,sha256sum)
DIST_DOCS  = README.md $(wildcard LICENSE*) docs

# Naming the library inside itself lets a program find it by its own search path.
LIB_FILE_darwin     := libmlreckon.dylib
LIB_FILE_windows    := mlreckon.dll
LIB_FILE            := $(or $(LIB_FILE_$(HOST_OS)),libmlreckon.so)
LIB_LDFLAGS_linux   := -extldflags=-Wl,-soname,$(LIB_FILE)
LIB_LDFLAGS_darwin  := -extldflags=-Wl,-install_name,@rpath/$(LIB_FILE)

# $(call pack,FOLDER,OS) turns dist/FOLDER into the archive that is usual on that system.
pack = cp -R $(DIST_DOCS) dist/$(1) && cd dist && \
	$(if $(filter windows,$(2)),zip -qr $(1).zip,tar -czf $(1).tar.gz) $(1) && rm -r $(1)

DIST_COMMANDS := $(addprefix dist-command/,$(PLATFORMS))

.PHONY: lib dist dist-empty dist-lib $(DIST_COMMANDS)

# Go writes a header of its own beside the library. The documented one replaces it.
lib:
	CGO_ENABLED=1 $(GO) build -buildmode=c-shared -trimpath -ldflags '-s -w $(LIB_LDFLAGS_$(HOST_OS))' \
		-o bin/$(LIB_FILE) ./cmd/libmlreckon
	rm -f bin/$(basename $(LIB_FILE)).h
	cp cmd/libmlreckon/mlreckon.h bin/

dist: $(DIST_COMMANDS) dist-lib
	cd dist && $(SHA256) *mlreckon-* > SHA256SUMS

dist-empty:
	rm -rf dist
	mkdir dist

$(DIST_COMMANDS): folder = mlreckon-$(VERSION)-$(*D)-$(*F)
$(DIST_COMMANDS): dist-command/%: dist-empty
	CGO_ENABLED=0 GOOS=$(*D) GOARCH=$(*F) $(GO) build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' \
		-o dist/$(folder)/ ./cmd/mlreckon
	$(call pack,$(folder),$(*D))

dist-lib: folder = libmlreckon-$(VERSION)-$(HOST_OS)-$(HOST_ARCH)
dist-lib: lib dist-empty
	mkdir dist/$(folder)
	cp bin/$(LIB_FILE) bin/mlreckon.h examples/c/*.c dist/$(folder)
	$(call pack,$(folder),$(HOST_OS))
