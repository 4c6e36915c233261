// Package wire is what a game client embeds: the packet format, the
// extrapolation that both ends run, and the [Receiver]. It holds no model, needs
// only the standard library, opens no socket and reads no clock.
//
// A client needs four calls:
//
//   - [NewReceiver], once for each connection;
//   - [Receiver.Apply] for each packet that arrives;
//   - [Receiver.AppendAck] for the bytes to send back;
//   - [Receiver.At] or [Receiver.All] to draw the avatars.
//
// The rest is for senders: [Format] quantises a [Motion] into an [Update], and
// an [Encoder] packs updates into packets. Package predictor does that for you.
// docs/wire-format.md describes the bytes well enough to port the receiver.
//
// Positions are the same, bit for bit, on every platform and build. For that the
// package uses only arithmetic, square roots and its own sine, and rounds every
// product before adding it.
package wire
