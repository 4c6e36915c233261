// Package data holds what is built into mlreckon.
//
//   - [MapNamed] gives the bounds of a World of Warcraft city, which turn the
//     map coordinates of an NPC table into yards.
//   - [Functions] lists what an NPC can do for a player.
//   - [City] generates the demo's synthetic day, among [CityNPCs], and
//     [WriteCity] writes both as files.
//   - [Scenarios] generates the synthetic paths of the latency study.
package data
