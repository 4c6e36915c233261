package sim

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mlreckon/mlreckon/eval/stats"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// ErrNothingShown is the error of a simulation with nothing to score.
var ErrNothingShown = errors.New("no receiver had a sample to show")

// ErrNothingArrived is the error of a simulation whose link is too slow or lossy for its traces.
var ErrNothingArrived = errors.New("no update arrived in time to be scored")

// A Report is the outcome of a [Plan].
type Report struct {
	Results []Result `json:"results"`

	Files          int     `json:"files"`
	Synthetic      bool    `json:"synthetic"`
	Planar         bool    `json:"planar"`
	HeartbeatMS    float64 `json:"heartbeat_ms"`
	LookaheadMS    float64 `json:"lookahead_ms"`
	Rate           float64 `json:"rate,omitempty"`
	TeleportSpeed  float64 `json:"teleport_speed"`
	InterestRadius float64 `json:"interest_radius,omitempty"`
	JitterMS       float64 `json:"jitter_ms,omitempty"`
	Loss           float64 `json:"loss,omitempty"`
	Burst          float64 `json:"burst,omitempty"`
	SmoothingMS    float64 `json:"smoothing_ms,omitempty"`
	Budget         int     `json:"budget,omitempty"`
	Reliable       bool    `json:"reliable,omitempty"`
	Overlay        int     `json:"overlay,omitempty"`
	// AvatarsInView is how many a receiver should show at a time, on average.
	AvatarsInView float64 `json:"avatars_in_view"`
	// Fields is what snapshots carry, and what the results are over delta's with.
	Fields string `json:"fields"`
	// OffTick counts the traces whose avatars are sampled at different times. A snapshot then holds each one's last sample, which adds error.
	OffTick int `json:"off_tick_files,omitempty"`
	// OtherTick counts the traces whose time between snapshots fails the entropy model's [predictor.Model.Check].
	OtherTick int `json:"other_tick_files,omitempty"`
	// NoPosition is set if snapshots carry no position, so that their error and pops are not measured.
	NoPosition bool `json:"no_position,omitempty"`
	// StaleVel counts the traces whose own velocities were left out, since dr sends less without them.
	StaleVel int `json:"stale_velocity_files,omitempty"`
	// InSample names the models that were fitted or chosen on some of these
	// traces. Their results are no test scores.
	InSample []string `json:"in_sample,omitempty"`
}

// A Result is one predictor at one threshold and latency.
type Result struct {
	Predictor string  `json:"predictor"`
	Threshold float64 `json:"threshold"`
	LatencyMS float64 `json:"latency_ms"`
	// TrainedAt is the threshold that the model was trained for, if it was.
	TrainedAt float64 `json:"trained_threshold,omitempty"`
	Untuned   bool    `json:"untuned,omitempty"`
	Snapshots bool    `json:"snapshots,omitempty"`
	// Unfit is set for an entropy model of other kinds of field, which delta stood in for.
	Unfit bool `json:"unfit,omitempty"`
	// OtherSettings is set for one that was trained at another rate, or other steps.
	OtherSettings bool `json:"trained_for_other_settings,omitempty"`
	// Fallback is set if dead reckoning stood in for the model at times.
	Fallback Fallback `json:"fallback,omitzero"`

	Samples      int64 `json:"samples"`
	Unseen       int64 `json:"unseen"`
	Messages     int64 `json:"messages"`
	Packets      int64 `json:"packets"`
	PayloadBytes int64 `json:"payload_bytes"`
	WireBytes    int64 `json:"wire_bytes"`
	AckBytes     int64 `json:"ack_bytes"`
	// PayloadKbps and WireKbps are for one receiver, in kilobits a second.
	PayloadKbps float64 `json:"payload_kbps"`
	WireKbps    float64 `json:"wire_kbps"`

	// BitsPerAvatarSecond is of payload, and WireBitsPerAvatarSecond of whole packets.
	BitsPerAvatarSecond     float64 `json:"bits_per_avatar_second"`
	WireBitsPerAvatarSecond float64 `json:"wire_bits_per_avatar_second"`
	// WireByMinute is, for snapshots, the wire bytes in each of the first 30 minutes of a world, summed over the worlds.
	WireByMinute []int64 `json:"wire_bytes_by_minute,omitempty"`

	ViewDelayMS   float64 `json:"view_delay_ms"`
	PopsPerMinute float64 `json:"pops_per_minute"` // for each avatar
	Stalled       float64 `json:"stalled"`         // share of frames

	MeanError     float64        `json:"mean_error"`
	MeanErrorCI   stats.Interval `json:"mean_error_interval,omitzero"`
	P99Error      float64        `json:"p99_error"`
	MaxError      float64        `json:"max_error"`
	OverThreshold float64        `json:"over_threshold"`
	// PresentError is the mean error against the undelayed truth, with a look-ahead.
	PresentError float64 `json:"present_error,omitempty"`

	OverDR    Ratios `json:"over_dr"`
	OverDelta Ratios `json:"over_delta"`
	// AtEqualError is the messages over those of dead reckoning at the threshold
	// that gives it the same mean error; 0 if no threshold tried comes near.
	AtEqualError float64 `json:"messages_over_dr_at_equal_error,omitempty"`
	// PayloadAtEqualError is the same for payload bytes.
	PayloadAtEqualError float64 `json:"payload_over_dr_at_equal_error,omitempty"`
}

