package live

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/coder/websocket"

	"github.com/mlreckon/mlreckon/internal/testkit/browser"
)

// serve returns the address of a demo, and a function that stops it.
func serve(t *testing.T) (url string, stop func()) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	urls, ended := make(chan string, 1), make(chan error, 1)
	go func() {
		ended <- Serve(ctx, 0, func(url string) { urls <- url })
		close(urls)
	}()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
	return <-urls, stop
}

func TestOnlyItsOwnPageIsServed(t *testing.T) {
	url, _ := serve(t)
	host := strings.Trim(strings.TrimPrefix(url, "http:"), "/")
	local := strings.Replace(host, "127.0.0.1", "localhost", 1)
	if local == host {
		t.Fatalf("%s is not on loopback", url)
	}
	for _, tc := range []struct {
		host, origin string
		want         int
	}{
		{host, host, http.StatusSwitchingProtocols},
		{local, local, http.StatusSwitchingProtocols},
		{host, "other.example", http.StatusForbidden},
		{host, "127.0.0.1:1", http.StatusForbidden},
		{"other.example", "other.example", http.StatusNotFound},
	} {
		options := &websocket.DialOptions{Host: tc.host, HTTPHeader: http.Header{"Origin": {"http://" + tc.origin}}}
		conn, response, err := websocket.Dial(t.Context(), url+"socket", options) //nolint:bodyclose // Dial closes it
		if response == nil || response.StatusCode != tc.want {
			t.Errorf("%+v: got error %v", tc, err)
		}
		if err == nil {
			_ = conn.CloseNow()
		}
	}

	for message, kind := range map[string]websocket.MessageType{
		"": websocket.MessageBinary, "\x02": websocket.MessageBinary,
		"{": websocket.MessageText, `{"loss": 2}`: websocket.MessageText, `{"latency": 5000}`: websocket.MessageText,
	} {
		conn, _, err := websocket.Dial(t.Context(), url+"socket", nil) //nolint:bodyclose // Dial closes it
		if err != nil {
			t.Fatal(err)
		}
		for err = conn.Write(t.Context(), kind, []byte(message)); err == nil; {
			_, _, err = conn.Read(t.Context())
		}
		if websocket.CloseStatus(err) != websocket.StatusPolicyViolation {
			t.Errorf("%q ended the connection with %v", message, err)
		}
	}
}

// Each step waits for what the page shows, so a slow machine only takes longer.
func TestInBrowser(t *testing.T) {
	ctx, cancel := context.WithTimeout(browser.Start(t), 3*time.Minute)
	defer cancel()
	url, stop := serve(t)
	do := func(steps ...chromedp.Action[chromedp.Void]) {
		t.Helper()
		if err := chromedp.Do(ctx, steps...); err != nil {
			t.Fatal(err)
		}
	}
	// The page's content policy refuses chromedp's own polling.
	until := func(condition string) {
		t.Helper()
		for met := false; !met; time.Sleep(50 * time.Millisecond) {
			var err error
			if met, err = chromedp.Run(ctx, chromedp.Evaluate[bool](condition)); err != nil {
				t.Fatalf("%s: %v", condition, err)
			}
		}
	}
	faults := make(chan string, 1)
	note := func(fault string) {
		select {
		case faults <- fault:
		default:
		}
	}
	err := chromedp.Listen(ctx, func(event any) {
		if e, ok := event.(*runtime.EventExceptionThrown); ok {
			note(e.ExceptionDetails.Exception.Description)
		} else if e, ok := event.(*log.EventEntryAdded); ok && e.Entry.Level == "error" {
			note(e.Entry.Text)
		}
	})
	if err != nil {
		t.Fatal(err)
	}

	do(chromedp.EmulateViewport(360, 700), chromedp.Navigate(url))
	until(`document.querySelector("header").innerText.includes("Synthetic")`)
	figure := func(lane, name string) string {
		return `parseInt([...` + lane + `.querySelectorAll("dt")].find(e => e.textContent == "` + name + `")?.nextSibling.textContent)`
	}
	for _, lane := range []string{"delta", "entropy"} {
		until(figure(lane, "Avatars") + " > 10")
		until(`(` + lane + `.seen ??= new Set()).add(` + lane + `.querySelector("canvas").toDataURL()).size > 3`)
	}
	until(`/^[1-9]\d% fewer/.test(saving.textContent)`)
	if fits, err := chromedp.Run(ctx, chromedp.Evaluate[bool]("document.documentElement.scrollWidth <= innerWidth")); !fits {
		t.Errorf("the page is wider than a phone, or: %v", err)
	}

	do(chromedp.Focus(chromedp.CSS("#latency")), chromedp.KeyEvent(kb.End))
	until(figure("entropy", "Round trip") + " > 550")
	do(chromedp.Focus(chromedp.CSS("#loss")), chromedp.KeyEvent(kb.End))
	until(figure("delta", "Lost") + " > 5")
	if len(faults) > 0 {
		t.Error(<-faults)
	}

	stop()
	until(`document.querySelector("#status").textContent.includes("stopped")`)
}
