// Package ingest turns files into traces.
//
//   - [Read] reads one trace, and says in a [Summary] what it understood.
//   - [Sources] and [Worlds] do so on demand, for each world in files and folders.
//   - [Group] and [Input.Read] do so for files that are not on a local disk.
//   - [Options] settle what a file leaves open. Where a wrong guess would change
//     the result, reading stops with an error that names the flag to give.
//   - [LoadNPCs] reads a table of NPCs, and [Write] writes a trace.
//
// Each step of reading is an internal package: table turns formats into columns,
// schema gives columns their meanings, tracks sorts rows into tracks, and units
// converts those to seconds and radians with z up.
//
// Package inventory says what traces hold, export writes their feature table,
// and fetch downloads a published one.
package ingest
