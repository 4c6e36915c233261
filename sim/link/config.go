package link

import (
	"fmt"
	"time"
)

// MaxDelay is the largest latency or jitter that a Config may have.
const MaxDelay = time.Hour

// Config describes one direction of a link. The zero Config is a perfect link.
type Config struct {
	// Latency is the one-way delay.
	Latency time.Duration
	// Jitter adds to each packet's delay an amount uniform within plus or
	// minus Jitter, which reorders packets. A delay below zero counts as zero.
	Jitter time.Duration
	// Loss is the long-run share of packets lost, from 0 to 1, whatever Burst is.
	Loss float64
	// Burst is the mean length of a run of losses, in packets. At 0 or 1
	// losses are independent. Runs are longer than Burst where Loss cannot be
	// reached otherwise, which is when Loss/(1-Loss) exceeds Burst.
	Burst float64
	// Duplicate is the share of surviving packets that arrive twice, each
	// copy with its own jitter.
	Duplicate float64
	// Ordered holds each packet until those sent before it have arrived, as a
	// TCP stream does.
	Ordered bool
	// Reliable is Ordered, with nothing repeated. A lost packet is sent again a round trip later.
	Reliable bool
	// Stalls are spans in which nothing is delivered. They may overlap and be
	// in any order.
	Stalls []Stall
}

// A Stall holds the packets due from Start up to End. They arrive at End.
type Stall struct {
	Start, End time.Duration
}

// maxBurst keeps the chance of leaving a run of losses well above zero.
const maxBurst = 1e6

// Validate reports the first setting that is out of range. NaN is in no range.
func (c Config) Validate() error {
	switch {
	case c.Latency < 0 || c.Latency > MaxDelay:
		return fmt.Errorf("latency must be from 0 to %v, not %v", MaxDelay, c.Latency)
	case c.Jitter < 0 || c.Jitter > MaxDelay:
		return fmt.Errorf("jitter must be from 0 to %v, not %v", MaxDelay, c.Jitter)
	case !within(c.Loss, 0, 1):
		return fmt.Errorf("loss must be a share from 0 to 1, not %v", c.Loss)
	case c.Burst != 0 && !within(c.Burst, 1, maxBurst):
		return fmt.Errorf("burst must be 0, or from 1 to %.0f packets, not %v", maxBurst, c.Burst)
	case !within(c.Duplicate, 0, 1):
		return fmt.Errorf("duplicate must be a share from 0 to 1, not %v", c.Duplicate)
	}
	for _, s := range c.Stalls {
		if s.End < s.Start {
			return fmt.Errorf("a stall starts at %v but ends earlier, at %v", s.Start, s.End)
		}
	}
	return nil
}

func within(x, lo, hi float64) bool { return x >= lo && x <= hi }

// lossChances returns the chance of losing a packet after one that was
// delivered and after one that was lost: Gilbert's two-state model.
func (c Config) lossChances() (afterDelivery, afterLoss float64) {
	if c.Burst <= 1 || c.Loss == 1 {
		return c.Loss, c.Loss
	}
	odds := c.Loss / (1 - c.Loss)
	burst := max(c.Burst, odds)
	return odds / burst, 1 - 1/burst
}
