package page

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// A tab is a page open in headless Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context

	mu       sync.Mutex
	faults   []string
	requests []string
}

// open fails the test at its end if the page raised an error or asked for anything but itself.
func open(t *testing.T, html string) *tab {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") == "" {
		t.Skip("chromium is not on PATH")
	} else if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(t.TempDir(), "report.html")
	if err := os.WriteFile(path, []byte(html), 0o600); err != nil {
		t.Fatal(err)
	}

	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(chromium), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))...)
	t.Cleanup(stop)
	ctx, closeTab := chromedp.NewContext(ctx)
	t.Cleanup(closeTab)
	b, address := &tab{t: t, ctx: ctx}, (&url.URL{Scheme: "file", Path: path}).String()
	if err := chromedp.Listen(ctx, b.hear); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if len(b.faults) > 0 || !slices.Equal(b.requests, []string{address}) {
			t.Errorf("errors: %q; requests: %q", b.faults, b.requests)
		}
	})
	b.do(chromedp.Navigate(address))
	return b
}

func (b *tab) hear(event any) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		b.faults = append(b.faults, fmt.Sprintf("%+v", e.ExceptionDetails.Exception))
	case *log.EventEntryAdded: // which includes what the page's own policy blocked
		if e.Entry.Level == "error" {
			b.faults = append(b.faults, e.Entry.Text)
		}
	case *cdppage.EventJavascriptDialogOpening:
		b.faults = append(b.faults, "a dialog: "+e.Message)
	case *network.EventRequestWillBeSent:
		if !strings.HasPrefix(e.Request.URL, "data:") {
			b.requests = append(b.requests, e.Request.URL)
		}
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) press(selector, keys string) {
	b.t.Helper()
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

func (b *tab) read(expression string) string {
	b.t.Helper()
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	if err != nil {
		b.t.Fatal(err)
	}
	return text
}

func (b *tab) want(expression, want string) {
	b.t.Helper()
	if got := b.read(expression); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func TestInBrowser(t *testing.T) {
	p, html := measure(t, outcome(t))
	b, c := open(t, html), p.scene.clip
	const (
		picture = `document.querySelector(".replicas canvas").toDataURL()`
		updates = `document.querySelector(".updates").textContent`
	)
	sent := func(predictor string) string {
		total := 0
		for _, r := range c.Replicas[predictor] {
			total += len(r.Sent)
		}
		return fmt.Sprint(total)
	}
	changes := func(what string, act func()) {
		t.Helper()
		before := b.read(picture)
		if act(); b.read(picture) == before {
			t.Errorf("%s left the picture as it was", what)
		}
	}

	// Names stay text.
	b.want(`document.querySelectorAll("script, img").length`, "2")
	b.want(`document.title`, "mlreckon report on "+hostileFile)
	if len(c.Avatars) != len(hostileNames) {
		t.Fatalf("the clip has %d of the hostile names", len(c.Avatars))
	}
	for i, a := range c.Avatars {
		b.want(fmt.Sprintf(`follow.options[%d].text`, i+1), a.Name)
	}

	// The replay works from the keyboard.
	changes("playing", func() {
		b.press("#play", kb.Enter)
		b.do(chromedp.Poll[chromedp.Void](`scrub.valueAsNumber > 300`))
	})
	changes("scrubbing", func() { b.press("#scrub", kb.End) })
	b.want(`play.textContent`, "Play")
	b.want(updates, sent("dr"))
	b.press(".replicas select", kb.Home)
	b.want(updates, sent("hold"))
	b.press("#scrub", kb.Home+kb.ArrowRight)
	b.want(`scrub.value`, "200")
	changes("following", func() { b.press("#follow", kb.ArrowDown) })

	// A picked predictor stands out in each of the four charts of lines.
	b.press(`button[data-predictor="hold"]`, kb.Enter)
	b.want(`document.querySelectorAll('.layer[data-predictor="hold"][data-role="picked"]').length`, "4")

	b.do(chromedp.EmulateViewport(360, 700))
	b.want(`document.documentElement.scrollWidth <= innerWidth`, "true")
}
