// Package sim replays traces through the real sender and receivers over a
// simulated link, and counts the bytes that they exchange.
//
// A [Replay] runs one trace under one set of [Options] and gives a [Summary],
// which merges with others. A [Plan] compares predictors, thresholds and
// latencies over many traces, and gives a [Report].
package sim
