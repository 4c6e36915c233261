package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/mlreckon/mlreckon/internal/modelfile"
	"github.com/mlreckon/mlreckon/internal/replication/snapshot"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/predictor/learned"
	"github.com/mlreckon/mlreckon/predictor/motion"
	"github.com/mlreckon/mlreckon/predictor/twophase"
	"github.com/mlreckon/mlreckon/trace"
)

// An Inspection is what a model file holds, short of its weights, by JSON key.
type Inspection map[string]any

// Inspect describes a model, as a value and as tables.
func Inspect(m *predictor.Model) (Inspection, []Table) {
	in := Inspection{"name": m.Name, "format_version": modelfile.Version}
	t := Table{Title: "Model " + strconv.Quote(m.Name)}
	t.Add("format version", strconv.Itoa(modelfile.Version))
	switch p := m.Params.(type) {
	case *twophase.Model:
		in["view"], in["cut_off"], in["sending"] = p.View, p.CutOff, p.Sending
		t.Add("two-phase", fmt.Sprintf("%d inputs, step %s s, cut-off %s, %d NPCs",
			len(p.Hit.Attrs()), Number(p.View.Step), Number(p.CutOff), len(p.View.NPCs)))
	case *learned.Model:
		in["features"], in["steps"] = p.Features, p.Steps
		t.Add("network", fmt.Sprintf("%d inputs, %d shapes", p.Net.Inputs(), len(p.Steps.Shapes)))
		t.Add("reads the ground", strconv.FormatBool(p.Features.Ground != nil))
	case *snapshot.Params:
		if file := m.ClientFile(); file != nil {
			in["client_bytes"], in["model_id"] = len(file), p.Entropy.Hash()
			t.Add("client model", fmt.Sprintf("%s bytes, ID %d", Count(len(file)), p.Entropy.Hash()))
		}
	case motion.Tunable:
		in[m.Name] = p
		rule, _, _ := strings.Cut(strings.Trim(fmt.Sprintf("%+v", p), "&{}"), " NPCs:")
		t.Add("rule", rule)
	}
	if m.Training == nil {
		return in, []Table{t}
	}
	in["training"] = m.Training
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
