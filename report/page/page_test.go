package page

import (
	"cmp"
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
	"github.com/mlreckon/mlreckon/report/chart"
	"github.com/mlreckon/mlreckon/trace"
	"github.com/mlreckon/mlreckon/train"
)

const hostileFile = `<script>alert("file")<!--.csv`

var hostileNames = []string{"<script>", "</script>", "</script><img src=x onerror=alert(1)>", `"><!--`}

// trained is a small run on traces whose names are markup. The first avatar is away for 7 s in every 20,
// and everyone for 10 s of the held-out part.
var trained = sync.OnceValues(func() (*train.Outcome, error) {
	tr := play.Random(1, len(hostileNames), 1500)
	tr.Name = filepath.Join("private-folder", hostileFile)
	for i := range tr.Tracks {
		tr.Tracks[i].ID = hostileNames[i]
	}
	tr.Tracks[0].Samples = slices.DeleteFunc(tr.Tracks[0].Samples, func(s trace.Sample) bool { return math.Mod(s.T, 20) > 13 })
	for i := range tr.Tracks {
		tr.Tracks[i].Samples = slices.DeleteFunc(tr.Tracks[i].Samples, func(s trace.Sample) bool { return s.T > 130 && s.T < 140 })
	}
	opts := train.Options{Models: []string{"entropy", "reptree"}, Holdout: 0.4, Seed: 1, Scenario: train.Scenario{Link: train.RealLink()}}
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
		"Synthetic data.", ">"+o.Recommended+"</em>", "delta, the snapshots that engines send today", "avatars in view", "50 ms each way, 5 ms jitter and 2% loss",
		"What are the choices?", "What would I save?", "How soon does learning pay?",
		"What does it cost?", "View delay", "Pops",
		"What do I do next?", "YOUR-TRACES", "predictor.NewSender",
		"Which predictor", p.models("entropy")[0].About(), p.models("reptree")[0].About(),
		"Where do the bits go?", "Both phases")
}

func pointsOf(f figure, name string) []chart.Point {
	for _, l := range f.Drawings[0].Layers {
		if l.Name == name {
			return l.Points
		}
	}
	return nil
}

func TestPrecisionShowsWhatWasTrainedOnlyAtItsOwnSetting(t *testing.T) {
	p := page(t)
	plotted := p.tradeOff().Figures[0]
	for _, name := range p.featured() {
		r, points := p.outcome.Result(name), pointsOf(plotted, name)
		if at := points[0]; at.X != r.MeanError || at.Y != r.WireKbps || !at.Large {
			t.Errorf("%s starts at %+v, and the summary has %+v", name, at, r)
		}
		if swept := slices.Contains([]string{"delta", "chain", "dr"}, name); swept != (len(points) > 1) {
			t.Errorf("%s has %d points", name, len(points))
		}
		for i, at := range points[1:] {
			if at.X <= points[i].X || at.Y >= points[i].Y {
				t.Errorf("%s has no more error, or no fewer bytes, at %+v than at %+v", name, at, points[i])
			}
		}
	}
	if got, want := pointsOf(plotted, "delta")[0].Label, report.Number(p.outcome.Training.Classes[0].Fields[0].Step); got != want {
		t.Errorf("the first step is %s, and the model was fitted to %s", got, want)
	}
}

func TestLatencyPlotsBytesAndViewDelay(t *testing.T) {
	plotted := page(t).latencies().Figures
	for _, tc := range []struct {
		figure             figure
		caption, predictor string
	}{{plotted[0], "Bytes", "delta"}, {plotted[1], "View delay", "entropy"}} {
		points := pointsOf(tc.figure, tc.predictor)
		if !strings.HasPrefix(tc.figure.Caption, tc.caption) || len(points) != len(latencies) || points[len(points)-1].Y <= points[0].Y {
			t.Errorf("%s: %s has the points %+v", tc.figure.Caption, tc.predictor, points)
		}
	}
}

func TestTheMinutesEndAtTheHeadline(t *testing.T) {
	p := page(t)
	sinceStart := p.byMinute().Figures[1]
	for _, name := range []string{"online", "entropy"} {
		points := pointsOf(sinceStart, name)
		if got, want := points[len(points)-1].Y, 100*p.outcome.Result(name).OverDelta.Wire.Value; math.Abs(got-want) > 1e-9 {
			t.Errorf("%s ends at %g%%, and the summary has %g%%", name, got, want)
		}
	}
}

