package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"

	"github.com/mlreckon/mlreckon/ingest"
	"github.com/mlreckon/mlreckon/trace"
)

func init() {
	register("csv", "read a 10-million-row CSV trace into tracks, beside pyarrow", compareReaders)
}

const csvAvatars, csvTicks = 1000, 10_000

func compareReaders(ctx context.Context, s *setup) (_ []result, err error) {
	path := filepath.Join(s.dir, "synthetic-crowd.csv")
	if err := writeCrowd(path); err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.Remove(path)) }()
	theirs, err := runPython[struct {
		measurement
		Checksum int64 `json:"checksum"`
	}](ctx, s, pythonPackage{"pyarrow", "pyarrow"}, "tracks.py", path)
	if err != nil {
		return nil, err
	}

	seconds, err := fastest(func() error {
		_, _, err := ingest.ReadFile(ctx, path, ingest.Options{})
		return err
	})
	if err != nil {
		return nil, err
	}
	tr, _, err := ingest.ReadFile(ctx, path, ingest.Options{})
	if err != nil {
		return nil, err
	}
	if ours := orderChecksum(tr); ours != theirs.Checksum {
		return nil, fmt.Errorf("the tracks differ: our checksum is %d, and pyarrow's %d", ours, theirs.Checksum)
	}
	return []result{{
		work: "Read 10 million CSV rows into tracks", peer: "pyarrow", ours: measurement{Seconds: seconds}, theirs: theirs.measurement, target: 2,
		note: "The CSV file is synthetic: 1,000 avatars at 20 Hz, in order of time. Both readers gave the same tracks.",
	}}, nil
}

// writeCrowd writes random walks, as a server would log them. The ids have one
// length, so that they sort alike as text and as numbers.
func writeCrowd(path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(f)
	fmt.Fprintln(w, "time,id,x,y,z,facing")
	rng := rand.New(rand.NewPCG(1, 1))
	crowd := make([]trace.Sample, csvAvatars)
	for i := range crowd {
		crowd[i].Pos = trace.Vec{X: 4000*rng.Float64() - 2000, Y: 4000*rng.Float64() - 2000, Z: 100 * rng.Float64()}
	}
	var line []byte
	number := func(v float64, decimals int) {
		scale := math.Pow10(decimals)
		line = strconv.AppendFloat(line, math.Round(v*scale)/scale, 'f', -1, 64)
		line = append(line, ',')
	}
	for tick := range csvTicks {
		for i := range crowd {
			a := &crowd[i]
			a.Facing = trace.Wrap(a.Facing + 0.2*rng.NormFloat64())
			a.Pos = a.Pos.Add(trace.Toward(a.Facing).Scale(0.35))
			line = line[:0]
			number(float64(tick)/20, 2)
			number(float64(csvAvatars+i), 0)
			number(a.Pos.X, 2)
			number(a.Pos.Y, 2)
			number(a.Pos.Z, 2)
			number(a.Facing, 3)
			line[len(line)-1] = '\n'
			_, _ = w.Write(line) // Flush reports a failure
		}
	}
	return errors.Join(w.Flush(), f.Close())
}

// orderChecksum changes if an x is misread or out of place. peers/tracks.py has the same.
func orderChecksum(tr *trace.Trace) (sum int64) {
	var row int64
	for _, track := range tr.Tracks {
		for _, s := range track.Samples {
			sum += int64(math.Round(100*s.Pos.X)) * (row % 1009)
			row++
		}
	}
	return sum
}
