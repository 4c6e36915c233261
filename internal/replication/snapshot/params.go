package snapshot

import (
	"encoding/json"
	"errors"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/entropy"
)

// Params is what a model file holds for snapshots.
type Params struct {
	Entropy *entropy.Model // nil for delta
}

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
