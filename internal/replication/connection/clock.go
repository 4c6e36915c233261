package connection

import "time"

// A Clock estimates the sender's clock from the receiver's. The zero value has seen no packet.
type Clock struct {
	lag     delayFilter // a packet's arrival less its time
	updated time.Duration
}

const (
	clockMemory = 2 * time.Second        // over which jitter is averaged and drift is followed
	clockJump   = 300 * time.Millisecond // a packet this early or late means that a clock has paused
)

// Observe takes in the newest packet's time and when it arrived.
func (c *Clock) Observe(sent, now time.Duration) {
	if (now - sent - c.lag.value).Abs() > clockJump {
		c.lag.reset(now - sent)
	} else {
		elapsed := max(now-c.updated, 0)
		c.lag.observe(now-sent, float64(elapsed)/(float64(elapsed)+float64(clockMemory)))
	}
	c.updated = now
}

// Restart forgets the packets so far.
func (c *Clock) Restart() { c.lag = delayFilter{} }

// Arriving returns the time that a packet which arrived at now would usually have.
func (c *Clock) Arriving(now time.Duration) time.Duration { return now - c.lag.value }
