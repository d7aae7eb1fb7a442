package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/editgo/edit-go/edit"
)

// A progressBar shows the stage that a run is in, on a terminal, once the run has proved long.
type progressBar struct {
	from    time.Time
	visible bool
	stage   string
	bar     *progressbar.ProgressBar
}

func newProgressBar() *progressBar {
	return &progressBar{from: time.Now().Add(time.Second), visible: term.IsTerminal(int(os.Stderr.Fd()))}
}

func (p *progressBar) show(progress edit.Progress) {
	if !p.visible || time.Now().Before(p.from) {
		return
	}
	if progress.Stage != p.stage {
		p.clear()
		total := progress.Total
		if total == 0 {
			total = -1 // a spinner
		}
		p.stage, p.bar = progress.Stage, progressbar.NewOptions64(total,
			progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetDescription(progress.Stage),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetRenderBlankState(true), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set64(progress.Done) // a bar that cannot be drawn is no reason to stop
}

func (p *progressBar) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
	}
}
