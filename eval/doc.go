// Package eval scores two-phase predictors as their authors did: phase 1 says
// whether dead reckoning will keep its heading over the next step, and where it
// says no, phase 2 gives the new heading.
//
//   - [TwoPhase] scores trained models on traces, beside two baselines.
//   - [Golearn] fits any golearn classifier, to be scored in phase 1 with them.
//   - [Compare] scores any [Contestant], and a [Tally] scores rows that
//     come from elsewhere.
//
// A hit rate is not a saving of traffic: package sim counts that.
package eval
