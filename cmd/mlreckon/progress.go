package main

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

// progress shows a bar for the current stage on a terminal, and otherwise a
// plain line as each stage starts. It uses no colour.
type progress struct {
	mu       sync.Mutex
	w        io.Writer
	terminal bool
	stage    string
	bar      *progressbar.ProgressBar
}

const barSteps = 1000

func newProgress(w io.Writer) *progress {
	f, isFile := w.(*os.File)
	return &progress{w: w, terminal: isFile && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"}
}

// report says what share of a stage is done. A failure to draw is no failure of the work.
func (p *progress) report(stage string, share float64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if stage != p.stage {
		p.clear()
		p.stage = stage
		if p.terminal {
			p.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(p.w),
				progressbar.OptionSetDescription(fmt.Sprintf("%-18s", stage)), progressbar.OptionClearOnFinish(),
				progressbar.OptionSetRenderBlankState(true))
		} else {
			fmt.Fprintln(p.w, stage+"...")
		}
	}
	if p.bar != nil {
		_ = p.bar.Set(int(share * (barSteps - 1)))
	}
}

// done takes the bar away, so that a result or an error starts on a clean line.
func (p *progress) done() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.clear()
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
	p.stage, p.bar = "", nil
}
