// Package snapshot replicates every entity's fields on every network tick.
//
// A [Sender] turns each entity's fields into whole numbers and keeps its recent
// ticks. Each [Peer] codes them against the ticks that its receiver has
// acknowledged, with package delta or package entropy. A [Receiver] draws a
// little in the past, between two ticks. docs/snapshot-format.md describes the bytes.
//
// Both ends describe a slot's recent past with masks of 64 bits, in which bit i
// stands for the tick that is i before the newest.
package snapshot
