// Package cluster runs mlreckon's per-file work on Apache Beam.
//
//   - [Features] writes feature tables, one Parquet partition for each trace.
//   - [Sample] writes a bounded, seeded sample that one machine can train on.
//   - [Sweep] simulates predictors at several thresholds and latencies.
//
// All three have one shape. The launcher fixes the defaults and puts the job in
// a staging folder. Workers take one trace at a time, and leave their results
// there under the trace's number, so a retry replaces and never adds. The
// launcher merges the results in file order, as a single machine would.
//
// The caller imports the runners and file systems that it wants, and calls
// beam.Init first.
package cluster
