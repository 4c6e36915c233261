package predictor_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/predictor"
)

func TestUntrainedSnapshotModelsKeepTheirSchemeInAFile(t *testing.T) {
	for name, want := range map[string]snapshot.Scheme{
		"delta": snapshot.EngineDeltas, "chain": snapshot.Chain, "online": snapshot.Learning,
	} {
		m, err := predictor.Baseline(name)
		if err != nil {
			t.Fatal(err)
		}
		read, err := predictor.Read(bytes.NewReader(saved(t, m)))
		if err != nil {
			t.Fatal(err)
		}
		if got := read.Params.(*snapshot.Params).Scheme; got != want || read.Learned() || read.About() == "" {
			t.Errorf("%s came back with scheme %d, learned %t and the description %q", name, got, read.Learned(), read.About())
		}
		if listed := slices.Contains(predictor.Baselines(), name); listed != (name == "delta") {
			t.Errorf("whether %s is among the baselines: %t", name, listed)
		}
	}
}

func TestARenamedModelKeepsItsFamily(t *testing.T) {
	for _, original := range []*predictor.Model{storedModel("kinematic"), storedModel("ant"), storedModel("path"), fitted(t, 0)} {
		// The second name is that of a family of another type.
		for _, name := range []string{"mine", "chain"} {
			renamed := *original
			renamed.Name = name
			read, err := predictor.Read(bytes.NewReader(saved(t, &renamed)))
			if err != nil {
				t.Fatalf("%s as %s: %v", original.Name, name, err)
			}
			if read.About() != original.About() || read.Learned() != original.Learned() {
				t.Errorf("%s as %s is described as %q", original.Name, name, read.About())
			}
		}
	}
}

func TestCheckComparesSnapshotPeriods(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		trainedTick, tick time.Duration
		trainedRate, rate float64
		periods           []string // in the error; nil if the model suits
	}{
		{trainedTick: 50 * ms, tick: 50 * ms},
		{trainedTick: 50 * ms, tick: time.Second / 30},
		{trainedTick: 50 * ms, tick: 75 * ms},
		{trainedTick: 50 * ms, tick: 100 * ms, periods: []string{"50ms", "100ms"}},
		{trainedTick: 50 * ms, tick: 25 * ms, periods: []string{"50ms", "25ms"}},
		{trainedTick: 50 * ms, tick: 10 * ms, rate: 20},
		{trainedTick: 50 * ms, tick: 50 * ms, rate: 10, periods: []string{"50ms", "100ms"}},
		{trainedTick: 10 * ms, trainedRate: 20, tick: 50 * ms},
		{trainedTick: 10 * ms, trainedRate: 20, tick: 10 * ms, periods: []string{"50ms", "10ms"}},
	} {
		m := *fitted(t, 0)
		training := *m.Training
		training.Tick = c.trainedTick.Seconds()
		training.Rate = c.trainedRate
		m.Training = &training

		err := m.Check(predictor.Config{Classes: training.Classes, Tick: c.tick, Rate: c.rate})
		if (err != nil) != (c.periods != nil) {
			t.Errorf("%+v: got the error %v", c, err)
			continue
		}
		for _, period := range c.periods {
			if !strings.Contains(err.Error(), "every "+period) {
				t.Errorf("%+v: the error %q does not name %s", c, err, period)
			}
		}
	}
}
