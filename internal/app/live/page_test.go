package live

import (
	"context"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"github.com/mlreckon/mlreckon/internal/testkit/browser"
)

// patience is how long one step may wait. It is far more than a slow machine needs.
const patience = 30 * time.Second

// A tab is the page in a browser. Each step waits for what the page shows, so a slow machine only takes longer.
type tab struct {
	t      *testing.T
	ctx    context.Context
	faults chan string // holds the first exception or logged error
	// offline says that the server has been stopped, so that failures of the network are no faults.
	offline atomic.Bool
}

func newTab(t *testing.T) *tab {
	t.Helper()
	ctx, cancel := context.WithTimeout(browser.Start(t), 3*time.Minute)
	t.Cleanup(cancel)
	b := &tab{t: t, ctx: ctx, faults: make(chan string, 1)}
	t.Cleanup(func() {
		if len(b.faults) > 0 && !t.Failed() {
			t.Error("the page reported:", <-b.faults)
		}
	})
	if err := chromedp.Listen(ctx, b.noteFault); err != nil {
		t.Fatal(err)
	}
	return b
}

func (b *tab) noteFault(event any) {
	var fault string
	switch e := event.(type) {
	case *runtime.EventExceptionThrown:
		fault = e.ExceptionDetails.Exception.Description
	case *log.EventEntryAdded:
		if e.Entry.Level == "error" && (e.Entry.Source != "network" || !b.offline.Load()) {
			fault = e.Entry.Text
		}
	}
	if fault != "" && len(b.faults) == 0 {
		b.faults <- fault
	}
}

func (b *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

func (b *tab) holds(condition string) bool {
	b.t.Helper()
	met, err := chromedp.Run(b.ctx, chromedp.Evaluate[bool](condition))
	if err != nil {
		b.t.Fatalf("%s: %v", condition, err)
	}
	return met
}

// poll waits for something, and ends the test at once if the page reports a fault.
// The page's content policy refuses chromedp's own polling.
func (b *tab) poll(what string, done func() bool) {
	b.t.Helper()
	deadline := time.After(patience)
	for !done() {
		select {
		case fault := <-b.faults:
			b.t.Fatal("the page reported:", fault)
		case <-deadline:
			b.t.Fatal("never true:", what)
		case <-time.After(50 * time.Millisecond):
		}
	}
}

func (b *tab) until(condition string) {
	b.t.Helper()
	b.poll(condition, func() bool { return b.holds(condition) })
}

func shows(selector, pattern string) string {
	return `/` + pattern + `/.test(document.querySelector("` + selector + `")?.textContent)`
}

func figure(lane, name string) string {
	return `parseInt([...document.querySelectorAll("#` + lane + ` dt")].find(e => e.textContent == "` + name + `")?.nextSibling.textContent)`
}

// untilLive waits for both lanes to have a rate and moving avatars.
func (b *tab) untilLive() {
	b.t.Helper()
	for _, lane := range []string{"delta", "online"} {
		b.until(shows("#"+lane+" .rate b", `^[1-9]`) + " && " + figure(lane, "Avatars") + " > 10")
		b.holds(`Boolean(window.seen = new Set())`)
		b.until(`seen.add(document.querySelector("#` + lane + ` canvas").toDataURL()).size > 3`)
	}
}

func TestPageShowsTheCityAndReconnects(t *testing.T) {
	t.Parallel()
	b := newTab(t)
	address, stop := serve(t, 0)
	b.do(chromedp.EmulateViewport(360, 700), chromedp.Navigate(address))
	b.until(shows("header", "Synthetic"))
	b.untilLive()
	b.until(shows("#saving", `^(still learning|\d+% fewer)$`))
	if !b.holds("document.documentElement.scrollWidth <= innerWidth") {
		t.Error("the page is wider than a phone")
	}

	b.do(chromedp.Focus(chromedp.CSS("#latency")), chromedp.KeyEvent(kb.End))
	b.until(figure("online", "Round trip") + " > 550")
	b.do(chromedp.Focus(chromedp.CSS("#loss")), chromedp.KeyEvent(kb.End))
	b.until(figure("delta", "Lost") + " > 5")

	// After a restart the page plays again, on the link that its controls show.
	b.offline.Store(true)
	stop()
	b.until(shows("#status", "Reconnecting") + " && " + shows("#delta .rate b", "–"))
	serve(t, portOf(t, address))
	b.untilLive()
	b.until(figure("delta", "Round trip") + " > 550")

	b.do(chromedp.Navigate(address + "live.css"))
	b.holds(`Boolean(setTimeout(() => history.back()))`)
	b.untilBack()
	b.untilLive()

	// Freezing closes the socket. The tab stays hidden afterwards, so it draws nothing, but its rates go on.
	b.setLifecycle(cdppage.SetWebLifecycleStateStateFrozen)
	b.setLifecycle(cdppage.SetWebLifecycleStateStateActive)
	b.until(`(window.rates ??= new Set()).add(document.querySelector("#delta .rate b").textContent).size > 3`)
}

func (b *tab) setLifecycle(state cdppage.SetWebLifecycleStateState) {
	b.t.Helper()
	if _, err := chromedp.Call(b.ctx, cdppage.SetWebLifecycleState, cdppage.SetWebLifecycleStateParams{State: state}); err != nil {
		b.t.Fatal(err)
	}
}

// untilBack waits for the page to return. Until it has, an evaluation may fail.
func (b *tab) untilBack() {
	b.t.Helper()
	b.poll("Back returns to the page", func() bool {
		back, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool](shows("header", "Synthetic")))
		return back
	})
}

