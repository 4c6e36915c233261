// Package lockstep keeps the players of a strategy game in step by relaying
// their commands in turns, and measures what that costs.
//
//   - [Run] runs the study, on a virtual clock or over TCP on loopback.
//   - [Server] holds users and rooms, and [Client] is one player's end. Neither
//     opens a socket or reads a clock, so both run unchanged either way.
//   - [Serve] puts a Server behind a listener.
//   - [FrameLock] and [GameTurn] are the two kinds of [Algorithm].
//
// The design and the experiment follow "Performance Evaluation of
// Synchronization Algorithms for Multi-play Real-Time Strategy Simulation
// Games" by Min Seok Kang, Kyung Sik Kim and Sam Kweon Oh.
package lockstep
