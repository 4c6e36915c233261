package flags

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/mlreckon/mlreckon/internal/app"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/train"
)

// Models defines --models.
func Models(fs *pflag.FlagSet, folder *app.Folder) {
	fs.StringVar((*string)(folder), "models", "", "`folder` of trained models (default "+string(app.DefaultFolder)+")")
}

// Trial defines the flags of a simulation.
func Trial(fs *pflag.FlagSet, t *app.Trial) {
	cfg, net := &t.Plan.Config, &t.Plan.Network
	t.Given = fs.Changed
	Models(fs, &t.Folder)
	List(fs, &t.Predictors, Name, "predictor", "baselines and trained models to compare (default all)")
	List(fs, &t.Plan.Thresholds, Positive, "threshold", "error that a replica may have, in the trace's unit; several make a sweep")
	sender(fs, cfg, &t.Fields)
	One(fs, &cfg.AngleThreshold, degrees, "angle-threshold", "replicate facing too, to within this angle")
	One(fs, &cfg.InterestRadius, Positive, "interest-radius", "make each avatar a receiver of those within this distance")

	List(fs, &t.Plan.Latencies, Delay, "latency", "one-way delays, such as 0,100ms,300ms")
	One(fs, &net.Link.Jitter, Delay, "jitter", "each packet's delay varies by up to this much either way")
	One(fs, &net.Link.Loss, share, "loss", "share of packets and acks that are lost")
	fs.Float64Var(&net.Link.Burst, "burst", 0, "mean length of a run of losses, in packets")
	One(fs, &net.Link.Duplicate, share, "duplicate", "share of packets that arrive twice")
	fs.DurationVar(&net.ClockOffset, "clock-offset", 0, "how far the receivers' clocks are ahead of the sender's")
	fs.Float64Var(&net.ClockDrift, "clock-drift", 0, "seconds that the receivers' clocks gain each second, such as 1e-4")
	fs.IntVar(&net.Budget, "budget", 0, "most bytes a tick for each receiver")
	One(fs, &net.Smoothing, Delay, "smoothing", "blend each correction over this time, and score the blended position")
	fs.BoolVar(&net.Reliable, "reliable", false, "use a reliable ordered transport, such as a WebSocket, with no acks")
	fs.BoolVar(&net.StreamModel, "stream-model", false, "send each receiver its entropy model, which it otherwise has from the start")
	fs.Uint64Var(&net.Seed, "seed", 1, "seed of the link and the intervals")
}

// Training defines the flags of a training run, all but the NPCs'.
func Training(fs *pflag.FlagSet, o *train.Options) {
	List(fs, &o.Models, Name, "model", "predictors to fit: "+strings.Join(train.Fittable(), ", ")+" (default all that can send your fields)")
	One(fs, &o.Window, Hour, "hour", "use only this hour of each trace, counting from 0")
	One(fs, &o.Step, Period, "step", "step of the two-phase models, rounded to whole ticks (default: the one that sends least)")
	One(fs, &o.Features, Features, "features", "columns of the two-phase models: relative, paper or all (default: those that validate best)")
	One(fs, &o.Config.Threshold, Positive, "threshold", "error that a replica may have, in the trace's unit (default from the speed)")
	sender(fs, &o.Config, &o.Fields)
	Scenario(fs, &o.Scenario)
	latency := fs.Lookup("latency")
	latency.Usage += "; if given, lead and path also train for the least error at it"
	latency.Value = &value{kind: Delay.kind, set: func(text string) (err error) {
		o.Latency, err = delay(text)
		o.Scenario.Link.Latency = o.Latency
		return err
	}}
	One(fs, &o.ViewRadius, Positive, "view-radius", "radius of the field of view (default from the speed)")
	fs.Float64Var(&o.Holdout, "holdout", train.DefaultHoldout, "share of the data held out for the summary; 0 if you have a test set")
	fs.Uint64Var(&o.Seed, "seed", 1, "seed of the split and the learners")
}

// Scenario defines the flags of the link and the crowd that advice is for. It sets the link's default.
func Scenario(fs *pflag.FlagSet, s *train.Scenario) {
	s.Link = train.RealLink()
	crowd := "as recorded"
	if s.Avatars > 0 {
		crowd = strconv.Itoa(s.Avatars)
	}
	One(fs, &s.Link.Latency, Delay, "latency", fmt.Sprintf("advise for this one-way delay (default %v)", s.Link.Latency))
	One(fs, &s.Link.Jitter, Delay, "jitter", fmt.Sprintf("advise for delays that vary by up to this much either way (default %v)", s.Link.Jitter))
	One(fs, &s.Link.Loss, share, "loss", fmt.Sprintf("advise for this share of packets and acks lost (default %g%%)", 100*s.Link.Loss))
	One(fs, &s.Avatars, Count, "avatars", "advise for this many avatars in view, by playing all tracks in one world (default "+crowd+")")
}

// sender defines the settings that both training and a simulation take.
func sender(fs *pflag.FlagSet, cfg *predictor.Config, declared *[]predictor.Field) {
	One(fs, declared, fields, "fields", "what snapshots carry, such as pos=0.01,facing=1,health=1,weapon=discrete (default position and facing)")
	fs.BoolVar(&cfg.Planar, "planar", false, "leave heights out of the updates and the error")
	One(fs, &cfg.Lookahead, Delay, "lookahead", "how far the replicas run behind the game, which adds as much delay")
	One(fs, &cfg.Heartbeat, Period, "heartbeat", "longest time between updates of an avatar (default 5s)")
	fs.Float64Var(&cfg.Rate, "rate", 0, "snapshots a second, or threshold updates on a timer (default every tick, and at the threshold)")
	One(fs, &cfg.TeleportSpeed, Positive, "teleport-speed", "speed past which a step is a teleport (default ten times the usual)")
}
