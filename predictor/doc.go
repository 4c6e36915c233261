// Package predictor is what a game server embeds: a [Sender] that decides when
// each avatar needs an update and writes the packets, and the models that make
// those updates rare. Clients embed package wire, which holds no model.
//
// By task:
//
//   - Replicate avatars: [NewSender], then each tick [Sender.Tick] and, for
//     each client's [Peer], [Peer.AppendPacket] and [Peer.Ack].
//   - Use a trained model: [Load] it and start from [Model.Config].
//     [Baseline] gives the predictors that need no training.
//   - Limit what a client sees: [Peer.Follow] or [Peer.SetRelevant].
//   - Keep your own netcode, and only ask a model what to send: [NewAdvisor].
//   - Plug in a predictor of your own: [Predictor], and [Custom] to simulate it.
//
// The sender runs the receiver's code on every update it makes, and sends
// another when that mirror is more than the threshold from the truth. So on a
// perfect link the error stays within the threshold, whatever a predictor says.
//
// The package opens no socket, reads no clock and starts no goroutine but a recorder's.
package predictor
