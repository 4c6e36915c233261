// Package features describes one avatar at one moment: how it has been moving
// and what it can see.
//
// A [World] is fed observations as they happen and keeps each [Avatar]'s recent
// past. The live sender and the training code both read features from a World,
// so the two cannot disagree, and neither can see past the present unless a
// look-ahead is asked for.
//
//   - [View] is the published field-of-view row, and [Rows] and [Batches]
//     make a labelled [Table] of such rows from a trace.
//   - [Motion] is the input of the predictors that are trained for traffic.
//   - [Survey] derives a run's defaults from its traces.
package features