func TestCountedBitsAreMostOfThePayloadOnAPerfectLink(t *testing.T) {
	o := outcome(t)
	o.Scenario = train.Scenario{}
	o.HeldOut = []*trace.Trace{play.Random(2, 40, 300)}
	plan := withoutFrames(o.Plan())
	plan.Models = (&Page{outcome: o}).models("delta", "entropy")
	simulated, err := plan.Run(t.Context(), loaded(o.HeldOut))
	if err != nil {
		t.Fatal(err)
	}
	counts, err := countBits(t.Context(), o, plan.Models)
	if err != nil || len(counts) != 2 {
		t.Fatalf("got %d counts and error %v", len(counts), err)
	}
	for _, b := range counts {
		share := b.total() / b.seconds / simulated.Result(b.predictor).BitsPerAvatarSecond
		if share < 0.85 || share > 1 || b.fields["facing"] <= 0 || b.fields["facing"] >= b.fields["pos"] {
			t.Errorf("%s: the counted bits are %.3f of the payload, and the fields are %v", b.predictor, share, b.fields)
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
		{"entropy", "entropy", "dr", []string{"fewer bytes than delta", "nothing was shown to beat it"}},
		{"online", "online", "dr", []string{"nothing to ship"}},
		{"delta", "delta", "dr", []string{"It is the snapshots that engines send today"}},
		{"reptree", "entropy", "reptree", []string{"bytes than delta", "reptree</span> <span>Messages"}},
	} {
		p := page(t)
		o := p.outcome
		o.Recommended, o.BestSnapshots, o.BestUpdates = tc.recommended, tc.snapshots, tc.updates
		p.advice = report.Advise(o)
		wantInOrder(t, written(t, p), append(tc.want, "Embed "+tc.recommended)...)
		if p.rival() == "dr" {
			t.Errorf("with %s recommended, dr is set against itself", tc.recommended)
		}
	}
}

func TestOtherOutcomes(t *testing.T) {
	still := func(ticks int) *trace.Trace {
		return play.Path(ticks, func(float64) (trace.Vec, float64) { return trace.Vec{}, 0 })
	}
	position := []predictor.Field{{Name: "pos", Kind: predictor.Vector, Step: 0.1}}
	facing := []predictor.Field{{Name: "facing", Kind: predictor.Angle, Step: 1}}
	for _, tc := range []struct {
		name, want, unwanted string
		opts                 train.Options
		test                 *trace.Trace
	}{
		{"updates alone", "did not train entropy", "does learning pay", train.Options{Models: []string{"reptree"}}, nil},
		{"snapshots alone", "does learning pay", "Threshold updates", train.Options{Models: []string{"entropy"}}, nil},
		{"nobody moves", "no avatar moves", "", train.Options{Models: []string{"entropy", "reptree"}}, still(50)},
		{"one sample", "no avatar moves", "", train.Options{Models: []string{"entropy", "reptree"}}, still(1)},
		{"no position", "delta</th><td>–</td>", "for how much error", train.Options{Models: []string{"entropy"}, Fields: facing}, nil},
		{"a further field", "--fields pos=STEP,facing=1<", "", train.Options{Models: []string{"entropy"}, Fields: append(position, facing...)}, nil},
		{"a timer", "2 times a second", "", train.Options{Models: []string{"reptree"}, Config: predictor.Config{Rate: 2}}, nil},
		{"a crowd", "with 6 avatars in view", "", train.Options{Models: []string{"entropy"}, Scenario: train.Scenario{Avatars: 6}}, play.Random(2, 2, 400)},
	} {
		t.Run(tc.name, func(t *testing.T) {
			tc.opts.Test = []*trace.Trace{cmp.Or(tc.test, play.Random(2, 2, 200))}
			o, err := train.Run(t.Context(), loaded([]*trace.Trace{play.Random(1, 4, 600)}), tc.opts)
			if err != nil {
				t.Fatal(err)
			}
			text := written(t, measured(t, o))
			wantInOrder(t, text, tc.want)
			if tc.unwanted != "" && strings.Contains(text, tc.unwanted) {
				t.Errorf("the page holds %q", tc.unwanted)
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

func TestWorkIsBounded(t *testing.T) {
	const limit = 5000
	o := outcome(t)
	for name, tr := range map[string]*trace.Trace{"long": play.Random(1, 2, 50_000), "crowded": play.Random(1, 1000, 200)} {
		if got := excerpt(tr, limit).Samples(); got < limit/2 || got > limit*3/2 {
			t.Errorf("%s: %d samples for a limit of %d", name, got, limit)
		}
		total := 0
		tracks := cast(tr, liveliest(tr, o.Training), o.Training)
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

func TestOnlineSavesMoreOnceItHasLearned(t *testing.T) {
	opts := train.Options{Models: []string{"entropy"}, Test: []*trace.Trace{play.Random(2, 24, 2400)}}
	o, err := train.Run(t.Context(), loaded([]*trace.Trace{play.Random(1, 4, 600)}), opts)
	if err != nil {
		t.Fatal(err)
	}
	inEach := (&Page{outcome: o}).byMinute().Figures[0]
	online, chain := pointsOf(inEach, "online"), pointsOf(inEach, "chain")
	if len(online) < 3 || online[2].Y >= online[0].Y || online[2].Y >= 0.95*chain[2].Y {
		t.Errorf("online has %+v, and chain %+v", online, chain)
	}
}
