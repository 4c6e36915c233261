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
	//go:embed tables.js
	tablesScript string
)

// Write writes the page. The same page gives the same bytes.
func (p *Page) Write(w io.Writer) error {
	t, err := template.New("page.html").Funcs(template.FuncMap{
		"count":      report.Count[int],
		"number":     report.Number,
		"rounded":    report.Rounded,
		"caption":    p.caption,
		"style":      p.style,
		"color":      func(name string) string { return chart.ColorName(p.style(name).Color) },
		"svg":        func(s chart.SVG) template.HTML { return template.HTML(s.Themed()) },
		"styleSheet": func() template.CSS { return template.CSS(styleSheet) },
		"script":     func() template.JS { return template.JS(replayScript + tablesScript) },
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

	Advice                     report.Advice
	Link, Fields               string
	FieldsAtStep               string
	SnapshotCards, UpdateCards []card
	HasEntropy, HasPath        bool
	Costs                      report.Table
	Next                       steps

	SnapshotModels, UpdateModels         []*predictor.Model
	ByMinute, Ranking, TradeOff, Latency figures
	BitCoders                            []string
	Bits                                 []bitRow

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
		Advice: p.advice, Link: report.LinkWords(o.Scenario.Link), Fields: o.Summary.Fields, FieldsAtStep: fieldsAtStep(o.Training.Classes),
		SnapshotCards: p.snapshotCards(), UpdateCards: p.updateCards(), Costs: p.costTable(),
		HasEntropy: slices.Contains(p.names(), "entropy"), HasPath: slices.Contains(p.names(), "path"),
		ByMinute: p.byMinute(), TradeOff: p.tradeOff(), Latency: p.latencies(),
		BitCoders: train.Names(p.featuredOf("delta", "entropy")), Bits: p.bitRows(),
		World: fileName(p.scene.world.Name), Clip: p.scene.clip, ClipWidth: p.scene.clip.view.side, Panels: p.panels(),
		NoTwoPhase: p.noTwoPhase, Data: report.TrainingData(o), HeldOutFiles: heldOutFiles(o),
	}
	for _, m := range p.models(p.names()...) {
		if m.Snapshots() {
			v.SnapshotModels = append(v.SnapshotModels, m)
		} else {
			v.UpdateModels = append(v.UpdateModels, m)
		}
	}
	if last := len(p.twoPhase) - 1; last >= 0 {
		v.TwoPhase, v.BothPhases = p.twoPhase[:last], p.twoPhase[last]
	}
	v.Maps, v.Key = p.maps()

	var err error
	v.Next, err = p.next()
	if err != nil {
		return nil, err
	}
	v.Ranking, err = p.ranking()
	return v, err
}

// panels names the two predictors that the replay opens with. Snapshots all look alike, so one is of each kind if it can be.
func (p *Page) panels() []string {
	switch o := p.outcome; {
	case !o.ComparesSnapshots:
		return []string{"dr", p.rival()}
	case !o.ComparesUpdates:
		return []string{"delta", o.BestSnapshots}
	default:
		return []string{o.BestUpdates, o.BestSnapshots}
	}
}

// names returns those of the listed predictors, the featured ones first.
func (p *Page) names() []string {
	names := p.featured()
	for _, r := range p.listed() {
		if !slices.Contains(names, r.Predictor) {
			names = append(names, r.Predictor)
		}
	}
	return names
}

// listed returns the summary's results, but for a baseline of a kind that was not compared.
func (p *Page) listed() []sim.Result {
	o := p.outcome
	return slices.DeleteFunc(slices.Clone(o.Summary.Results), func(r sim.Result) bool {
		return r.Predictor == "dr" && !o.ComparesUpdates || r.Predictor == "delta" && !o.ComparesSnapshots
	})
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
