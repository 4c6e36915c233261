package snapshot_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/trace"
)

// What peers make of the snapshots is tested through package predictor, with a receiver at the other end.

func TestRowsAreWhatEachSnapshotHolds(t *testing.T) {
	const tick = 10 * time.Millisecond
	fields, err := field.Parse("secret=owner:1,pos=0.5")
	if err != nil {
		t.Fatal(err)
	}
	s, err := snapshot.NewSender(snapshot.Options{
		Settings: motion.Settings{Tick: tick, Rate: 50, Planar: true, Heartbeat: time.Second, TeleportSpeed: 1000},
		Classes:  []field.Class{{Fields: fields}},
	})
	if err != nil {
		t.Fatal(err)
	}
	at := func(id uint64, x float64) features.Observation {
		return features.Observation{ID: id, Pos: trace.Vec{X: x, Y: 1, Z: 9}, Values: []float64{42}}
	}
	for i, step := range []struct {
		remove   uint64
		observed []features.Observation
		want     []string
	}{
		{0, []features.Observation{at(1, 1)}, []string{"1 [2 2] true"}},
		{0, []features.Observation{at(1, 2), at(2, 7)}, nil},
		{2, []features.Observation{at(1, 3)}, []string{"1 [6 2] false", "2 [14 2] true"}},
		{0, []features.Observation{at(1, 500)}, nil},
		{0, []features.Observation{at(1, 501)}, []string{"1 [1002 2] true"}},
		{0, nil, nil},
		{0, nil, []string{"1 [1002 2] false"}},
		{1, nil, nil},
		{0, []features.Observation{at(1, 501)}, []string{"1 [1002 2] true"}},
	} {
		s.Remove(step.remove)
		if err := s.Tick(time.Duration(i)*tick, step.observed); err != nil {
			t.Fatal(err)
		}
		var got []string
		for row := range s.Rows() {
			got = append(got, fmt.Sprint(row.ID, row.Numbers, row.Starts))
		}
		if !slices.Equal(got, step.want) {
			t.Errorf("tick %d: got %q, want %q", i, got, step.want)
		}
	}
}
