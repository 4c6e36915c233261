package page

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mlreckon/mlreckon/internal/testkit/play"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

const hostileFile = `<script>alert("file")<!--.csv`

var hostileNames = []string{"<script>", "</script>", "</script><img src=x onerror=alert(1)>", `"><!--`}

// trained is a small run on traces whose names are markup. The first avatar is away for 7 s in every 20.
var trained = sync.OnceValues(func() (*train.Outcome, error) {
	tr := play.Random(1, len(hostileNames), 1500)
	tr.Name = filepath.Join("private-folder", hostileFile)
	for i := range tr.Tracks {
		tr.Tracks[i].ID = hostileNames[i]
	}
	tr.Tracks[0].Samples = slices.DeleteFunc(tr.Tracks[0].Samples, func(s trace.Sample) bool { return math.Mod(s.T, 20) > 13 })
	opts := train.Options{Models: []string{"entropy", "reptree"}, Holdout: 0.4, Seed: 1}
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

func measured(t *testing.T, o *train.Outcome) *Page {
	t.Helper()
	p, err := Measure(t.Context(), o, quiet)
	if err != nil {
		t.Fatal(err)
	}
	p.Command = Command{Traces: []string{"/" + o.Training.Files[0].Name}, Flags: []Flag{{"where", hostileNames[2]}}, Models: "models"}
	return p
}

var shared *Page

// page returns a copy of the small run's page that a test may change, as it may its outcome.
func page(t *testing.T) *Page {
	t.Helper()
	if shared == nil {
		shared = measured(t, outcome(t))
	}
	p := new(*shared)
	p.outcome = outcome(t)
	return p
}

func written(t *testing.T, p *Page) string {
	t.Helper()
	var html strings.Builder
	if err := p.Write(&html); err != nil {
		t.Fatal(err)
	}
	for _, unwanted := range []string{"private-folder", "NaN", "Inf", "ZgotmplZ", hostileFile} {
		if strings.Contains(pictures.ReplaceAllString(html.String(), ""), unwanted) {
			t.Errorf("the page holds %q", unwanted)
		}
	}
	return html.String()
}

var pictures = regexp.MustCompile(`base64,[^"]*`)

func wantInOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		_, rest, found := strings.Cut(text, part)
		if !found {
			t.Errorf("no %q in its place", part)
			return
		}
		text = rest
	}
}

func TestPageAnswersInOrder(t *testing.T) {
	p := page(t)
	o := p.outcome
	wantInOrder(t, written(t, p),
		"Synthetic data.", ">"+o.Recommended+"</em>",
		"What do I send today?", rounded(o.Result("delta").PayloadKbps)+"</b> kbit/s", rounded(o.Result("dr").WireKbps)+"</b> kbit/s",
		"What would I send?", "against delta", rounded(o.Result("entropy").PayloadKbps)+"</b> kbit/s", "against dr",
		"What does it cost?", "On a perfect link (synthetic data)", "View delay", "Pops", "2% loss",
		"What do I do next?", "YOUR-TRACES", "predictor.NewSender",
		"Which predictor", p.models("entropy")[0].About(), p.models("reptree")[0].About(),
		"not retrained", "pos="+report.Number(coarsePosition(o).Step), "Where do the bits go?", "Both phases")
}

// So small a held-out part is swept and mapped whole.
func TestSweepsAgreeWithTheSummary(t *testing.T) {
	p := page(t)
	o, middle := p.outcome, slices.Index(multiples, 1)
	for _, r := range slices.Concat(p.sweeps.updates[middle].Results, p.sweeps.latency[0].Results) {
		if want := o.Result(r.Predictor); r.PayloadBytes != want.PayloadBytes || r.MeanError != want.MeanError {
			t.Errorf("a sweep has %+v, and the summary %+v", r, want)
		}
	}
	for _, trials := range [][]trial{p.sweeps.updates, p.sweeps.snapshots, p.sweeps.latency} {
		for i := 1; i < len(trials); i++ {
			if trials[i].Results[0].MeanError <= trials[i-1].Results[0].MeanError {
				t.Errorf("the error is no greater at %g than at %g", trials[i].setting, trials[i-1].setting)
			}
		}
	}
	if got, want := p.sweeps.snapshots[middle].Fields, sim.Describe(o.Coarse.Config.Classes); got != want {
		t.Errorf("the middle step is %s, and the model was fitted to %s", got, want)
	}
	for _, m := range p.scene.maps {
		if want := o.Result(m.predictor).Messages; int64(m.updates) != want {
			t.Errorf("%s: mapped %d updates, and %d were sent", m.predictor, m.updates, want)
		}
	}
}

func TestCountedBitsAreTheSimulatedPayloadLessFraming(t *testing.T) {
	for _, latency := range []float64{0, 0.12} {
		o := outcome(t)
		o.Training, o.HeldOut = new(*o.Training), []*trace.Trace{play.Random(2, 40, 300)}
		o.Training.Latency = latency
		models := (&Page{outcome: o}).models("delta", "entropy")
		plan := quick(o.Plan())
		plan.Models = models
		var err error
		if o.Summary, err = plan.Run(t.Context(), loaded(o.HeldOut)); err != nil {
			t.Fatal(err)
		}
		counts, err := countBits(t.Context(), o, models)
		if err != nil {
			t.Fatal(err)
		}
		for _, b := range counts {
			const mostFraming = 0.1 // of a crowd's payload
			share := b.framing([]string{"pos", "facing"}) / float64(8*b.simulated.PayloadBytes)
			if share <= 0 || share > mostFraming || b.fields["facing"] <= 0 || b.fields["facing"] >= b.fields["pos"] {
				t.Errorf("%s at a latency of %g s: framing is %.3f of the payload, and the fields are %v", b.simulated.Predictor, latency, share, b.fields)
			}
		}
	}
}

func TestSameBytesOnAnyCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := written(t, measured(t, outcome(t)))
	runtime.GOMAXPROCS(4)
	if one != written(t, measured(t, outcome(t))) {
		t.Error("the page differs between one core and four")
	}
}

func TestOtherRecommendations(t *testing.T) {
	for _, tc := range []struct {
		recommended, snapshots, updates string
		want                            []string
	}{
		{"entropy", "entropy", "dr", []string{"payload bytes</b> than delta", "Keep dr", "of play to pay back"}},
		{"delta", "delta", "dr", []string{"no model was shown to beat them", "Keep delta"}},
		{"dr", "entropy", "dr", []string{"nothing was shown to beat it"}},
		{"reptree", "entropy", "reptree", []string{"payload bytes</b> than dead reckoning", "reptree</span> in place of dr"}},
	} {
		p := page(t)
		o := p.outcome
		o.Recommended, o.BestSnapshots, o.BestUpdates = tc.recommended, tc.snapshots, tc.updates
		p.sweeps.poor = nil // which has the former rival
		if wantInOrder(t, written(t, p), append(tc.want, "Embed "+tc.recommended)...); p.rival() == "dr" {
			t.Errorf("with %s recommended, dr is set against itself", tc.recommended)
		}
	}
}

func TestPaybackIsTheModelOverTheSaving(t *testing.T) {
	p := page(t)
	o := p.outcome
	kilobits := 8 * float64(len(p.models("entropy")[0].ClientFile())) / 1000
	for seconds, want := range map[float64]string{29.5: "takes 30 s of play", 600: "takes 10 minutes of play", -1: ""} {
		o.Summary = &sim.Report{Results: slices.Clone(o.Summary.Results)}
		for i, r := range o.Summary.Results {
			if r.Predictor == "entropy" {
				o.Summary.Results[i].PayloadKbps = o.Result("delta").PayloadKbps - kilobits/seconds
			}
		}
		if text := written(t, p); !strings.Contains(text, want) || strings.Contains(text, "to pay back") != (want != "") {
			t.Errorf("the page does not say %q, or speaks of a payback that never comes", want)
		}
	}
}

func TestOtherOutcomes(t *testing.T) {
	still := func(ticks int) []*trace.Trace {
		return []*trace.Trace{play.Path(ticks, func(float64) (trace.Vec, float64) { return trace.Vec{}, 0 })}
	}
	without := func(name string, models []*predictor.Model) []*predictor.Model {
		return slices.DeleteFunc(slices.Clone(models), func(m *predictor.Model) bool { return m.Name == name })
	}
	withoutEntropy := func(o *train.Outcome) {
		o.Models, o.Coarse, o.Recommended, o.BestSnapshots = without("entropy", o.Models), new(*o.Coarse), "delta", "delta"
		o.Coarse.Models = without("entropy", o.Coarse.Models)
	}
	for _, tc := range []struct {
		name, want string
		change     func(*train.Outcome)
	}{
		{"no entropy", "did not train entropy", withoutEntropy},
		{"no two-phase model", "there is no two-phase model", func(o *train.Outcome) { o.Models, o.BestUpdates = without("reptree", o.Models), "hold" }},
		{"nobody moves", "no avatar moves", func(o *train.Outcome) { o.HeldOut = still(50) }},
		{"one sample", "no avatar moves", func(o *train.Outcome) { o.HeldOut = still(1) }},
		{"no position", "View delay (ms)</th><td>–</td><td>0</td>", func(o *train.Outcome) {
			o.Training = new(*o.Training)
			o.Training.Classes = []predictor.Class{{Fields: o.Training.Classes[0].Fields[1:]}}
			withoutEntropy(o)
		}},
		{"a timer", "rate 8 Hz", func(o *train.Outcome) {
			o.Training = new(*o.Training)
			o.Training.Rate = 2
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			o := outcome(t)
			o.HeldOut = []*trace.Trace{play.Random(2, 2, 200)}
			tc.change(o)
			wantInOrder(t, written(t, measured(t, o)), tc.want)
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

func TestCardsShowAChange(t *testing.T) {
	for _, tc := range []struct {
		ratio         float64
		change, words string
		worse         bool
	}{
		{0.75, "−25.0%", "25.0% fewer", false},
		{1.1, "+10.0%", "10.0% more", true},
		{0.9996, "0.0%", "0.0% fewer", false},
		{1.0004, "0.0%", "0.0% fewer", false},
	} {
		if c := (card{Ratio: sim.Ratio{Value: tc.ratio}}); c.Change() != tc.change || c.Words() != tc.words || c.Worse() != tc.worse {
			t.Errorf("a ratio of %g shows as %s and %s, and worse is %t", tc.ratio, c.Change(), c.Words(), c.Worse())
		}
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
		for _, a := range tracks {
			total += len(a.samples)
		}
		if total == 0 || total > clipSamples || len(tracks) > clipAvatars {
			t.Errorf("%s: a clip of %d samples and %d avatars", name, total, len(tracks))
		}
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
