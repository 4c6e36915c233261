package report_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/eval/stats"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/train"
)

// invented returns an outcome in which delta sends 1000 bytes, online 700, and dr so many with so many pops.
func invented(drBytes int64, drPops float64) *train.Outcome {
	o := &train.Outcome{
		Training: &predictor.Training{}, Scenario: train.Scenario{Link: train.RealLink()}, Summary: &sim.Report{AvatarsInView: 23.6},
		Recommended: "online", BestSnapshots: "online", BestUpdates: "dr", ComparesSnapshots: true, ComparesUpdates: true,
	}
	for name, bytes := range map[string]int64{"delta": 1000, "chain": 900, "online": 700, "dr": drBytes} {
		ratio := float64(bytes) / 1000
		r := sim.Result{Predictor: name, Snapshots: name != "dr", WireBytes: bytes}
		r.OverDelta.Wire = sim.Ratio{Value: ratio, Interval: stats.Interval{Low: ratio - 0.01, High: ratio + 0.02}}
		if name == "dr" {
			r.PopsPerMinute = drPops
		}
		o.Summary.Results = append(o.Summary.Results, r)
	}
	return o
}

func printed(t *testing.T, o *train.Outcome) string {
	t.Helper()
	var text strings.Builder
	if err := report.Print(&text, report.Training(o, "", false)[0]); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestTheAdviceSaysWhatSavesHowMuchOnWhatLink(t *testing.T) {
	lines := strings.Split(printed(t, invented(800, 20)), "\n")
	want := []string{
		"Use online: it sends 30.0% fewer bytes than delta, the snapshots that engines send today.",
		"That counts whole packets, with 24 avatars in view, on a link of 50 ms each way, 5 ms jitter and 2% loss.",
		"  predictor ", "  online ", "  chain ", "  delta ", "  dr ",
		"The 95% interval of online against delta is -31.0% to -28.0%.",
		"To run it, give the sender no model.",
		"",
	}
	if len(lines) != len(want) {
		t.Fatalf("got %q", lines)
	}
	for i, line := range lines {
		if !strings.HasPrefix(line, want[i]) {
			t.Errorf("line %d is %q, want %q", i+1, line, want[i])
		}
	}
}

func TestTheAdviceSaysWhyASmallerOneWasNotChosen(t *testing.T) {
	for pops, want := range map[float64]string{20: "ruled out by pops (jumps that players see): dr.", 0.5: "the choice was made on: dr."} {
		if got := printed(t, invented(300, pops)); !strings.Contains(got, want) {
			t.Errorf("with %g pops, want %q in\n%s", pops, want, got)
		}
	}
}

func TestTheAdviceExplainsTheViewDelayOfASlowTick(t *testing.T) {
	for tick, explained := range map[float64]bool{0.05: false, 1: true} {
		o := invented(800, 20)
		o.Training.Tick = tick
		if got := printed(t, o); strings.Contains(got, "long because this play has a tick of") != explained {
			t.Errorf("with a tick of %g s:\n%s", tick, got)
		}
	}
}

func TestTheAdviceSaysWhenTrainingGainsTooLittle(t *testing.T) {
	o := invented(800, 20)
	o.Models = []*predictor.Model{{Name: "entropy", Params: &snapshot.Params{}}}
	o.Summary.Results = append(o.Summary.Results, sim.Result{Predictor: "entropy", Snapshots: true, WireBytes: 690})
	if got, want := printed(t, o), "too little to be worth a trained model: entropy."; !strings.Contains(got, want) {
		t.Errorf("want %q in\n%s", want, got)
	}
}

func TestTheAdviceOnATimerWeighsErrorToo(t *testing.T) {
	o := invented(500, 0)
	o.Training.Rate = 2
	o.Recommended = "dr"
	o.ComparesSnapshots = false
	o.Summary.Results = []sim.Result{
		{Predictor: "dr", WireBytes: 500, MeanError: 40},
		{Predictor: "dr2", WireBytes: 560, MeanError: 20},
	}
	got := printed(t, o)
	for _, want := range []string{"nothing was shown to beat that without sending more.", "\n  dr2 ", "Less error, but more bytes at this rate: dr2."} {
		if !strings.Contains(got, want) {
			t.Errorf("want %q in\n%s", want, got)
		}
	}
}

func TestChange(t *testing.T) {
	for _, tc := range []struct {
		ratio         report.Change
		signed, words string
		worse         bool
	}{
		{0.75, "-25.0%", "25.0% fewer bytes than dr", false},
		{1.1, "+10.0%", "10.0% more bytes than dr", true},
		{0.9996, "0.0%", "as many bytes as dr", false},
		{1.0004, "0.0%", "as many bytes as dr", false},
	} {
		if c := tc.ratio; c.String() != tc.signed || c.Bytes("dr") != tc.words || c.Worse() != tc.worse {
			t.Errorf("a ratio of %g shows as %v and %s, and worse is %t", float64(c), c, c.Bytes("dr"), c.Worse())
		}
	}
}

func TestTheAdviceNamesOnlyFilesThatExist(t *testing.T) {
	o := invented(800, 20)
	o.Recommended = "path"
	o.Models = []*predictor.Model{{Name: "path"}}
	o.Summary.Results = append(o.Summary.Results, sim.Result{Predictor: "path"})
	for folder, want := range map[string]string{
		"":      "To run it, make path.mlreckon with mlreckon train, then load it on the server.",
		"saved": "To run it, load " + filepath.Join("saved", "path.mlreckon") + " on the server.",
	} {
		notes := report.Training(o, folder, false)[0].Notes
		if got := notes[len(notes)-1]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestHoldIsNotCalledDeadReckoning(t *testing.T) {
	o := invented(800, 20)
	o.BestUpdates = "hold"
	o.Summary.Results = append(o.Summary.Results, sim.Result{Predictor: "hold"})
	if got, want := printed(t, o), "the last position sent, with no prediction"; !strings.Contains(got, want) {
		t.Errorf("want %q in\n%s", want, got)
	}
}

func TestTheTrainingDataSaysWhatWasScored(t *testing.T) {
	o := invented(800, 20)
	o.Split = train.Split{Fit: 70, Choose: 10, HeldOut: 20, Test: 1234}
	rows := report.TrainingData(o).Rows
	if !strings.HasSuffix(rows[1][1], "20 unused") || rows[2][1] != "1,234 samples of a test set" {
		t.Errorf("got %q", rows)
	}
}
