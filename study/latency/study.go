package latency

import (
	"context"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/mlreckon/mlreckon/data"
	"github.com/mlreckon/mlreckon/eval/stats"
	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/predictor"
)

// Alpha is the level at which a difference is significant.
const Alpha = 0.05

// latenciesMS holds the one-way latencies, in milliseconds.
var latenciesMS = []int{0, 50, 100, 150, 200, 250, 300}

// paperErrors holds the paper's mean errors at no latency, in metres, by
// predictor and scenario.
var paperErrors = map[string]map[string]float64{
	"dr":    {"line": 0.165, "circle": 0.876, "spiral": 1.066, "zigzag": 0.732, "random": 0.576},
	"maadr": {"line": 0.042, "circle": 0.042, "spiral": 0.043, "zigzag": 0.051, "random": 0.326},
}

// A Result is the outcome of the study.
type Result struct {
	Synthetic bool       `json:"synthetic"`
	Seed      uint64     `json:"seed"`
	Rate      float64    `json:"rate"` // updates a second
	BlendMS   int64      `json:"blend_ms"`
	Scenarios []Scenario `json:"scenarios"`
}

// A Scenario holds every predictor's errors on one path. Dead reckoning is first.
type Scenario struct {
	Name       string   `json:"name"`
	Predictors []Series `json:"predictors"`
}

// A Series is one predictor on one path, at every latency.
type Series struct {
	Predictor  string  `json:"predictor"`
	Messages   int     `json:"messages"`              // latency does not change them
	PaperError float64 `json:"paper_error,omitempty"` // the paper's mean error at no latency
	Points     []Point `json:"latencies"`
	// KruskalWallis tests whether the lead over dead reckoning, frame by frame,
	// changes with latency. Dead reckoning itself has none.
	KruskalWallis *stats.Test `json:"kruskal_wallis,omitempty"`
}

// A Point is one predictor on one path at one latency. Errors are metres.
type Point struct {
	LatencyMS int     `json:"latency_ms"`
	Frames    int     `json:"frames"`
	MeanError float64 `json:"mean_error"`
	MaxError  float64 `json:"max_error"`
	// MannWhitney compares the errors with dead reckoning's.
	MannWhitney *stats.Test `json:"mann_whitney,omitempty"`
	// Group holds Dunn's letters: latencies that share none differ in the lead
	// over dead reckoning. It is empty if Kruskal-Wallis finds no difference.
	Group string `json:"group,omitempty"`
}

// Run compares dead reckoning with untuned MAADR, and with any other
// predictors. The seed draws the random scenario.
func Run(ctx context.Context, seed uint64, others ...*predictor.Model) (*Result, error) {
	var models []*predictor.Model
	for _, name := range []string{"dr", "maadr"} {
		m, err := predictor.Baseline(name)
		if err != nil {
			return nil, err
		}
		models = append(models, m)
	}
	for _, other := range others {
		if !slices.ContainsFunc(models, func(m *predictor.Model) bool { return m.Name == other.Name }) {
			models = append(models, other)
		}
	}

	result := &Result{Synthetic: true, Seed: seed, Rate: rate, BlendMS: blend.Milliseconds()}
	err := parallel.Map(ctx, data.Scenarios(seed),
		func(ctx context.Context, s data.Scenario) (Scenario, error) { return compare(ctx, s, models) },
		func(s Scenario) error {
			result.Scenarios = append(result.Scenarios, s)
			return nil
		})
	if err != nil {
		return nil, err
	}
	return result, nil
}

// compare runs one scenario under models, of which the first is dead reckoning.
func compare(ctx context.Context, scenario data.Scenario, models []*predictor.Model) (Scenario, error) {
	outcome := Scenario{Name: scenario.Name}
	var drErrors [][]float64
	for _, m := range models {
		series := Series{Predictor: m.Name, PaperError: paperErrors[m.Name][scenario.Name]}
		var errors [][]float64 // by latency
		for _, ms := range latenciesMS {
			r, err := replay(ctx, scenario.Trace, m, time.Duration(ms)*time.Millisecond)
			if err != nil {
				return Scenario{}, err
			}
			series.Messages = r.messages
			errors = append(errors, r.errors)
			series.Points = append(series.Points, Point{
				LatencyMS: ms, Frames: len(r.errors), MeanError: stat.Mean(r.errors, nil), MaxError: floats.Max(r.errors),
			})
		}
		if drErrors == nil {
			drErrors = errors
		} else {
			series.test(errors, drErrors)
		}
		outcome.Predictors = append(outcome.Predictors, series)
	}
	return outcome, nil
}

// test fills in the statistics, from the errors by latency and frame.
func (s *Series) test(errors, drErrors [][]float64) {
	leads := make([][]float64, len(errors))
	for i := range errors {
		s.Points[i].MannWhitney = new(stats.MannWhitney(errors[i], drErrors[i]))
		leads[i] = floats.SubTo(make([]float64, len(errors[i])), drErrors[i], errors[i])
	}
	s.KruskalWallis = new(stats.KruskalWallis(leads...))
	if s.KruskalWallis.P < Alpha {
		for i, letters := range stats.Letters(stats.Dunn(leads...), Alpha) {
			s.Points[i].Group = letters
		}
	}
}
