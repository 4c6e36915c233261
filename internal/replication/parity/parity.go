// Package parity lets a receiver rebuild a lost packet from the next few, with no wait for an ack.
//
// It is a sliding-window code over bytes, in the manner of RFC 8681. A packet's body is dealt
// into parts, a byte to each in turn, and counts as zeros past its end. Each packet carries one
// parity: a sum, in GF(256), of the parts of the packets just before it, each with its own weight.
// With two parts, parity is about half as long as a body, and a lone loss is repaired two packets later.
package parity

import "github.com/mlreckon/mlreckon/internal/replication/connection"

// A Code says what a packet's parity is made of. The zero Code is no parity.
type Code uint8

// Codes is the number of codes.
const Codes = 8

var shapes = [Codes]struct{ parts, span int }{{0, 0}, {2, 2}, {2, 5}, {3, 3}, {3, 7}, {3, MaxSpan}, {4, 4}, {4, 9}}

const (
	// MaxSpan is the most packets that one parity covers.
	MaxSpan = 14
	// Horizon is how many packets after a lost one may help to rebuild it.
	Horizon = 16

	maxParts = 4
	widest   = Code(5) // which covers MaxSpan
)

// Parts returns how many parts each body is dealt into.
func (c Code) Parts() int { return shapes[c].parts }

// Span returns how many packets the parity covers, counting back from the one before its own.
func (c Code) Span() int { return shapes[c].span }

// weight returns the weight of one part of the packet that is some way before the parity's.
// The weights of one packet form a Cauchy matrix, so any parities that cover a lone loss repair it.
func weight(back connection.Seq, part int) byte { return inverse(byte(back) ^ byte(32+part)) }

// addBody adds to a parity the parts of the packet that is some way before it.
func addBody(sum, body []byte, back connection.Seq, parts int) {
	for part := range parts {
		times := &products[weight(back, part)]
		for i, at := 0, part; at < len(body) && i < len(sum); i, at = i+1, at+parts {
			sum[i] ^= times[body[at]]
		}
	}
}
