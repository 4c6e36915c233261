package wire

// clock estimates the sender's clock from the receiver's. All are microseconds.
type clock struct {
	offset  int64 // a packet's time less its arrival, smoothed
	delay   int64 // how long packets travel, as the sender last measured it
	samples int64
	updated int64
}

const (
	clockMemory = 2_000_000 // over which jitter is averaged and drift is followed
	clockJump   = 300_000   // a packet this early or late means that a clock has paused
)

func (c *clock) senderTime(now int64) int64 { return now + c.offset + c.delay }

// observe takes in the newest packet's time and when it arrived.
func (c *clock) observe(sent, now int64) {
	miss := sent - now - c.offset
	if c.samples == 0 || max(miss, -miss) > clockJump {
		c.offset, c.samples, c.updated = sent-now, 1, now
		return
	}
	c.samples++
	// The weight is a plain mean's at first, and then follows the time that has passed.
	elapsed := max(now-c.updated, 0)
	weight := max(1/float64(c.samples), float64(elapsed)/float64(elapsed+clockMemory))
	c.offset += int64(nearest(mul(weight, float64(miss))))
	c.updated = now
}

// unwrap returns the number nearest to about whose n lowest bits are those of low.
func unwrap(low, about int64, n uint) int64 {
	return about + (low-about)<<(64-n)>>(64-n)
}
