package predictor

import (
	"encoding/json"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/trace"
)

// Training records what a model was trained for, and on. Times are seconds.
type Training struct {
	features.Game
	Planar    bool    `json:"planar"`
	Heartbeat float64 `json:"heartbeat"`
	Lookahead float64 `json:"lookahead"`
	Rate      float64 `json:"rate"`    // updates a second; 0 for sending at the threshold
	Latency   float64 `json:"latency"` // one way
	Seed      uint64  `json:"seed"`
	// Classes is what snapshots carry.
	Classes []Class `json:"classes,omitempty"`

	Files []TrainingFile `json:"files"`
	// Demo is set if the one file is the built-in demo city.
	Demo bool `json:"demo,omitempty"`
	// Layout is how the files were read: package ingest's options.
	Layout json.RawMessage `json:"layout,omitempty"`
}

// A TrainingFile says how one trace was used.
type TrainingFile struct {
	Name        string         `json:"name"`
	Fingerprint uint64         `json:"fingerprint,string"`
	Used        []trace.Window `json:"used,omitempty"` // to fit the model or to make choices
	HeldOut     []trace.Window `json:"held_out,omitempty"`
}

// Config returns the sender's settings that training assumed.
func (t *Training) Config() Config {
	return Config{
		Threshold:     t.Threshold,
		Tick:          trace.Duration(t.Tick),
		TeleportSpeed: t.TeleportSpeed,
		Planar:        t.Planar,
		Heartbeat:     trace.Duration(t.Heartbeat),
		Lookahead:     trace.Duration(t.Lookahead),
		Rate:          t.Rate,
	}
}

// Saw reports whether any of a window of the trace with this fingerprint helped
// to make the model. A score on it is no test score.
func (t *Training) Saw(fingerprint uint64, w trace.Window) bool {
	for _, file := range t.Files {
		if file.Fingerprint != fingerprint {
			continue
		}
		for _, used := range file.Used {
			if used.Overlaps(w) {
				return true
			}
		}
	}
	return false
}
