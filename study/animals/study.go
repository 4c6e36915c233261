package animals

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/mlreckon/mlreckon/eval/stats"
	"github.com/mlreckon/mlreckon/internal/parallel"
	"github.com/mlreckon/mlreckon/internal/whole"
)

// MaxLives is the most lives that a study runs for one controller and scenario.
const MaxLives = 10_000

// Config sets up a study.
type Config struct {
	Lives int // for each controller and scenario
	Seed  uint32
	// Frame is the time between decisions. Zero gives each controller the
	// frame time that it was published with.
	Frame time.Duration
	// Traces is a folder to write each life into, as CSV, unless it is empty.
	Traces string
}

func (c Config) validate() error {
	switch {
	case c.Lives < 1 || c.Lives > MaxLives:
		return fmt.Errorf("lives must be from 1 to %d, not %d", MaxLives, c.Lives)
	case c.Frame != 0 && (c.Frame < MinFrame || c.Frame > MaxFrame):
		return fmt.Errorf("frame must be from %v to %v, not %v", MinFrame, MaxFrame, c.Frame)
	}
	return nil
}

// A Result is a whole study.
type Result struct {
	Synthetic bool   `json:"synthetic"` // always true: no life is recorded play
	Lives     int    `json:"lives"`
	Seed      uint32 `json:"seed"`
	Rows      []Row  `json:"results"`
}

// A Row is the lives of one controller in one scenario.
type Row struct {
	Scenario   string  `json:"scenario"`
	Controller string  `json:"controller"`
	FrameMS    float64 `json:"frame_ms"`

	Survival Estimate `json:"survival_s"`
	Shortest float64  `json:"shortest_s"`
	Longest  float64  `json:"longest_s"`
	Health   Estimate `json:"health"`
	Hunger   Estimate `json:"hunger"`
	Sleep    Estimate `json:"sleep"`
	Actions  Estimate `json:"actions"`

	// PaperSurvival is the paper's mean, or zero for a controller that is not in it.
	PaperSurvival float64 `json:"paper_survival_s,omitzero"`
}

// An Estimate is a mean over lives.
type Estimate struct {
	Mean     float64        `json:"mean"`
	Interval stats.Interval `json:"interval,omitzero"`
}

var scenarios = [...]struct {
	name  string
	start Status
}{
	{"full", Status{full, full, full}},
	{"half", Status{full, full / 2, full / 2}},
	{"zero", Status{full, 0, 0}},
}

var controllers = [...]struct {
	name   string
	create func() Controller
	frame  time.Duration
	paper  [len(scenarios)]float64 // mean survival in seconds, from its tables 3 to 5
}{
	{"fsm", func() Controller { return FSM{} }, 125 * time.Millisecond, [...]float64{193.20, 122.71, 31.89}},
	{"mpc", func() Controller { return MPC{} }, 100 * time.Millisecond, [...]float64{291.41, 135.45, 33.92}},
	{name: "planner", create: func() Controller { return new(Planner) }, frame: 100 * time.Millisecond},
}

// Run runs every controller in every scenario, on all cores. Life n has the
// same food and the same enemies under each controller.
func Run(ctx context.Context, cfg Config) (Result, error) {
	if err := cfg.validate(); err != nil {
		return Result{}, err
	}
	if cfg.Traces != "" {
		if err := cmp.Or(whole.CheckFolder(cfg.Traces), os.MkdirAll(cfg.Traces, 0o777)); err != nil {
			return Result{}, err
		}
	}
	result := Result{Synthetic: true, Lives: cfg.Lives, Seed: cfg.Seed}
	for i, scenario := range scenarios {
		for _, controller := range controllers {
			frame := cmp.Or(cfg.Frame, controller.frame)
			lives, err := cfg.run(ctx, controller.name+"-"+scenario.name, func(seed uint64) *world {
				return newWorld(controller.create(), scenario.start, frame, seed)
			})
			if err != nil {
				return Result{}, err
			}
			row := summarise(lives, uint64(cfg.Seed))
			row.Scenario = scenario.name
			row.Controller = controller.name
			row.PaperSurvival = controller.paper[i]
			row.FrameMS = float64(frame) / float64(time.Millisecond)
			result.Rows = append(result.Rows, row)
		}
	}
	return result, nil
}

// run runs the lives of one row.
func (c Config) run(ctx context.Context, name string, create func(seed uint64) *world) ([]Life, error) {
	lives := make([]Life, c.Lives)
	errs := make([]error, c.Lives)
	err := parallel.For(ctx, c.Lives, func(i int) {
		w := create(uint64(c.Seed)<<32 | uint64(i+1))
		if c.Traces != "" {
			w.log = bytes.NewBufferString("time,id,x,y,z,facing\n")
		}
		lives[i] = w.live()
		if w.log != nil {
			// The word "synthetic" in a trace's name is what marks it so when it is read.
			errs[i] = whole.Bytes(filepath.Join(c.Traces, fmt.Sprintf("synthetic-%s-%03d.csv", name, i+1)), w.log.Bytes())
		}
	})
	return lives, cmp.Or(err, cmp.Or(errs...))
}

func summarise(lives []Life, seed uint64) Row {
	var survival, health, hunger, sleep, actions []float64
	for _, life := range lives {
		survival = append(survival, life.Survival.Seconds())
		health = append(health, life.Mean.Health)
		hunger = append(hunger, life.Mean.Hunger)
		sleep = append(sleep, life.Mean.Sleep)
		actions = append(actions, float64(life.Actions))
	}
	estimate := func(values []float64) Estimate { return Estimate{stat.Mean(values, nil), stats.Mean(values, seed)} }
	return Row{
		Survival: estimate(survival), Shortest: slices.Min(survival), Longest: slices.Max(survival),
		Health: estimate(health), Hunger: estimate(hunger), Sleep: estimate(sleep), Actions: estimate(actions),
	}
}
