package page

import (
	"cmp"
	_ "embed"
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"
	"time"

	"github.com/mlreckon/mlreckon/internal/modelfile"
	"github.com/mlreckon/mlreckon/predictor"
	"github.com/mlreckon/mlreckon/report"
	"github.com/mlreckon/mlreckon/sim"
)

// A Command is a report's command line, as it was typed.
type Command struct {
	Traces []string
	Flags  []Flag // those that train takes too
	Models string // the folder that the models were saved in, or else that train saves them in
	Saved  bool
}

// A Flag is one flag of a command line.
type Flag struct{ Name, Value string }

// mostTraces is how many paths a command on the page spells out.
const mostTraces = 12

// steps is what to do after reading the page.
type steps struct {
	Train, Sim     []string // commands, word by word; the first is empty if the models are saved
	Placeholders   bool     // stand for some of their paths
	Server, Client string   // Go
}

//go:embed calls.tmpl
var calls string

// next returns the steps towards shipping the recommended predictor.
func (p *Page) next() (steps, error) {
	var s steps
	// A page is for passing on, so it shows no path that leads out of the working folder.
	shown := func(placeholder string, paths ...string) []string {
		if len(paths) > mostTraces || slices.ContainsFunc(paths, func(path string) bool { return !filepath.IsLocal(path) || path[0] == '-' }) {
			s.Placeholders = true
			return []string{placeholder}
		}
		return paths
	}
	folder := shown("YOUR-MODELS", p.Command.Models)[0]
	s.Sim = shellWords(p.simCommand(folder))

	if !p.Command.Saved {
		args := append([]string{"mlreckon", "train"}, shown("YOUR-TRACES", p.Command.Traces...)...)
		for _, f := range p.Command.Flags {
			if f.Name == "npcs" {
				f.Value = shown("YOUR-NPCS", f.Value)[0]
			}
			args = append(args, "--"+f.Name+"="+f.Value)
		}
		s.Train = shellWords(args)
	}

	t, err := template.New("calls").Funcs(template.FuncMap{"duration": goDuration}).Parse(calls)
	if err != nil {
		return steps{}, err
	}
	var server, client strings.Builder
	e := p.embedding(folder)
	err = cmp.Or(t.ExecuteTemplate(&server, "server", e), t.ExecuteTemplate(&client, "client", e))
	s.Server = server.String()
	s.Client = client.String()
	return s, err
}

// simCommand returns the command that repeats the comparison of the recommended predictor with its baseline.
func (p *Page) simCommand(folder string) []string {
	o := p.outcome
	l := o.Scenario.Link
	compared := slices.Compact([]string{p.advice.Baseline, o.Recommended})
	args := []string{"mlreckon", "sim", "--models=" + folder, "--predictor=" + strings.Join(compared, ",")}
	for _, f := range p.Command.Flags {
		if slices.Contains([]string{"fields", "seed", "avatars"}, f.Name) { // sim would not take these from the models
			args = append(args, "--"+f.Name+"="+f.Value)
		}
	}
	return append(args, fmt.Sprint("--latency=", l.Latency), fmt.Sprint("--jitter=", l.Jitter), "--loss="+report.Number(100*l.Loss)+"%")
}

// An embedding is what calls.tmpl reads.
type embedding struct {
	predictor.Config
	File   string // the model's, if it has one
	Fields string
}

func (p *Page) embedding(folder string) embedding {
	t := p.outcome.Training
	m := p.models(p.outcome.Recommended)[0]
	e := embedding{Config: t.Config(), Fields: sim.Describe(t.Classes[:1])}
	e.Model = m
	if m.Training != nil {
		e.File = path.Join(filepath.ToSlash(folder), m.Name+modelfile.Ext)
	}
	return e
}

var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// shellWords quotes words so that a POSIX shell reads each as it is.
func shellWords(words []string) []string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return quoted
}

func goDuration(d time.Duration) string {
	if d%time.Millisecond == 0 {
		return fmt.Sprint(d.Milliseconds(), " * time.Millisecond")
	}
	return fmt.Sprint(d.Microseconds(), " * time.Microsecond")
}
