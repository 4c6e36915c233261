package page

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/mlreckon/mlreckon/internal/testkit/browser"
)

// A tab is a page open in the browser.
type tab struct {
	t       *testing.T
	ctx     context.Context
	address string

	mu       sync.Mutex
	faults   []string
	requests []string
}

// open puts a page in a file, for [tab.load].
func open(t *testing.T, html string) *tab {
	t.Helper()
	path := filepath.Join(t.TempDir(), "report.html")
	b := &tab{ctx: browser.Start(t), address: (&url.URL{Scheme: "file", Path: path}).String()}
	if err := errors.Join(os.WriteFile(path, []byte(html), 0o600), chromedp.Listen(b.ctx, b.hear)); err != nil {
		t.Fatal(err)
	}
	return b
}

// load shows the page afresh. It fails the test at its end if the page raised an error or asked for anything but itself.
func (b *tab) load(t *testing.T) {
	t.Helper()
	b.t = t
	t.Cleanup(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if len(b.faults) > 0 || !slices.Equal(slices.Compact(b.requests), []string{b.address}) {
			t.Errorf("errors: %q; requests: %q", b.faults, b.requests)
		}
		b.faults, b.requests = nil, nil
	})
	call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{})
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{})
	b.do(chromedp.EmulateViewport(800, 600), chromedp.Navigate(b.address))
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

// set changes a control as a reader would.
func (b *tab) set(selector, value string) {
	b.t.Helper()
	b.read(fmt.Sprintf(`all(%q).map((e) => {
		e.value = %q;
		for (const type of ["input", "change"]) e.dispatchEvent(new Event(type, {bubbles: true}));
	})`, selector, value))
}

// evaluate returns the value of an expression, in which all(selector, parent) lists elements and texts(...) what they say.
func evaluate[T any](b *tab, expression string) T {
	b.t.Helper()
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](`{
		const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];
		const texts = (...where) => all(...where).map((e) => e.textContent.trim());
		(`+expression+`)
	}`))
	if err != nil {
		b.t.Fatal(err)
	}
	return value
}

func (b *tab) read(expression string) string {
	b.t.Helper()
	return evaluate[string](b, "String("+expression+")")
}

func call[P any](b *tab, command cdp.Command[P, cdp.Empty], params P) {
	b.t.Helper()
	if _, err := chromedp.Call(b.ctx, command, params); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) want(expression, want string) {
	b.t.Helper()
	if got := b.read(expression); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}
