package train

import (
	"slices"
	"testing"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/sim"
)

// against returns a report of both baselines and one rival. Delta sends 1000 bytes, and dr 500.
func against(rival sim.Result) *sim.Report {
	return &sim.Report{Results: []sim.Result{
		{Predictor: "delta", Snapshots: true, WireBytes: 1000},
		{Predictor: "dr", WireBytes: 500, Threshold: 20, MeanError: 40, PopsPerMinute: 200},
		rival,
	}}
}

func TestNothingWorseThanItsBaselineIsRecommended(t *testing.T) {
	online := func(bytes int64) sim.Result {
		return sim.Result{Predictor: "online", Snapshots: true, WireBytes: bytes}
	}
	entropy := func(bytes int64) sim.Result {
		return sim.Result{Predictor: "entropy", Snapshots: true, WireBytes: bytes}
	}
	hold := func(bytes int64, meanError, pops float64) sim.Result {
		return sim.Result{Predictor: "hold", WireBytes: bytes, MeanError: meanError, PopsPerMinute: pops}
	}
	for _, tc := range []struct {
		name             string
		choices, summary sim.Result
		want             string
	}{
		{"smaller snapshots", online(900), online(950), "online"},
		{"a near tie that is larger", online(1005), online(1005), "delta"},
		{"larger snapshots when held out", online(900), online(1017), "delta"},
		{"a clear saving with no interval", entropy(720), entropy(720), "entropy"},
		{"a slight saving with no interval", entropy(970), entropy(970), "delta"},
		{"smaller updates", hold(450, 42, 210), hold(450, 42, 210), "hold"},
		{"larger updates when held out", hold(450, 40, 200), hold(510, 40, 200), "dr"},
		{"more error", hold(450, 56, 200), hold(450, 40, 200), "dr"},
		{"more pops", hold(450, 40, 260), hold(450, 40, 200), "dr"},
		{"more error when held out", hold(450, 40, 200), hold(450, 56, 200), "dr"},
	} {
		snapshots := tc.choices.Snapshots
		o := &Outcome{Training: &predictor.Training{}, ComparesSnapshots: snapshots, ComparesUpdates: !snapshots, Summary: against(tc.summary)}
		o.Models = []*predictor.Model{{Name: "entropy"}}
		o.choose(against(tc.choices))
		o.confirm()
		if o.Recommended != tc.want {
			t.Errorf("%s: got %s, want %s", tc.name, o.Recommended, tc.want)
		}
	}
}

func TestOnATimerLessErrorWinsOnlyIfItSendsNoMore(t *testing.T) {
	dr2 := func(bytes int64, meanError float64) sim.Result {
		return sim.Result{Predictor: "dr2", WireBytes: bytes, MeanError: meanError}
	}
	for _, tc := range []struct {
		name             string
		choices, summary sim.Result
		shortlist        []string // the recommended one first
	}{
		{"less error for the same bytes", dr2(500, 20), dr2(500, 20), []string{"dr2", "dr"}},
		{"less error for more bytes", dr2(560, 20), dr2(500, 20), []string{"dr", "dr2"}},
		{"more bytes when held out", dr2(500, 20), dr2(560, 20), []string{"dr", "dr2"}},
		{"a slight saving for more error", dr2(480, 46), dr2(480, 46), []string{"dr"}},
	} {
		o := &Outcome{Training: &predictor.Training{Rate: 2}, ComparesUpdates: true, Summary: against(tc.summary)}
		o.choose(against(tc.choices))
		o.confirm()
		if got := o.Shortlist(); !slices.Equal(got, tc.shortlist) {
			t.Errorf("%s: got %v, want %v", tc.name, got, tc.shortlist)
		}
	}
}
