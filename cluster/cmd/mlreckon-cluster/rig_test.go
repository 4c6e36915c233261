package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"math/rand/v2"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

const asCommand = "MLRECKON_TEST_AS_COMMAND"

// TestMain lets the test binary stand in for the command, which saves linking Beam twice.
func TestMain(m *testing.M) {
	if os.Getenv(asCommand) == "" {
		os.Exit(m.Run())
	}
	runnerNames = append(runnerNames, "retrying")
	beam.RegisterRunner("retrying", retry)
	filesystem.Register("store", func(ctx context.Context) filesystem.Interface { return store{local.New(ctx)} })
	main()
}

// retry is a runner that does every bundle again, which Prism never does. The
// first attempt dies while writing a partition. The next succeeds, and is repeated.
func retry(ctx context.Context, p *beam.Pipeline) (beam.PipelineResult, error) {
	tearWrites.Store(true)
	if _, err := beam.Run(ctx, "prism", p); err == nil {
		return nil, errors.New("the first attempt was meant to fail")
	}
	tearWrites.Store(false)
	if _, err := beam.Run(ctx, "prism", p); err != nil {
		return nil, err
	}
	return beam.Run(ctx, "prism", p)
}

var tearWrites atomic.Bool

// A store is a file system that is not local as far as the command can tell.
// It keeps store://PATH at PATH, and cannot fetch a file called "offline".
type store struct{ filesystem.Interface }

// onDisk parses a path as a URL, as Beam's stores do.
func onDisk(path string) string {
	parsed, err := url.Parse(path)
	if err != nil {
		return ""
	}
	return parsed.Path
}

// List takes only a prefix and **, which crosses folders as it does on Google Cloud Storage.
func (s store) List(_ context.Context, glob string) (files []string, err error) {
	prefix := strings.TrimSuffix(onDisk(glob), "**")
	err = filepath.WalkDir(filepath.Dir(prefix), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasPrefix(path, prefix) {
			files = append(files, "store://"+filepath.ToSlash(path))
		}
		return nil
	})
	return files, err
}

func (s store) OpenRead(ctx context.Context, path string) (io.ReadCloser, error) {
	if filepath.Base(path) == "offline" {
		r, w := io.Pipe()
		return r, w.CloseWithError(errors.New("connection reset"))
	}
	return s.Interface.OpenRead(ctx, onDisk(path))
}

func (s store) OpenWrite(ctx context.Context, path string) (io.WriteCloser, error) {
	w, err := s.Interface.OpenWrite(ctx, onDisk(path))
	if tearWrites.Load() {
		return torn{w}, err
	}
	return w, err
}

func (store) Remove(_ context.Context, path string) error { return os.Remove(onDisk(path)) }

func (store) Rename(_ context.Context, from, to string) error {
	return os.Rename(onDisk(from), onDisk(to))
}

type torn struct{ io.WriteCloser }

func (t torn) Write(p []byte) (int, error) {
	n, err := t.WriteCloser.Write(p[:len(p)/2])
	return n, errors.Join(err, errors.New("the worker was lost"))
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func command(t *testing.T, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	cmd := exec.CommandContext(t.Context(), self, args...)
	cmd.Env = append(os.Environ(), asCommand+"=1", "TMPDIR="+t.TempDir())
	return cmd
}

func try(t *testing.T, args ...string) (stdout, stderr string, err error) {
	t.Helper()
	var out, notes strings.Builder
	cmd := command(t, args...)
	cmd.Stdout, cmd.Stderr = &out, &notes
	err = cmd.Run()
	return out.String(), notes.String(), err
}

func succeed(t *testing.T, args ...string) (stdout, stderr string) {
	t.Helper()
	stdout, stderr, err := try(t, args...)
	if err != nil {
		t.Fatalf("%q: %v\n%s", args, err, stderr)
	}
	return stdout, stderr
}

func fail(t *testing.T, want string, args ...string) {
	t.Helper()
	if _, stderr, err := try(t, args...); err == nil || !strings.Contains(stderr, want) {
		t.Errorf("%q: want a failure with %q, got %v:\n%s", args, want, err, stderr)
	}
}

// server starts one of the command's servers for the rest of the test, and returns its address.
func server(t *testing.T, name string) string {
	t.Helper()
	cmd := command(t, name, "--port", "0")
	stdout, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // killed when the test's context ends
	address, err := bufio.NewReader(stdout).ReadString('\n')
	check(t, err)
	return strings.TrimSpace(address)
}

// writeMatch writes four avatars who wander at 10 Hz, for a while at the start of each of two hours.
func writeMatch(t *testing.T, path string, seed uint64, ticks int) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 0))
	tr := &trace.Trace{HasFacing: true}
	for life := range 8 {
		track := trace.Track{ID: fmt.Sprint("p", life%4)}
		pos := trace.Vec{X: 20 * random.Float64()}
		facing := 0.0
		for i := range ticks {
			facing = trace.Wrap(facing + random.NormFloat64()/5)
			vel := trace.Vec{X: math.Cos(facing), Y: math.Sin(facing)}.Scale(5)
			pos = pos.Add(vel.Scale(0.1))
			track.Samples = append(track.Samples, trace.Sample{T: float64(life/4*36000+i) / 10, Pos: pos, Facing: facing})
			track.Vel = append(track.Vel, vel)
		}
		tr.Tracks = append(tr.Tracks, track)
	}
	var text bytes.Buffer
	check(t, ingest.Write(&text, tr))
	check(t, os.WriteFile(path, text.Bytes(), 0o666))
}

// matches returns a folder of n small traces.
func matches(t *testing.T, n int) string {
	t.Helper()
	dir := t.TempDir()
	for i := range n {
		writeMatch(t, filepath.Join(dir, fmt.Sprintf("synthetic-%d.csv", i)), uint64(i), 60+10*i)
	}
	return dir
}

// writeNPC returns a file with one NPC, at x on the x axis.
func writeNPC(t *testing.T, x int) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "npcs.csv")
	check(t, os.WriteFile(path, fmt.Appendf(nil, "name,x,y,function\nBram,%d,0,banker\n", x), 0o666))
	return path
}

// contents returns the files in a folder by name.
func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	check(t, err)
	files := map[string]string{}
	for _, entry := range entries {
		if !entry.IsDir() {
			text, err := os.ReadFile(filepath.Join(dir, entry.Name()))
			check(t, err)
			files[entry.Name()] = string(text)
		}
	}
	return files
}
