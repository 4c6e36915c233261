package sim

import (
	"math"
	"slices"
)

// PacketOverhead is the bytes of IPv4 and UDP header on each packet and ack.
const PacketOverhead = 28

// Counts are the sums of a replay, or of a part of one.
type Counts struct {
	Samples  int64 `json:"samples"` // one for each receiver that should show the sample
	Unseen   int64 `json:"unseen"`  // samples whose avatar had not reached the receiver, and have no error
	Messages int64 `json:"messages"`
	Packets  int64 `json:"packets"`
	Payload  int64 `json:"payload_bytes"`
	Wire     int64 `json:"wire_bytes"`
	Ack      int64 `json:"ack_bytes"`
	Over     int64 `json:"over"` // samples past the threshold

	Error         float64 `json:"error"`          // summed over the samples seen
	PresentError  float64 `json:"present_error"`  // likewise, against the truth one look-ahead later
	Seconds       float64 `json:"seconds"`        // of play, summed over the receivers
	AvatarSeconds float64 `json:"avatar_seconds"` // that the samples stand for

	// Of the frames in which a client drew an avatar, if those are measured.
	Frames        int64   `json:"frames"`
	StalledFrames int64   `json:"stalled_frames"`
	AvatarFrames  int64   `json:"avatar_frames"`
	Pops          int64   `json:"pops"`
	ViewDelay     float64 `json:"view_delay"` // seconds, summed
}

// Add adds d to c.
func (c *Counts) Add(d *Counts) {
	c.Samples += d.Samples
	c.Unseen += d.Unseen
	c.Messages += d.Messages
	c.Packets += d.Packets
	c.Payload += d.Payload
	c.Wire += d.Wire
	c.Ack += d.Ack
	c.Over += d.Over
	c.Error += d.Error
	c.PresentError += d.PresentError
	c.Seconds += d.Seconds
	c.AvatarSeconds += d.AvatarSeconds
	c.Frames += d.Frames
	c.StalledFrames += d.StalledFrames
	c.AvatarFrames += d.AvatarFrames
	c.Pops += d.Pops
	c.ViewDelay += d.ViewDelay
}

// MeanError returns the mean error of the samples seen, or 0 if there are none.
func (c Counts) MeanError() float64 { return c.Error / c.seen() }

func (c Counts) seen() float64 { return float64(max(c.Samples-c.Unseen, 1)) }

// A Summary is the outcome of replays of one or more traces.
type Summary struct {
	Counts
	MaxError float64   `json:"max_error"`
	Errors   Histogram `json:"errors"` // in thresholds
	// WireByMinute is the wire bytes of each minute of play, counted from the start of each trace.
	WireByMinute []int64 `json:"wire_bytes_by_minute"`

	// Updates counts those that senders made, and Fallbacks those that dead reckoning made for a model.
	Updates   int64 `json:"updates"`
	Fallbacks int64 `json:"fallbacks"`
	// FallbackSpeed is the usual speed in each one's trace, summed over the fallbacks.
	FallbackSpeed float64 `json:"fallback_speed"`

	// Intervals come from resampling clusters of correlated samples: whole
	// files, or blocks of time while the files are few.
	Files  []Counts `json:"files"`
	Blocks []Counts `json:"blocks,omitempty"`
}

// mostMinutes is how many minutes of a trace are counted one by one.
const mostMinutes = 30

// enoughFiles is the number of files that make better clusters than blocks do.
const enoughFiles = 8

// Merge adds the summary of later traces.
func (s *Summary) Merge(t *Summary) {
	s.Add(&t.Counts)
	s.Updates += t.Updates
	s.Fallbacks += t.Fallbacks
	s.FallbackSpeed += t.FallbackSpeed
	s.MaxError = max(s.MaxError, t.MaxError)
	s.Errors = addAll(s.Errors, t.Errors)
	s.WireByMinute = addAll(s.WireByMinute, t.WireByMinute)
	s.Files = append(s.Files, t.Files...)
	s.Blocks = append(s.Blocks, t.Blocks...)
	if len(s.Files) >= enoughFiles {
		s.Blocks = nil
	}
}

// clusters returns one measure of each cluster.
func (s *Summary) clusters(measure func(*Counts) float64) []float64 {
	clusters := s.Blocks
	if len(s.Files) >= enoughFiles {
		clusters = s.Files
	}
	values := make([]float64, len(clusters))
	for i := range clusters {
		values[i] = measure(&clusters[i])
	}
	return values
}

// A Histogram counts values in bins under 1% wide, from 2^-8 to 2^32.
type Histogram []int64

const (
	binShift = 52 - 7 // a float's exponent and its first seven bits make the bin
	firstBin = (1023 - 8) << 7
	bins     = 40 << 7
)

func (h *Histogram) add(v float64) {
	bin := min(max(int(math.Float64bits(v)>>binShift)-firstBin+1, 0), bins)
	*h = addAt(*h, bin, 1)
}

// addAt adds n to one of some counts, and extends them to reach it.
func addAt(counts []int64, i int, n int64) []int64 {
	if i >= len(counts) {
		counts = append(counts, make([]int64, i+1-len(counts))...)
	}
	counts[i] += n
	return counts
}

func addAll(counts, more []int64) []int64 {
	for i, n := range slices.Backward(more) {
		counts = addAt(counts, i, n)
	}
	return counts
}

// Quantile returns the top of the bin that holds quantile q, or 0 if there are no values.
func (h Histogram) Quantile(q float64) float64 {
	var total, below int64
	for _, n := range h {
		total += n
	}
	for bin, n := range h {
		below += n
		if n > 0 && float64(below) >= q*float64(total) {
			return math.Float64frombits(uint64(bin+firstBin) << binShift)
		}
	}
	return 0
}
