// Package twophase holds the published two-phase model.
package twophase

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/models"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/trace"
)

// A Model is the published model (Duarte, Pozo and Beltrani,
// doi:10.1016/j.entcom.2019.100336). Phase 1 says whether dead reckoning's
// heading will hold for the next step, and if not, phase 2 gives a new one.
type Model struct {
	View   features.TableOptions `json:"view"`
	Hit    *models.Model         `json:"hit"`     // phase 1: the chance that the heading holds
	CutOff float64               `json:"cut_off"` // a lower chance goes on to phase 2
	Turn   *models.Model         `json:"turn"`    // phase 2: the turn from the reference heading

	// Sending is zero in a model that sends phase 2's heading as it stands.
	Sending Sending `json:"sending,omitzero"`
}

// Sending says how much of a predicted turn goes into an update. The whole turn
// overshoots if the update lasts for less than a step, or if the turn is unsure.
type Sending struct {
	CutOff  float64 `json:"cut_off"`  // from this chance of a hit up, the update is dead reckoning's
	MaxTurn float64 `json:"max_turn"` // radians; a sharper turn counts as this much
	Share   float64 `json:"share"`    // of the turn, which is also scaled by the chance of a miss
}

// Dials implements [motion.Tunable].
func (p *Model) Dials(motion.Settings) []motion.Dial {
	s := &p.Sending
	return []motion.Dial{
		motion.Try(&s.CutOff, 1, 0.25, 0.5, 0.75), motion.Try(&s.MaxTurn, 1, 0.25, 1), motion.Try(&s.Share, s.Share, 0.7, 1.4),
	}
}

// Inputs returns the columns of a feature table that learners are given.
// The result shares the table's values.
func Inputs(t *features.Table) *models.Table {
	inputs := &models.Table{Attrs: attributes(t.Columns)}
	for c, column := range t.Columns {
		if column.Input {
			inputs.Cols = append(inputs.Cols, t.Values[c])
		}
	}
	return inputs
}

func attributes(columns []features.Column) []models.Attribute {
	var attrs []models.Attribute
	for _, column := range columns {
		attr := models.Attribute{Name: column.Name, Kind: models.Numeric, Levels: column.Levels}
		switch column.Kind {
		case features.Nominal:
			attr.Kind = models.Nominal
		case features.Angle:
			attr.Kind = models.Angle
		default:
		}
		if column.Input {
			attrs = append(attrs, attr)
		}
	}
	return attrs
}

// Answers holds both phases' answers for every row of a table.
type Answers struct {
	Hit     []bool    // phase 1 keeps dead reckoning's heading
	Likely  []bool    // phase 1 finds a hit likelier than a miss; nil if that is the same as Hit
	Heading []float64 // what phase 2 says, or would if it were asked
}

// Answer runs both phases on a table that was made with the options in View.
func (p *Model) Answer(ctx context.Context, t *features.Table) (Answers, error) {
	inputs := Inputs(t)
	chances, err := p.Hit.PredictAll(ctx, inputs)
	if err != nil {
		return Answers{}, err
	}
	turns, err := p.Turn.PredictAll(ctx, inputs)
	if err != nil {
		return Answers{}, err
	}
	answers := Answers{Hit: make([]bool, t.Len()), Likely: make([]bool, t.Len()), Heading: turns}
	for i, bearing := range t.Bearing {
		answers.Hit[i] = p.Holds(chances[i], bearing)
		answers.Likely[i] = chances[i] >= 0.5
		answers.Heading[i] = trace.Wrap(bearing.Reference + turns[i])
	}
	return answers, nil
}

// Holds is phase 1's verdict on a row, given its chance of a hit. An avatar
// that stood still has no heading to hold.
func (p *Model) Holds(chance float64, b features.Bearing) bool {
	return chance >= p.CutOff && !math.IsNaN(b.Previous)
}

// Validate implements [motion.Params].
func (p *Model) Validate() error {
	if err := motion.Check(
		motion.Within("tick", p.View.Tick, 1e-5, 3600), motion.Within("step", p.View.Step, p.View.Tick, 3600),
		motion.Within("view radius", p.View.ViewRadius, 1e-12, 1e18), motion.Within("cut-off", p.CutOff, 0, 2),
		motion.Within("greatest turn", p.Sending.MaxTurn, 0, math.Pi), motion.Within("share of the turn", p.Sending.Share, 0, 10),
	); err != nil {
		return err
	}
	if err := p.View.Inputs.Validate(); err != nil {
		return err
	}
	want := attributes(features.NewView(p.View).Columns())
	same := func(a, b models.Attribute) bool {
		return a.Name == b.Name && a.Kind == b.Kind && slices.Equal(a.Levels, b.Levels)
	}
	for i, phase := range [...]*models.Model{p.Hit, p.Turn} {
		if phase == nil || phase.PredictsAngle() != (i == 1) || !slices.EqualFunc(phase.Attrs(), want, same) {
			return errors.New("its learners do not fit its feature layout")
		}
	}
	return nil
}

type predictor struct {
	*Model
	view      *features.View
	row       [features.ViewWidth]float32
	inputs    []float32
	hit, turn *models.Scratch
}

// Start implements [motion.Params].
func (p *Model) Start(motion.Settings) motion.Predictor {
	return &predictor{Model: p, view: features.NewView(p.View), hit: p.Hit.NewScratch(), turn: p.Turn.NewScratch()}
}

func (p *predictor) Traits() motion.Traits {
	return motion.Traits{Needs: p.view.Needs(), Steps: motion.FineSteps()}
}

// Predict keeps dead reckoning's speed and climb, and chooses the heading.
func (p *predictor) Predict(a *features.Avatar) motion.Motion {
	vel := motion.Velocity(a)
	s := p.Sending
	asPublished := s == Sending{}
	if !asPublished && (s.Share == 0 || vel.Flat() == trace.Vec{}) {
		return motion.Motion{Vel: vel}
	}
	bearing := p.view.Row(a, p.row[:])
	p.inputs = p.inputs[:0]
	for c, column := range p.view.Columns() {
		if column.Input {
			p.inputs = append(p.inputs, p.row[c])
		}
	}
	chance := p.Hit.Predict(p.inputs, p.hit)
	if asPublished && p.Holds(chance, bearing) || !asPublished && chance >= s.CutOff {
		return motion.Motion{Vel: vel}
	}
	heading := bearing.Reference + p.Turn.Predict(p.inputs, p.turn)
	if !asPublished {
		turn := min(max(trace.Wrap(heading-vel.Heading()), -s.MaxTurn), s.MaxTurn)
		heading = vel.Heading() + s.Share*(1-chance)*turn
	}
	turned := trace.Toward(heading).Scale(vel.Flat().Norm())
	turned.Z = vel.Z
	return motion.Motion{Vel: turned}
}