func portOf(t *testing.T, address string) uint16 {
	t.Helper()
	parsed, err := url.Parse(address)
	if err != nil {
		t.Fatal(err)
	}
	port, err := strconv.ParseUint(parsed.Port(), 10, 16)
	if err != nil {
		t.Fatal(err)
	}
	return uint16(port)
}

// scriptedServer serves the page, and hands the test each socket that the page opens.
func scriptedServer(t *testing.T) (address string, sockets <-chan *websocket.Conn) {
	t.Helper()
	page, err := fs.Sub(files, "page")
	if err != nil {
		t.Fatal(err)
	}
	opened := make(chan *websocket.Conn, 1)
	mux := http.NewServeMux()
	mux.Handle("/", http.FileServerFS(page))
	mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			t.Cleanup(func() { _ = conn.CloseNow() })
			opened <- conn
		}
	})
	web := httptest.NewServer(mux)
	t.Cleanup(web.Close)
	return web.URL, opened
}

func TestPageTellsTheStateOfTheServer(t *testing.T) {
	t.Parallel()
	b := newTab(t)
	address, sockets := scriptedServer(t)
	b.do(chromedp.Navigate(address))
	b.holds(`Boolean(window.savings = []) && !new MutationObserver(() => savings.push(saving.textContent)).observe(saving, {childList: true})`)
	conn := <-sockets

	// A packet that the receiver refuses is no fault of the page.
	if err := conn.Write(b.ctx, websocket.MessageBinary, []byte{deltaLane, 0}); err != nil {
		t.Fatal(err)
	}

	// Delta sends 1,000 bytes a second. No good packet arrives, so the rates can only be of what was sent.
	var sent totals
	play := func(each laneTotals, condition string) {
		t.Helper()
		b.poll(condition, func() bool {
			if b.holds(condition) {
				return true
			}
			sent.Seconds++
			sent.Lanes[deltaLane].Bytes += 1000
			online := &sent.Lanes[onlineLane]
			online.Bytes += each.Bytes
			online.ModelBytes += each.ModelBytes
			online.UsesModel = each.UsesModel
			select {
			case conn = <-sockets: // a stalled test made the page reconnect
			default:
			}
			_ = wsjson.Write(b.ctx, conn, update{Totals: &sent})
			time.Sleep(100 * time.Millisecond)
			return false
		})
	}
	play(laneTotals{Bytes: 1000}, shows("#saving", "still learning")+" && "+shows("#online .rate b", "^1,000$"))
	play(laneTotals{Bytes: 3000, ModelBytes: 2000}, shows("#status", "is sending it"))
	play(laneTotals{Bytes: 600, UsesModel: true}, shows("#saving", "^40% fewer$")+" && "+shows("#online .rate b", "^600$"))
	if !b.holds(`savings.length > 0 && savings.every(text => ["", "still learning", "40% fewer"].includes(text))`) {
		t.Error("the page showed a saving that included the download")
	}

	b.until(shows("#status", "silent|Reconnecting") + " && " + shows("#online .rate b", "–"))
	select {
	case <-sockets:
	case <-time.After(patience):
		t.Error("the page did not give up on a silent server")
	}
}
