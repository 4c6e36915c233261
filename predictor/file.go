package predictor

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/mlreckon/mlreckon/internal/modelfile"
)

// Load reads a model file.
func Load(path string) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // only read
	m, err := Read(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// Read reads a model. It refuses one that is damaged, truncated or from a newer
// release, and says which.
func Read(r io.Reader) (*Model, error) {
	body, err := modelfile.Read(r)
	if err != nil {
		return nil, err
	}
	m := new(Model)
	err = m.UnmarshalJSON(body)
	if err == nil {
		err = m.validate()
	}
	if err != nil {
		return nil, fmt.Errorf("model file is damaged: %w", err)
	}
	return m, nil
}

// WriteTo writes the model in the format that [Read] and [Load] take.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	file, err := m.file()
	if err != nil {
		return 0, fmt.Errorf("model %s: %w", m.Name, err)
	}
	n, err := w.Write(file)
	return int64(n), err
}

func (m *Model) file() ([]byte, error) {
	if err := m.validate(); err != nil {
		return nil, err
	}
	body, err := m.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return modelfile.Wrap(body)
}

// envelope is the part of a model's JSON that every family has. The parameters
// follow it, under their family's key.
type envelope struct {
	Name     string    `json:"name"`
	Training *Training `json:"training,omitempty"`
}

// MarshalJSON returns the model as its file holds it.
func (m *Model) MarshalJSON() ([]byte, error) {
	f, known := m.family()
	if !known {
		return nil, errors.New("only a built-in predictor can be stored")
	}
	body, err := json.Marshal(envelope{m.Name, m.Training})
	if err != nil || f.key == "" {
		return body, err
	}
	params, err := json.Marshal(m.Params)
	if err != nil {
		return nil, err
	}
	// The key differs by family, so the parameters are added as the object's last member.
	unclosed := bytes.TrimSuffix(body, []byte("}"))
	return fmt.Appendf(unclosed, ",%q:%s}", f.key, params), nil
}

// UnmarshalJSON undoes [Model.MarshalJSON].
func (m *Model) UnmarshalJSON(body []byte) error {
	var e envelope
	var parts map[string]json.RawMessage
	if err := cmp.Or(json.Unmarshal(body, &e), json.Unmarshal(body, &parts)); err != nil {
		return err
	}
	*m = Model{Name: e.Name, Training: e.Training}
	for _, f := range families {
		if part, stored := parts[f.key]; stored && f.key != "" {
			m.Params = f.newParams()
			return json.Unmarshal(part, m.Params)
		}
	}
	if f, known := named(m.Name); known && f.key == "" {
		m.Params = f.newParams()
	}
	return nil
}
