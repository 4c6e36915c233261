package page

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/mlreckon/mlreckon/internal/play"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

const hostileFile = `<script>alert("file")<!--.csv`

var hostileNames = []string{"<script>", "</script>", "</script><img src=x onerror=alert(1)>", `"><!--`}

// trained is a small run on traces whose names are markup.
var trained = sync.OnceValues(func() (*train.Outcome, error) {
	tr := play.Random(1, len(hostileNames), 1500)
	tr.Name = filepath.Join("private-folder", hostileFile)
	for i := range tr.Tracks {
		tr.Tracks[i].ID = hostileNames[i]
	}
	opts := train.Options{Models: []string{"reptree"}, Holdout: 0.4, Seed: 1}
	return train.Run(context.Background(), []trace.Source{trace.Loaded(tr)}, opts)
})

// outcome returns a copy of the small run that a test may change, but for what it points to.
func outcome(t *testing.T) *train.Outcome {
	t.Helper()
	o, err := trained()
	if err != nil {
		t.Fatal(err)
	}
	return new(*o)
}

func quiet(string, float64) {}

func measure(t *testing.T, o *train.Outcome) (*Page, string) {
	t.Helper()
	p, err := Measure(t.Context(), o, quiet)
	if err != nil {
		t.Fatal(err)
	}
	var html bytes.Buffer
	if err := p.Write(&html); err != nil {
		t.Fatal(err)
	}
	return p, html.String()
}

func TestPageSaysWhatWasMeasured(t *testing.T) {
	o := outcome(t)
	p, html := measure(t, o)
	for _, want := range []string{
		"Use <em>" + o.Recommended, report.Number(o.Result(p.rival()).WireKbps) + "</b> kbit/s",
		"Synthetic data.", "At equal mean error (synthetic data)", "not retrained", "Both phases", "Phase 1",
	} {
		if !strings.Contains(html, want) {
			t.Errorf("the page lacks %q", want)
		}
	}
	for _, unwanted := range []string{"private-folder", "NaN", "ZgotmplZ", hostileFile} {
		if strings.Contains(html, unwanted) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
	// So small a held-out part is swept and mapped whole, and must agree with the summary.
	for i, want := range o.Summary.Results {
		if got := p.traffic[2].Results[i]; got != want {
			t.Errorf("the sweep's middle point is %+v, and the summary has %+v", got, want)
		}
	}
	for i := 1; i < len(p.latency); i++ {
		if before, after := p.latency[i-1].Results[0], p.latency[i].Results[0]; after.MeanError <= before.MeanError {
			t.Errorf("the error is no greater at %g ms than at %g ms", after.LatencyMS, before.LatencyMS)
		}
	}
	for _, m := range p.scene.maps {
		if want := o.Result(m.predictor).Messages; int64(m.updates) != want {
			t.Errorf("%s: mapped %d updates, and %d were sent", m.predictor, m.updates, want)
		}
	}
}

func TestSameBytesOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	_, one := measure(t, outcome(t))
	runtime.GOMAXPROCS(4)
	if _, four := measure(t, outcome(t)); one != four {
		t.Error("the page differs between one core and four")
	}
}

func TestReplicasKeepWithinTheThreshold(t *testing.T) {
	p, _ := measure(t, outcome(t))
	c := p.scene.clip
	for name, replicas := range c.Replicas {
		sent, worst := 0, 0.0
		for i, r := range replicas {
			if len(r.DX) != len(c.Avatars[i].T) {
				t.Fatalf("%s: %d offsets for %d samples", name, len(r.DX), len(c.Avatars[i].T))
			}
			for k := range r.DX {
				worst = max(worst, trace.Vec{X: float64(r.DX[k]), Y: float64(r.DY[k])}.Norm())
			}
			sent += len(r.Sent)
		}
		const rounding = 2
		if threshold := float64(c.Threshold); sent == 0 || worst > threshold+rounding || worst < threshold/2 && name != "delta" {
			t.Errorf("%s: %d updates, and a worst error of %g at a threshold of %g", name, sent, worst, threshold)
		}
	}
}

