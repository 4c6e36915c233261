// Package update is the format of threshold updates: how a [Motion] becomes an
// [Update] of whole numbers, how an [Encoder] packs updates into records, and how
// a [Receiver] reads and extrapolates them. docs/wire-format.md describes the bytes.
//
// An update is coded against a base: an earlier one that the receiver has acknowledged.
package update
