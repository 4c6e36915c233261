package report

import (
	"fmt"
	"strconv"

	"github.com/mlreckon/mlreckon/features"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/trace"
)

// An Inspection is what a model file holds, short of its weights.
type Inspection struct {
	Name          string              `json:"name"`
	FormatVersion int                 `json:"format_version"`
	Training      *predictor.Training `json:"training,omitempty"`

	View   *features.TableOptions `json:"view,omitempty"`
	CutOff *float64               `json:"cut_off,omitempty"`

	Features *features.Motion `json:"features,omitempty"`
	Steps    *predictor.Steps `json:"steps,omitempty"`

	Kinematic *predictor.Kinematic `json:"kinematic,omitempty"`
	MAADR     *predictor.MAADR     `json:"maadr,omitempty"`
	Ant       *predictor.Ant       `json:"ant,omitempty"`
}

// Inspect describes a model, as a value and as tables.
func Inspect(m *predictor.Model) (Inspection, []Table) {
	in := Inspection{
		Name: m.Name, FormatVersion: predictor.FileVersion, Training: m.Training,
		Kinematic: m.Kinematic, MAADR: m.MAADR, Ant: m.Ant,
	}
	t := Table{Title: "Model " + strconv.Quote(m.Name)}
	t.Add("format version", strconv.Itoa(in.FormatVersion))
	switch {
	case m.TwoPhase != nil:
		p := m.TwoPhase
		in.View, in.CutOff = &p.View, &p.CutOff
		t.Add("two-phase", fmt.Sprintf("%d inputs, step %s s, cut-off %s, %d NPCs",
			len(p.Hit.Attrs()), Number(p.View.Step), Number(p.CutOff), len(p.View.NPCs)))
	case m.Learned != nil:
		l := m.Learned
		in.Features, in.Steps = &l.Features, &l.Steps
		t.Add("network", fmt.Sprintf("%d inputs, %d shapes", l.Net.Inputs(), len(l.Steps.Shapes)))
		t.Add("reads the ground", strconv.FormatBool(l.Features.Ground != nil))
	case m.Kinematic != nil:
		t.Add("rule", fmt.Sprintf("%+v", *m.Kinematic))
	case m.MAADR != nil:
		t.Add("rule", fmt.Sprintf("%+v", *m.MAADR))
	case m.Ant != nil:
		rule := *m.Ant
		rule.NPCs = nil
		t.Add("rule", fmt.Sprintf("%+v", rule))
	}
	if m.Training == nil {
		return in, []Table{t}
	}
	t.Title += Caveat(m.Training.Synthetic, nil)
	t.Rows = append(t.Rows, settingRows(m.Training)...)
	t.Add("seed", strconv.FormatUint(m.Training.Seed, 10))

	files := Table{Title: "Trained on", Header: []string{"file", "used", "held out"}}
	for _, f := range m.Training.Files {
		files.Add(strconv.Quote(f.Name), windowText(f.Used), windowText(f.HeldOut))
	}
	return in, []Table{t, files}
}

func windowText(windows []trace.Window) string {
	if len(windows) == 0 {
		return "-"
	}
	switch w := windows[0]; {
	case w == trace.Whole():
		return "all"
	case w.To == trace.Whole().To:
		return fmt.Sprintf("from %.0f s", w.From)
	default:
		return fmt.Sprintf("%.0f to %.0f s", w.From, w.To)
	}
}
