package main

import (
	"encoding/binary"
	"time"
)

// The server's datagrams are the sender's packets. A client's start with one of these.
const (
	joinDatagram  = 'J' // then a name; repeated until a packet arrives
	ackDatagram   = 'A' // then the receiver's ack
	inputDatagram = 'I' // then every input that the server is not yet known to have run
)

const (
	maxName    = 32 // bytes
	maxPending = 24 // inputs that a client may be ahead of the server; they fit in one datagram
	silence    = 10 * time.Second
)

// A message is news from the server. It travels as JSON to be easy to read; a real game would pack it.
type message struct {
	Kind   messageKind `json:"kind"`
	Player uint64      `json:"player"`
	Name   string      `json:"name,omitzero"`
	Target uint64      `json:"target,omitzero"`
	From   vec         `json:"from,omitzero"`
	Along  vec         `json:"along,omitzero"`
}

type messageKind string

const (
	welcomeMessage messageKind = "welcome" // you are Player
	nameMessage    messageKind = "name"    // Player is called Name
	shotMessage    messageKind = "shot"    // Player fired From a place, Along a direction
	hitMessage     messageKind = "hit"     // Player hit Target
)

func appendInputs(buf []byte, inputs []input) ([]byte, error) {
	return binary.Append(buf, binary.LittleEndian, inputs)
}

func parseInputs(data []byte) ([]input, error) {
	inputs := make([]input, len(data)/binary.Size(input{}))
	_, err := binary.Decode(data, binary.LittleEndian, inputs)
	return inputs, err
}
