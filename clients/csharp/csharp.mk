# The C# package. These targets need the .NET SDK (8 or later), Mono with both of its collectors, and a C compiler.

CSHARP := clients/csharp
CSHARP_OUT := $(CSHARP)/Dotnet~/Tests/bin
MONO_LIB ?= /usr/lib/mono/4.5

# The SDK's compiler against Mono's own libraries, which is how Unity builds a package.
MONO_CSC = dotnet "$$(dotnet msbuild $(CSHARP)/Dotnet~/Tests -getProperty:RoslynTargetsPath)/bincore/csc.dll" \
	-nologo -nostdlib -optimize -warnaserror -langversion:9 $(foreach lib,mscorlib System System.Core,-r:$(MONO_LIB)/$(lib).dll)
ON_DOTNET := dotnet $(CSHARP_OUT)/Tests.dll
ON_MONO := mono $(CSHARP_OUT)/MonoTests.exe
# Unity uses the Boehm collector, which stops threads with other signals.
ON_BOEHM := mono-boehm $(CSHARP_OUT)/MonoTests.exe

CSHARP_TARGETS := csharp test-csharp replay-csharp
.PHONY: $(CSHARP_TARGETS)

# No telemetry, no build server left running, and no need for ICU.
$(CSHARP_TARGETS): export DOTNET_CLI_TELEMETRY_OPTOUT := 1
$(CSHARP_TARGETS): export DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE := true
$(CSHARP_TARGETS): export DOTNET_NOLOGO := 1
$(CSHARP_TARGETS): export DOTNET_CLI_USE_MSBUILD_SERVER := 0
$(CSHARP_TARGETS): export MSBUILDDISABLENODEREUSE := 1
$(CSHARP_TARGETS): export UseSharedCompilation := false
$(CSHARP_TARGETS): export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT := 1

csharp: ## the package and its tests, for both runtimes; a warning is an error
	dotnet build $(CSHARP)/Dotnet~/Tests -c Release -v quiet -o $(CSHARP_OUT)
	$(MONO_CSC) -nullable:enable -out:$(CSHARP_OUT)/MonoTests.exe $(addprefix $(CSHARP)/,Runtime/*.cs Runtime/*/*.cs Server/*.cs Dotnet~/Tests/*.cs)
	$(MONO_CSC) -nullable:enable -out:$(CSHARP_OUT)/UnityPlayer.exe $(addprefix $(CSHARP)/,Runtime/*.cs Runtime/*/*.cs Samples~/*/*.cs Dotnet~/Unity/*.cs Dotnet~/Tests/Assert.cs)

test-csharp: csharp lib
	cp bin/$(LIB_FILE) $(CSHARP_OUT)
	rm -f $(CSHARP_OUT)/play.csv
	$(ON_DOTNET) record $(CSHARP_OUT)/play.csv
	go run ./cmd/mlreckon train $(CSHARP_OUT)/play.csv --model entropy --out $(CSHARP_OUT) >/dev/null
	$(ON_DOTNET) $(CSHARP_OUT)/entropy.mlreckon
	$(ON_MONO) $(CSHARP_OUT)/entropy.mlreckon
	$(ON_BOEHM) load 3
	$(CSHARP)/Dotnet~/check-package.sh
	dotnet format $(CSHARP)/Dotnet~/Mlreckon.sln --no-restore --verify-no-changes

replay-csharp: csharp ## FILES from clients/internal/transcript: every line is checked, and decoding is timed
	$(ON_DOTNET) replay $(FILES)
	$(ON_DOTNET) bench $(FILES)
	$(ON_MONO) replay $(FILES)
	$(ON_MONO) bench $(FILES)
