// Package latency repeats a published comparison of dead reckoning and MAADR
// as latency grows, on five synthetic paths.
//
// Each path is replayed through the real sender and receiver, with updates at
// 2 Hz that the receiver blends in over 0.16 s. The error is that of the blended
// position, at every frame. Other predictors can join the two.
package latency
