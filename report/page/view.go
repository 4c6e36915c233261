package page

import (
	"cmp"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/report/chart"
	"github.com/mlreckon/mlreckon/sim"
	"github.com/mlreckon/mlreckon/train"
)

var (
	//go:embed page.html
	layout string
	//go:embed page.css
	style string
	//go:embed compare.js
	compareScript string
	//go:embed replay.js
	replayScript string
)

// Write writes the page. The same page gives the same bytes.
func (p *Page) Write(w io.Writer) error {
	t, err := template.New("page").Funcs(template.FuncMap{
		"count":  report.Count[int],
		"number": report.Number,
		"svg":    func(s chart.SVG) template.HTML { return template.HTML(s) },
		"style":  func() template.CSS { return template.CSS(style) },
		"script": func() template.JS { return template.JS(compareScript + replayScript) },
	}).Parse(layout)
	if err != nil {
		return err
	}
	v, err := p.view()
	if err != nil {
		return err
	}
	return t.Execute(w, v)
}

// A view is what page.html reads.
type view struct {
	*train.Outcome
	Subject, Caveat, Recommendation string
	Rival                           string
	Predictors                      []string
	Cards                           []card

	Ranking          []figure
	Tables           []report.Table
	Traffic, Latency sweepView
	TwoPhase         []report.Table
	BothPhases       report.Table
	NoTwoPhase       error

	World     string
	Maps      []figure
	Key       []chart.Shade
	Clip      *clip
	ClipWidth float64
	Panels    []string // the predictors that the replay opens with

	Data         report.Table
	HeldOutFiles []string
}

func (p *Page) view() (*view, error) {
	o := p.outcome
	v := &view{
		Outcome: o, Subject: subject(o), Caveat: report.Caveat(o.Summary.Synthetic, o.Summary.InSample),
		Recommendation: strings.Join(report.Recommendation(o).Notes, " "),
		Rival:          p.rival(), Predictors: train.Names(o.Predictors()),
		Cards: cards(o.Result("dr"), o.Result(p.rival()), o.Training.Rate > 0), Tables: report.Simulation(o.Summary),
		Traffic: p.trafficView(), Latency: p.latencyView(), NoTwoPhase: p.noTwoPhase,
		World: fileName(p.scene.world.Name), Clip: p.scene.clip, ClipWidth: p.scene.clip.view.side, Panels: []string{"dr", p.rival()},
		Data: report.TrainingData(o), HeldOutFiles: heldOutFiles(o),
	}
	if last := len(p.twoPhase) - 1; last >= 0 {
		v.TwoPhase, v.BothPhases = p.twoPhase[:last], p.twoPhase[last]
	}
	v.Maps, v.Key = p.maps()
	var err error
	v.Ranking, err = p.ranking()
	return v, err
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

// ranked returns the summary's results, the fewest messages first.
func (p *Page) ranked() []sim.Result {
	return slices.SortedStableFunc(slices.Values(p.outcome.Summary.Results),
		func(a, b sim.Result) int { return cmp.Compare(a.Messages, b.Messages) })
}
