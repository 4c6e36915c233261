package page

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"slices"

	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/report/chart"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/train"
)

var (
	//go:embed *.html
	layouts embed.FS
	//go:embed page.css
	styleSheet string
	//go:embed replay.js
	replayScript string
)

// Write writes the page. The same page gives the same bytes.
func (p *Page) Write(w io.Writer) error {
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"count":      report.Count[int],
		"number":     report.Number,
		"rounded":    rounded,
		"caption":    p.caption,
		"style":      p.style,
		"color":      func(name string) string { return chart.ColorName(p.style(name).Color) },
		"svg":        func(s chart.SVG) template.HTML { return template.HTML(s.Themed()) },
		"styleSheet": func() template.CSS { return template.CSS(styleSheet) },
		"script":     func() template.JS { return template.JS(replayScript) },
	}).ParseFS(layouts, "*.html")
	if err != nil {
		return err
	}
	v, err := p.view()
	if err != nil {
		return err
	}
	return t.Execute(w, v)
}

// A view is what the HTML templates read.
type view struct {
	*train.Outcome
	Subject, Caveat  string
	Featured, Others []string // predictors

	Snapshots, Updates  kind
	Fields              string
	NoPosition, HasPath bool
	Costs               []report.Table
	ModelKB             float64 // of entropy, on the client
	Payback             string
	Next                steps

	SnapshotModels, UpdateModels []*predictor.Model
	Ranking, TradeOff, Latency   figures
	SweptSamples                 int
	CoarseStep                   float64
	Bits                         []bitRow

	World     string
	Clip      *clip
	ClipWidth float64
	Panels    []string // the predictors that the replay opens with
	Maps      []figure
	Key       []chart.Shade

	TwoPhase     []report.Table
	BothPhases   report.Table
	NoTwoPhase   error
	Data         report.Table
	HeldOutFiles []string
}

func (p *Page) view() (*view, error) {
	o := p.outcome
	v := &view{
		Outcome: o, Subject: subject(o), Caveat: report.Caveat(o.Summary.Synthetic, o.Summary.InSample),
		Featured: p.featured(), Others: p.names()[len(p.featured()):],
		Snapshots: p.snapshotKind(), Updates: p.updateKind(), Fields: sim.Describe(o.Training.Classes), Costs: p.costTables(),
		TradeOff: p.tradeOff(), Latency: p.latencies(), SweptSamples: int(p.sweeps.latency[0].Results[0].Samples),
		Payback: report.Payback(o), NoPosition: !p.hasPosition(), HasPath: slices.Contains(p.names(), "path"),
		CoarseStep: coarsePosition(o).Step, Bits: p.bitRows(),
		World: fileName(p.scene.world.Name), Clip: p.scene.clip, ClipWidth: p.scene.clip.view.side, Panels: []string{o.BestUpdates, o.BestSnapshots},
		NoTwoPhase: p.noTwoPhase, Data: report.TrainingData(o), HeldOutFiles: heldOutFiles(o),
	}
	for _, m := range p.models(p.names()...) {
		if m.Snapshots() {
			v.SnapshotModels, v.ModelKB = append(v.SnapshotModels, m), v.ModelKB+float64(len(m.ClientFile()))/1000
		} else {
			v.UpdateModels = append(v.UpdateModels, m)
		}
	}
	if last := len(p.twoPhase) - 1; last >= 0 {
		v.TwoPhase, v.BothPhases = p.twoPhase[:last], p.twoPhase[last]
	}
	v.Maps, v.Key = p.maps()

	recommended := v.Updates
	if o.Best().Snapshots {
		recommended = v.Snapshots
	}
	var err error
	if v.Next, err = p.next(recommended); err != nil {
		return nil, err
	}
	v.Ranking, err = p.ranking()
	return v, err
}

// names returns every predictor's, the featured ones first.
func (p *Page) names() []string {
	featured := p.featured()
	others := slices.DeleteFunc(train.Names(p.outcome.Predictors()), func(name string) bool { return slices.Contains(featured, name) })
	return append(featured, others...)
}

// fileName leaves out the folders, since a page is for passing on.
func fileName(path string) string { return shorten(filepath.Base(path)) }

func subject(o *train.Outcome) string {
	files := o.Training.Files
	switch {
	case o.Training.Demo:
		return "the synthetic demo city"
	case len(files) == 1:
		return fileName(files[0].Name)
	}
	return report.Count(len(files)) + " traces"
}

func heldOutFiles(o *train.Outcome) []string {
	const most = 12
	var names []string
	for _, file := range o.Training.Files {
		if len(file.HeldOut) > 0 {
			names = append(names, fileName(file.Name))
		}
	}
	if len(names) > most {
		return append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	return names
}
