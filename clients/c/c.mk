# The C receiver. "test-c" needs gcc, g++, clang with its sanitizers, clang-tidy, clang-format and CMake.

C := clients/c
C_OUT := bin/c
C_SOURCES := $(wildcard $(C)/src/*.c)
C_FILES := $(wildcard $(C)/include/* $(C)/src/* $(C)/test/*.[ch])
C_TESTS := $(wildcard $(C)/test/*_test.c) $(addprefix $(C)/test/,tests_main.c transcript.c replay.c sender.c counting.c)
C_DATA := predictor/wire/testdata/snapshots.txt predictor/testdata/v1/snapshots/entropy.client

C_WARNINGS := -Werror -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wcast-qual -Wdouble-promotion -Wfloat-equal -Wundef -Wvla
GCC_WARNINGS := $(C_WARNINGS) -Wlogical-op -Wduplicated-cond -Wduplicated-branches -Wnull-dereference
# The three that are left out object to padding, to C99 and to casting what a function returns.
CLANG_WARNINGS := -Werror -Weverything -Wno-padded -Wno-declaration-after-statement -Wno-bad-function-cast
C_FLAGS := -std=c99 -I$(C)/include
C_SANITIZE := -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

C_CHECKS := test-c-gcc test-c-clang test-c-c++ test-c-readme lint-c
.PHONY: test-c $(C_CHECKS) test-c-arm test-c-windows fuzz-c replay-c size-c

test-c: $(C_CHECKS) ## "make -j" runs these together

$(C_OUT):
	mkdir -p $@

test-c-gcc: | $(C_OUT)
	gcc $(C_FLAGS) $(GCC_WARNINGS) -Wmissing-prototypes $(C_SANITIZE) $(C_SOURCES) $(C_TESTS) -lm -o $(C_OUT)/tests-gcc
	$(C_OUT)/tests-gcc $(C_DATA)

test-c-clang: | $(C_OUT)
	clang $(C_FLAGS) $(CLANG_WARNINGS) $(C_SANITIZE) $(C_SOURCES) $(C_TESTS) -lm -o $(C_OUT)/tests-clang
	$(C_OUT)/tests-clang $(C_DATA)

# This build is also the optimised one, and may fuse any product that the machine can.
test-c-c++: | $(C_OUT)
	g++ -x c++ -std=c++11 -I$(C)/include $(GCC_WARNINGS) -O2 -march=native -ffp-contract=fast $(C_SOURCES) $(C_TESTS) -o $(C_OUT)/tests-c++
	$(C_OUT)/tests-c++ $(C_DATA)

test-c-readme: ## the README's client, built in both of its ways, against examples/udp
	$(C)/test/readme.sh

lint-c:
	clang-format --dry-run --Werror $(C_FILES)
	clang-tidy --quiet $(C_SOURCES) -- $(C_FLAGS) -fno-caret-diagnostics

# $(call c-cross,COMPILER,PROGRAM,RUNNER)
c-cross = $(1) $(C_FLAGS) $(GCC_WARNINGS) -O2 -ffp-contract=fast -static $(C_SOURCES) $(C_TESTS) -lm -o $(C_OUT)/$(2) && $(3) $(C_OUT)/$(2) $(C_DATA)

test-c-arm: | $(C_OUT) ## slow; needs qemu-user, and gcc and libc for armhf and arm64
	$(call c-cross,arm-linux-gnueabihf-gcc,tests-arm32,qemu-arm)
	$(call c-cross,aarch64-linux-gnu-gcc,tests-arm64,qemu-aarch64)

# MinGW's own isnan and signbit set off one warning.
test-c-windows: GCC_WARNINGS += -Wno-float-conversion
test-c-windows: | $(C_OUT) ## slow; needs MinGW-w64 and Wine
	$(call c-cross,x86_64-w64-mingw32-gcc,tests.exe,WINEDEBUG=-all WINEPREFIX=$(abspath $(C_OUT))/wine wine)

fuzz-c: | $(C_OUT) ## libFuzzer for FUZZSECONDS; what it has learned stays in bin/c/corpus
	mkdir -p $(C_OUT)/corpus
	clang $(C_FLAGS) $(CLANG_WARNINGS) $(addprefix $(C)/,src/*.c test/fuzz_seeds_main.c test/transcript.c test/sender.c) -lm -o $(C_OUT)/fuzz_seeds
	$(C_OUT)/fuzz_seeds $(C_DATA) $(C_OUT)/corpus
	clang $(C_FLAGS) $(CLANG_WARNINGS) -O1 $(C_SANITIZE) -fsanitize=fuzzer $(addprefix $(C)/,src/*.c test/fuzz.c test/sender.c test/counting.c) -o $(C_OUT)/fuzz
	$(C_OUT)/fuzz -max_total_time=$(or $(FUZZSECONDS),60) -timeout=10 -artifact_prefix=$(C_OUT)/ $(C_OUT)/corpus

replay-c: | $(C_OUT) ## FILES from clients/internal/transcript: every line is checked, and decoding is timed
	$(CC) $(C_FLAGS) $(C_WARNINGS) -O2 $(addprefix $(C)/,src/*.c test/replay_main.c test/replay.c test/transcript.c) -lm -o $(C_OUT)/replay
	$(C_OUT)/replay $(FILES)

size-c: | $(C_OUT) ## bytes of code and tables
	$(CC) $(C_FLAGS) -O2 -fno-asynchronous-unwind-tables -r $(C_SOURCES) -o $(C_OUT)/mlrc.o
	size $(C_OUT)/mlrc.o
