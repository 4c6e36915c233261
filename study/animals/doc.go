// Package animals is a headless survival world in which controllers for animal
// NPCs are compared. An animal must eat, sleep and fight off an enemy that
// appears every 20 seconds, and is scored on how long it lives.
//
//   - [Run] runs the study, and can write each life as a synthetic trace.
//   - [FSM] and [MPC] are the published controllers, and [Planner] is ours.
//   - [Live] runs one life under any [Controller].
//
// The world and the published controllers follow "Simulation of Cognitive
// Processes: A Case Study with Animals in Digital Games" by Marco Bossle
// Villanova and Marcelo Dornbusch Lopes (2026), and their Unity project
// https://github.com/apecuca/MPC-Animal-Simulation (CC BY 4.0).
// docs/animals.md lists what differs.
package animals
