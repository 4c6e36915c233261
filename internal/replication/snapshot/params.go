package snapshot

import (
	"encoding/json"
	"errors"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
)

// A Scheme is how a sender with no trained model codes its snapshots.
type Scheme uint8

const (
	// EngineDeltas is delta's codes against acknowledged snapshots, with no parity.
	EngineDeltas Scheme = iota
	// Chain is delta's codes against the snapshots just sent, with parity, on links where that pays.
	Chain
	// Learning starts as Chain does, and fits entropy models while it runs.
	Learning
)

// Params is what a model holds for snapshots. The zero Params is delta.
type Params struct {
	// Entropy is a trained model, or nil. It is used on a chain.
	Entropy *entropy.Model
	// Scheme applies if Entropy is nil.
	Scheme Scheme
}

// IsEngineDeltas reports whether packets are to build only on acknowledged ones, with no parity.
func (p *Params) IsEngineDeltas() bool { return p.Entropy == nil && p.Scheme == EngineDeltas }

// Validate reports nothing: a model is checked as it is parsed.
func (*Params) Validate() error { return nil }

// MarshalJSON returns the model's bytes as a string.
func (p *Params) MarshalJSON() ([]byte, error) {
	if p.Entropy == nil {
		return nil, errors.New("it holds no entropy model")
	}
	return json.Marshal(p.Entropy.Bytes())
}

// UnmarshalJSON undoes [Params.MarshalJSON].
func (p *Params) UnmarshalJSON(text []byte) error {
	var data []byte
	err := json.Unmarshal(text, &data)
	if err == nil {
		p.Entropy, err = entropy.Parse(data)
	}
	return err
}
