// Package predictor is what a game server embeds: a [Sender] that turns each
// tick's avatars into packets, and the models that make those small or rare.
// Clients embed package wire.
//
// By task:
//
//   - Replicate avatars: [NewSender], then each tick [Sender.Tick] and, for
//     each client's [Peer], [Peer.AppendPacket] and [Peer.Ack]. [Config.Classes]
//     chooses snapshots, and [Config.Threshold] threshold updates.
//   - Keep what a sender of snapshots learns: [Sender.Model]. Share it: [Learner].
//   - Train a model: record play with [Sender.Record], run "mlreckon train", [Load] its file,
//     and call [Sender.SetModel] or start from [Model.Config].
//   - Limit what a client sees: [Peer.Follow] or [Peer.SetRelevant].
//   - Give a client its own player, and messages: [Peer.Own], [Peer.Send] and [Sender.Broadcast].
//   - Judge a shot by what its client saw: [Peer.Rewind].
//   - Keep your own netcode, and only ask a model what to send: [NewAdvisor].
//   - Plug in a predictor of your own: [Predictor], and [Custom] to simulate it.
//
// A model can cost bytes, never accuracy. The package opens no socket, reads no
// clock and does nothing between calls, except to write a recording.
package predictor