// Result returns the first result of a predictor, or the zero Result if it has none.
func (r *Report) Result(name string) Result {
	for _, result := range r.Results {
		if result.Predictor == name {
			return result
		}
	}
	return Result{}
}

// OverBaseline returns the ratios over the baseline of r's own kind: delta for snapshots, and dr for threshold updates.
func (r Result) OverBaseline() Ratios {
	if r.Snapshots {
		return r.OverDelta
	}
	return r.OverDR
}

// A Fallback says how often a model did worse than dead reckoning, and at what scale.
type Fallback struct {
	Share        float64 `json:"share"` // of the updates, those that dead reckoning made
	Speed        float64 `json:"speed"` // the avatars' usual one, in the traces where it did
	TrainedSpeed float64 `json:"trained_speed"`
}

// Ratios compares traffic with a reference's. Under 1 is a saving.
type Ratios struct {
	Messages Ratio `json:"messages"`
	Payload  Ratio `json:"payload_bytes"`
	Wire     Ratio `json:"wire_bytes"`
}

// A Ratio comes with its 95% interval, if the data gives one.
type Ratio struct {
	Value    float64        `json:"value"`
	Interval stats.Interval `json:"interval,omitzero"`
}

// Report turns the tally of all traces into results: by threshold, then by
// latency, then in the order of the models.
func (p *Plan) Report(t Tally) (*Report, error) {
	settings := p.settings()
	if len(t.Summaries) != len(settings) || t.Summaries[0].Samples == 0 {
		return nil, ErrNothingShown
	}
	summaries := make(map[setting]*Summary, len(settings))
	for i, s := range settings {
		summaries[s] = t.Summaries[i]
		if summaries[s].Unseen == summaries[s].Samples {
			return nil, fmt.Errorf("%w, at a latency of %v and a loss of %g%%", ErrNothingArrived, s.latency, 100*p.Network.Link.Loss)
		}
	}
	report := &Report{
		Files: len(t.Summaries[0].Files), Synthetic: t.Synthetic, StaleVel: t.StaleVel, OffTick: t.OffTick, OtherTick: t.OtherTick,
		Planar: p.Config.Planar, Rate: p.Config.Rate,
		HeartbeatMS: milliseconds(cmp.Or(p.Config.Heartbeat, predictor.DefaultHeartbeat)),
		LookaheadMS: milliseconds(p.Config.Lookahead), TeleportSpeed: p.Config.TeleportSpeed, InterestRadius: p.Config.InterestRadius,
		JitterMS: milliseconds(p.Network.Link.Jitter), Loss: p.Network.Link.Loss, Burst: p.Network.Link.Burst,
		SmoothingMS: milliseconds(p.Network.Smoothing), Budget: p.Network.Budget,
		Reliable: p.Network.Reliable, Fields: Describe(p.classes()), NoPosition: !slices.ContainsFunc(p.classes(), hasPos),
	}
	if first := t.Summaries[0]; first.Seconds > 0 {
		report.AvatarsInView = first.AvatarSeconds / first.Seconds
	}
	for _, threshold := range p.Thresholds {
		for _, latency := range p.latencies() {
			var references []*Summary
			for _, multiple := range p.referenceMultiples() {
				references = append(references, summaries[setting{deadReckoning, multiple * threshold, latency}])
			}
			for _, m := range p.Models {
				s := summaries[setting{canonical(m), threshold, latency}]
				r := newResult(m, s, threshold, latency, p.Network.Seed)
				r.OverDR = ratios(s, summaries[setting{deadReckoning, threshold, latency}], p.Network.Seed)
				r.OverDelta = ratios(s, summaries[setting{delta, p.Thresholds[0], latency}], p.Network.Seed)
				r.Unfit = p.unfit(m)
				if t := m.Training; t != nil && r.Snapshots && !r.Unfit {
					r.OtherSettings = t.Rate != p.Config.Rate || Describe(t.Classes) != report.Fields
				}
				r.AtEqualError = atEqualError(s, references, messages)
				r.PayloadAtEqualError = atEqualError(s, references, payload)
				report.Results = append(report.Results, r)
			}
		}
	}
	return report, nil
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

func newResult(m *predictor.Model, s *Summary, threshold float64, latency time.Duration, seed uint64) Result {
	r := Result{
		Predictor: m.Name, Threshold: threshold, LatencyMS: milliseconds(latency), Untuned: m.Untuned(), Snapshots: m.Snapshots(),
		Samples: s.Samples, Unseen: s.Unseen, Messages: s.Messages, Packets: s.Packets,
		PayloadBytes: s.Payload, WireBytes: s.Wire, AckBytes: s.Ack,
		MeanError: s.MeanError(), MaxError: s.MaxError, P99Error: min(s.Errors.Quantile(0.99)*threshold, s.MaxError),
		OverThreshold: float64(s.Over) / s.seen(), PresentError: s.PresentError / s.seen(),
		MeanErrorCI: stats.Ratio(
			s.clusters(func(c *Counts) float64 { return c.Error }),
			s.clusters(func(c *Counts) float64 { return float64(c.Samples - c.Unseen) }), seed),
	}
	if n := float64(s.Fallbacks); n > 0 {
		r.Fallback = Fallback{n / float64(s.Updates), trace.Significant(s.FallbackSpeed/n, 2), m.Training.Speed}
	}
	if s.AvatarSeconds > 0 {
		r.BitsPerAvatarSecond = 8 * float64(s.Payload) / s.AvatarSeconds
		r.WireBitsPerAvatarSecond = 8 * float64(s.Wire) / s.AvatarSeconds
	}
	if frames := float64(s.Frames); frames > 0 {
		r.ViewDelayMS = max(1000*s.ViewDelay/frames, 0)
		r.Stalled = float64(s.StalledFrames) / frames
		r.PopsPerMinute = float64(s.Pops) / float64(s.AvatarFrames) * 60 * frameRate
	}
	if m.Snapshots() {
		r.WireByMinute = s.WireByMinute
	} else if m.Training != nil {
		r.TrainedAt = m.Training.Threshold
	}
	if s.Seconds > 0 {
		r.PayloadKbps = float64(s.Payload) * 8 / 1000 / s.Seconds
		r.WireKbps = float64(s.Wire) * 8 / 1000 / s.Seconds
	}
	return r
}

func messages(c *Counts) float64 { return float64(c.Messages) }
func payload(c *Counts) float64  { return float64(c.Payload) }

func ratios(s, reference *Summary, seed uint64) Ratios {
	ratio := func(measure func(*Counts) float64) Ratio {
		return Ratio{
			Value:    measure(&s.Counts) / max(measure(&reference.Counts), 1),
			Interval: stats.Ratio(s.clusters(measure), reference.clusters(measure), seed),
		}
	}
	return Ratios{
		Messages: ratio(messages),
		Payload:  ratio(payload),
		Wire:     ratio(func(c *Counts) float64 { return float64(c.Wire) }),
	}
}

// atEqualError interpolates dead reckoning's traffic between the two references
// whose mean errors lie either side of s's, on logarithmic axes.
func atEqualError(s *Summary, references []*Summary, traffic func(*Counts) float64) float64 {
	want := s.MeanError()
	for i := 1; i < len(references); i++ {
		tight, loose := references[i-1], references[i]
		low, high := tight.MeanError(), loose.MeanError()
		if low > 0 && low < high && low <= want && want <= high {
			share := math.Log(want/low) / math.Log(high/low)
			return traffic(&s.Counts) / traffic(&tight.Counts) / math.Pow(traffic(&loose.Counts)/traffic(&tight.Counts), share)
		}
	}
	return 0
}
