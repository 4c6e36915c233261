//go:build unix

package main

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

func TestFromC(t *testing.T) {
	compiler := strings.Fields(cmp.Or(os.Getenv("CC"), "cc"))
	if _, err := exec.LookPath(compiler[0]); err != nil && os.Getenv("CI") == "" {
		t.Skip("no C compiler:", err)
	}
	dir := t.TempDir()
	t.Setenv("CGO_ENABLED", "1")
	run(t, nil, "go", "build", "-buildmode=c-shared", "-trimpath", "-o", filepath.Join(dir, "libmlreckon.so"), ".")
	// The source goes through this process, so that the test cache sees it change.
	compile := func(t *testing.T, source string) string {
		t.Helper()
		program := filepath.Join(dir, filepath.Base(source)+".out")
		run(t, read(t, source), append(compiler, "-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Wpadded", "-Werror", "-I.", "-Itestdata",
			"-x", "c", "-", "-o", program, "-L"+dir, "-Wl,-rpath,"+dir, "-lmlreckon", "-lm", "-pthread")...)
		return program
	}

	fields, _ := predictor.ParseFields("pos=0.01,facing=1")
	trained, err := train.Run(t.Context(), []trace.Source{trace.Loaded(circles())},
		train.Options{Models: []string{"lead", "entropy"}, Fields: fields, Config: predictor.Config{Threshold: 0.5}})
	if err != nil {
		t.Fatal(err)
	}
	folder := app.Folder(dir)
	if err := folder.Save(trained.Models); err != nil {
		t.Fatal(err)
	}

	t.Run("examples", func(t *testing.T) {
		out := run(t, nil, compile(t, "../../examples/c/snapshots.c"))
		if out == "" || !bytes.Contains(read(t, "../../docs/c-library.md"), []byte(out)) {
			t.Errorf("docs/c-library.md does not show the example's output: %q", out)
		}
		replicate := compile(t, "../../examples/c/replicate.c") // it fails past the threshold
		run(t, nil, replicate)
		run(t, nil, replicate, folder.Path("lead"))
	})
	t.Run("snapshots", func(t *testing.T) {
		recording := filepath.Join(dir, "recording.csv")
		run(t, nil, compile(t, "testdata/snapshots.c"), folder.Path("entropy"), recording)
		if rows := bytes.Count(read(t, recording), []byte(",ball,")); rows != 10 {
			t.Errorf("the recording has %d rows of the ball, want 10", rows)
		}
	})
	t.Run("gameplay", func(t *testing.T) {
		run(t, nil, compile(t, "testdata/gameplay.c"))
	})
	t.Run("contract", func(t *testing.T) {
		run(t, nil, compile(t, "testdata/contract.c"), folder.Path("lead"))
	})
}

// circles returns synthetic play like that of testdata/snapshots.c.
func circles() *trace.Trace {
	tr := &trace.Trace{Name: "circles", HasZ: true, HasFacing: true, Synthetic: true}
	for id := range 4 {
		track := trace.Track{ID: strconv.Itoa(id)}
		for tick := range 400 {
			heading := 0.15*float64(tick) + float64(id)
			track.Samples = append(track.Samples, trace.Sample{T: float64(tick) / 10, Pos: trace.Toward(heading).Scale(4), Facing: trace.Wrap(heading)})
		}
		tr.Tracks = append(tr.Tracks, track)
	}
	return tr
}

// The build compares the types of the functions that are in both.
func TestHeaderDeclaresExactlyTheExports(t *testing.T) {
	names := func(glob, pattern string) (found []string) {
		files, _ := filepath.Glob(glob)
		for _, file := range files {
			for _, match := range regexp.MustCompile(pattern).FindAllSubmatch(read(t, file), -1) {
				found = append(found, string(match[1]))
			}
		}
		return slices.Compact(slices.Sorted(slices.Values(found)))
	}
	declared := names("mlreckon.h", `(?m)^\w.*\b(mlr_\w+)\(`)
	exported := names("*.[cg]*", `(?m)^(?://export|void) (mlr_\w+)`)
	if len(declared) == 0 || !slices.Equal(declared, exported) {
		t.Errorf("declared: %v\nexported: %v", declared, exported)
	}
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func run(t *testing.T, stdin []byte, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Stdin = bytes.NewReader(stdin)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", cmd, err, out)
	}
	return string(out)
}
