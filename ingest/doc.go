// Package ingest turns files into traces.
//
//   - [Read] reads one trace, and says in a [Summary] what it understood.
//   - [Sources] does so on demand, for files and folders.
//   - [Options] settle what a file leaves open, and [Options.Flags] names them
//     for a command line.
//   - [LoadNPCs] and [ReadNPCs] read a table of NPCs.
//   - [TextCell] keeps a user's text from running as a spreadsheet formula.
//
// Package inventory takes a census of traces, export writes their feature
// table, and fetch downloads a published one.
//
// The format is told from the content: delimited text, JSON Lines, Parquet,
// WoWPosition or a World of Warcraft combat log, gzipped or not. Where a wrong
// guess would change the result and the file holds no evidence, reading stops
// with an error that names the flag to give.
package ingest
