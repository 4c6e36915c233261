// Package snapshot is a server's end of snapshots, which replicate every entity's fields on every network tick.
//
// A [Sender] turns each observation into whole numbers (observe.go), and keeps the recent
// ticks of each entity (sender.go). For one receiver, a [Peer] then
//
//   - gives each entity in view a slot (slots.go), and puts the slots in order (order.go);
//   - chooses a model (model.go), and whether to build on packets that are still on their way (chain.go);
//   - codes each slot against its bases (items.go, records.go, body.go), and adds lanes and parity (writer.go);
//   - works out from acks what the receiver has decoded (sent.go), which it builds on and rewinds to.
//
// Package packet has the bytes, package replica what is drawn of them, and package receiver the other end.
package snapshot