func TestOtherOutcomes(t *testing.T) {
	still := func(ticks int) []*trace.Trace {
		return []*trace.Trace{play.Path(ticks, func(float64) (trace.Vec, float64) { return trace.Vec{}, 0 })}
	}
	for _, tc := range []struct {
		name, want string
		change     func(*train.Outcome)
	}{
		{"dr wins", "Use <em>dr</em>", func(o *train.Outcome) { o.Recommended = "dr" }},
		{"no two-phase model", "there is no two-phase model", func(o *train.Outcome) { o.Models = o.Models[1:] }},
		{"nobody moves", "no avatar moves", func(o *train.Outcome) { o.HeldOut = still(50) }},
		{"one sample", "no avatar moves", func(o *train.Outcome) { o.HeldOut = still(1) }},
		{"a timer", "a timer of 8 Hz", func(o *train.Outcome) {
			o.Training = new(*o.Training)
			o.Training.Rate = 2
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			o := outcome(t)
			tc.change(o)
			if p, html := measure(t, o); !strings.Contains(html, tc.want) || strings.Contains(html, "NaN") || p.rival() == "dr" {
				t.Errorf("the page lacks %q, holds NaN, or sets dr against itself", tc.want)
			}
		})
	}
}

func TestMeasureStops(t *testing.T) {
	o := outcome(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Measure(ctx, o, quiet); !errors.Is(err, context.Canceled) {
		t.Errorf("after a cancel: %v", err)
	}
	o.HeldOut = nil
	if _, err := Measure(t.Context(), o, quiet); !errors.Is(err, ErrNoHoldout) {
		t.Errorf("with nothing held out: %v", err)
	}
}

func TestCardsShowALossAsOne(t *testing.T) {
	worse := sim.Result{OverDR: sim.Ratios{Messages: sim.Ratio{Value: 0.75}, Payload: sim.Ratio{Value: 1.1}}}
	if c := cards(sim.Result{}, worse, false); c[0].Change() != "−25.0%" || c[1].Change() != "+10.0%" || c[3].Change() != "–" {
		t.Errorf("got %+v", c)
	}
}

func TestCardsShowNoSignedZero(t *testing.T) {
	for _, ratio := range []float64{0.9996, 1, 1.0004} {
		if c := (card{Ratio: sim.Ratio{Value: ratio}}); c.Change() != "0.0%" || c.Worse() {
			t.Errorf("a ratio of %g shows as %s, and worse is %t", ratio, c.Change(), c.Worse())
		}
	}
}

func TestCardsNameTheirPredictorWhenDRWins(t *testing.T) {
	o := outcome(t)
	o.Recommended = "dr"
	p, html := measure(t, o)
	if got := strings.Count(html, ">"+p.rival()+" against dr</span></dt>"); got != 4 {
		t.Errorf("%d of 4 cards name %s", got, p.rival())
	}
}

func TestWorkIsBounded(t *testing.T) {
	const limit = 5000
	o := outcome(t)
	var many []*trace.Trace
	for seed := range uint64(40) {
		many = append(many, play.Random(seed, 3, 800))
	}
	for name, traces := range map[string][]*trace.Trace{
		"long": {play.Random(1, 2, 50_000)}, "crowded": {play.Random(1, 1000, 200)}, "many": many,
	} {
		total := 0
		for _, tr := range excerpts(traces, limit) {
			total += tr.Samples()
		}
		if total < limit/2 || total > limit*3/2 {
			t.Errorf("%s: %d samples for a limit of %d", name, total, limit)
		}
		total = 0
		tracks := cast(traces[0], liveliest(traces[0], o.Training), o.Training)
		for _, refs := range tracks {
			total += len(refs)
		}
		if total == 0 || total > clipSamples || len(tracks) > clipAvatars {
			t.Errorf("%s: a clip of %d samples and %d avatars", name, total, len(tracks))
		}
	}
}

func TestClipFindsTheMovement(t *testing.T) {
	const from, to = 300, 310
	tr := play.Path(6000, func(t float64) (trace.Vec, float64) {
		return trace.Vec{X: 1000 + play.Speed*(min(max(t, from), to)-from)}, 0
	})
	if s := liveliest(tr, outcome(t).Training); !s.holds(tr.Tracks[0].Samples[int((from+1)/play.Tick)]) {
		t.Errorf("the shot %+v misses the only walk", s)
	}
}

func TestWritable(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"old.HTML", "trace.csv"} {
		if err := os.WriteFile(name, []byte("kept"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for path, want := range map[string]string{
		"new": "", "old.HTML": "", "": "no name", ".": "not a file", "trace.csv": "only an .html file", "missing/page.html": "cannot write",
	} {
		if err := Writable(path); (err == nil) != (want == "") || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", path, err, want)
		}
	}
	if left, _ := os.ReadDir("."); len(left) != 2 {
		t.Errorf("the check left %v", left)
	}
}
