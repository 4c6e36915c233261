package main

import "time"

// The server's datagrams are the sender's packets. A client's start with one of these.
const (
	joinMessage = 'J' // repeated until a packet arrives
	ackMessage  = 'A' // then the receiver's ack
)

// silence ends a connection. It spans three default heartbeats, each of which is acknowledged.
const silence = 15 * time.Second

// nextDeadline returns the first time after now that is whole periods from start.
// So a loop that falls behind skips periods, and still has time to read.
func nextDeadline(start time.Time, period time.Duration) time.Time {
	return start.Add(time.Since(start).Truncate(period) + period)
}
