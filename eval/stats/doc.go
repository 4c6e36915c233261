// Package stats holds the statistics that mlreckon's results rest on.
//
//   - [Mean] and [Ratio] give bootstrap intervals over clusters, such as files
//     or tracks, whose own samples are correlated.
//   - [MannWhitney], [KruskalWallis] and [Dunn] compare samples by rank, and
//     [Letters] sums up pairwise comparisons.
//   - [Angles] scores predicted angles against true ones.
package stats
