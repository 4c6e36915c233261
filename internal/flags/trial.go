package flags

import (
	"github.com/spf13/pflag"

	"github.com/mlreckon/mlreckon/train"
)

// Models defines --models.
func Models(fs *pflag.FlagSet, folder *train.Folder) {
	fs.StringVar((*string)(folder), "models", "", "`folder` of trained models (default "+string(train.DefaultFolder)+")")
}

// Trial defines the flags of a simulation.
func Trial(fs *pflag.FlagSet, t *train.Trial) {
	Models(fs, &t.Folder)
	List(fs, &t.Predictors, Name, "predictor", "baselines and trained models to compare (default all)")
	List(fs, &t.Thresholds, Positive, "threshold", "error that a replica may have, in the trace's unit; several make a sweep")
	Optional(fs, &t.Planar, boolean, "planar", "leave heights out of the updates and the error")
	fs.Lookup("planar").NoOptDefVal = "true"
	Optional(fs, &t.Lookahead, Delay, "lookahead", "how far the replicas run behind the game, which adds as much delay")
	Optional(fs, &t.Heartbeat, Period, "heartbeat", "longest time between updates of an avatar (default 5s)")
	Optional(fs, &t.Rate, number, "rate", "send this many updates a second, and not at the threshold")
	One(fs, &t.TeleportSpeed, Positive, "teleport-speed", "speed past which a step is a teleport")
	One(fs, &t.AngleThreshold, degrees, "angle-threshold", "replicate facing too, to within this angle")
	One(fs, &t.InterestRadius, Positive, "interest-radius", "make each avatar a receiver of those within this distance")

	net := &t.Network
	List(fs, &t.Latencies, Delay, "latency", "one-way delays, such as 0,100ms,300ms")
	One(fs, &net.Link.Jitter, Delay, "jitter", "each packet's delay varies by up to this much either way")
	One(fs, &net.Link.Loss, share, "loss", "share of packets and acks that are lost")
	fs.Float64Var(&net.Link.Burst, "burst", 0, "mean length of a run of losses, in packets")
	One(fs, &net.Link.Duplicate, share, "duplicate", "share of packets that arrive twice")
	fs.DurationVar(&net.ClockOffset, "clock-offset", 0, "how far the receivers' clocks are ahead of the sender's")
	fs.Float64Var(&net.ClockDrift, "clock-drift", 0, "how much faster they run; 1e-4 is 100 parts in a million")
	fs.IntVar(&net.Budget, "budget", 0, "most bytes a tick for each receiver")
	One(fs, &net.Smoothing, Delay, "smoothing", "blend each correction over this time, and score the blended position")
	fs.Uint64Var(&net.Seed, "seed", 1, "seed of the link and the intervals")
}

// Training defines the flags of a training run, all but the NPCs'.
func Training(fs *pflag.FlagSet, o *train.Options) {
	List(fs, &o.Models, Name, "model", "models to train: reptree, bagging, mlp, lwl, lead, path (default all)")
	One(fs, &o.Window, Hour, "hour", "use only this hour of each trace, counting from 0")
	One(fs, &o.Step, Period, "step", "step of the two-phase models, rounded to whole ticks (default 1s)")
	One(fs, &o.Threshold, Positive, "threshold", "error that a replica may have, in the trace's unit (default from the speed)")
	fs.BoolVar(&o.Planar, "planar", false, "leave heights out of the updates and the error")
	One(fs, &o.Lookahead, Delay, "lookahead", "how far the replicas run behind the game, which adds as much delay")
	One(fs, &o.Heartbeat, Period, "heartbeat", "longest time between updates of an avatar (default 5s)")
	fs.Float64Var(&o.Rate, "rate", 0, "train for least error when sending this many updates a second")
	One(fs, &o.Latency, Delay, "latency", "train for least error at this one-way delay")
	One(fs, &o.TeleportSpeed, Positive, "teleport-speed", "speed past which a step is a teleport (default ten times the usual)")
	One(fs, &o.ViewRadius, Positive, "view-radius", "radius of the field of view (default from the speed)")
	fs.Float64Var(&o.Holdout, "holdout", train.DefaultHoldout, "share of the data held out for the summary; 0 if you have a test set")
	fs.Uint64Var(&o.Seed, "seed", 1, "seed of the split and the learners")
}
