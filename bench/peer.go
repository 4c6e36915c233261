package main

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
)

//go:embed peers/*.py peers/*.java peers/*.mjs
var peerPrograms embed.FS

// missingPeerError makes a comparison count as skipped, not failed.
type missingPeerError struct{ peer, install string }

func (e missingPeerError) Error() string {
	return fmt.Sprintf("%s was not found; %s", e.peer, e.install)
}

// pythonPackage is what a script imports, and its name on conda-forge.
type pythonPackage struct{ module, conda string }

// runPython runs a script from peers/ in s.dir, and decodes the JSON it prints.
// The script finds the number of cores to use in OMP_NUM_THREADS.
func runPython[Output any](ctx context.Context, s *setup, needs pythonPackage, script string, args ...string) (Output, error) {
	python := cmp.Or(os.Getenv("PYTHON"), "python3")
	if exec.CommandContext(ctx, python, "-c", "import numpy, "+needs.module).Run() != nil {
		var none Output
		return none, cmp.Or[error](ctx.Err(), missingPeerError{
			needs.module,
			fmt.Sprintf(`run "conda install -c conda-forge numpy %s" and set PYTHON to that environment's interpreter`, needs.conda),
		})
	}
	return runPeer[Output](ctx, s, python, append([]string{filepath.Join("peers", script)}, args...)...)
}

func runPeer[Output any](ctx context.Context, s *setup, program string, args ...string) (out Output, err error) {
	if _, err := os.Stat(filepath.Join(s.dir, "peers")); err != nil {
		if err := os.CopyFS(s.dir, peerPrograms); err != nil {
			return out, err
		}
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = s.dir
	cmd.Stderr = &stderr
	cmd.Env = append(os.Environ(), "OMP_NUM_THREADS="+strconv.Itoa(runtime.GOMAXPROCS(0)))
	printed, err := cmd.Output()
	if err == nil {
		err = json.Unmarshal(printed, &out)
	}
	if err != nil {
		return out, fmt.Errorf("%s: %w\n%s", program, err, &stderr)
	}
	return out, nil
}
