package page

import (
	"bytes"
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"

	"github.com/mlreckon/mlreckon/internal/testkit/browser"
	"github.com/mlreckon/mlreckon/report"
)

func TestInBrowser(t *testing.T) {
	p := page(t)
	b := open(t, written(t, p))
	for _, tc := range []struct {
		name  string
		check func(*tab, *Page)
	}{
		{"names stay text", checkNamesStayText},
		{"axes have units", checkUnits},
		{"errors have units in the tables", checkErrorUnits},
		{"a figure is the same wherever it shows", checkFiguresAgree},
		{"lines are named, and no names overlap", checkLabels},
		{"the numbers hold all that is plotted", checkNumbers},
		{"notes match the whiskers", checkWhiskers},
		{"each line can be picked out without scripts", checkLinesWithoutScripts},
		{"a phone can read the charts and tables", checkPhone},
		{"a phone shows the whole replay at once", checkReplayFitsAPhone},
		{"the followed avatar is marked", checkMark},
		{"nothing overflows", checkOverflow},
		{"both themes can be read", checkThemes},
		{"printing loses nothing", checkPrinting},
		{"the replay works from the keyboard", checkKeyboard},
		{"Back leaves the replay in step", checkBack},
		{"a predictor keeps its colour", checkColours},
		{"following counts one avatar", checkFollowing},
		{"following an absent avatar says so", checkAbsence},
	} {
		t.Run(tc.name, func(t *testing.T) {
			b.load(t)
			tc.check(b, p)
		})
	}
}

const openAll = `all("details").map((e) => e.open = true)`

func checkNamesStayText(b *tab, p *Page) {
	b.want(`all("script, img").length`, "2")
	b.want(`document.title`, "mlreckon report on "+hostileFile)
	b.want(`texts(".command")[0]`, "mlreckon train YOUR-TRACES '--where="+hostileNames[2]+"'")
	if len(p.scene.clip.Avatars) != len(hostileNames) {
		b.t.Fatalf("the clip has %d of the hostile names", len(p.scene.clip.Avatars))
	}
	for i, a := range p.scene.clip.Avatars {
		b.want(fmt.Sprintf(`follow.options[%d].text`, i+1), a.Name)
		b.set("#follow", strconv.Itoa(i))
		b.want(fmt.Sprintf(`following.textContent.includes(%q)`, a.Name), "true")
	}
}

// A chart of bars has one axis of numbers, and the rest have two.
func checkUnits(b *tab, _ *Page) {
	b.want(`all(".wide > svg").map((svg) => texts("text", svg).filter((text) => /\w \(.+\)$/.test(text)).length)`, "2,2,1,1,2,2,2,2,2,2,2,2")
}

func checkErrorUnits(b *tab, _ *Page) {
	b.want(`new Set(texts("section:not(#two-phase) thead th").filter((text) => /mean error|of error/i.test(text)).map((text) => text.endsWith("(game units)"))).keys().toArray()`, "true")
}

// The held-out part has a gap, which once gave each kind of replication a clock of its own.
func checkFiguresAgree(b *tab, p *Page) {
	var terminal strings.Builder
	if err := report.Print(&terminal, report.Training(p.outcome, "", false)...); err != nil {
		b.t.Fatal(err)
	}
	lines := strings.Split(terminal.String(), "\n")
	b.want(`texts("h1") + ": " + texts(".lede")[0].replace("It", "it")`, lines[0])
	b.want(`texts(".basis")`, lines[1])

	// cells returns a predictor's row of the table in a section, by the start of each column's name.
	cells := func(section, name, columns string) string {
		return fmt.Sprintf(`all("%s tbody tr").filter((row) => texts("th", row)[0] === %q).map((row) => %q.split(",").map(
			(column) => texts("th, td", row)[texts("%[1]s thead th").findIndex((text) => text.startsWith(column))]).join(" "))`, section, name, columns)
	}
	for _, line := range lines[3 : 3+len(p.outcome.Shortlist())] {
		row := strings.Fields(line)
		name, rate, change, meanError, delay, pops := row[0], row[1], row[2], row[3], row[4], row[6]
		b.want(cells("#answer", name, "kbit/s,against,mean error,pops"), strings.Join([]string{rate, change, meanError, pops}, " "))
		b.want(cells("#ranking", name, "Whole packets (,Mean error,View delay,Pops"), strings.Join([]string{rate, meanError, delay, pops}, " "))
		if !slices.Contains(p.featured(), name) {
			continue
		}
		b.want(cells("#cost", name, "Mean error,View delay,Pops"), strings.Join([]string{meanError, delay, pops}, " "))
		b.want(cells("#traffic", name, "Whole packets,Mean error")+"[0]", rate+" "+meanError)
		b.want(cells("#latency", name, "One-way,Whole packets,View delay")+`.filter((row) => row.startsWith("50 "))`, "50 "+rate+" "+delay)

		r, delta := p.outcome.Result(name), p.outcome.Result("delta")
		if ofRates := report.Change(r.WireKbps / delta.WireKbps).String(); ofRates != change {
			b.t.Errorf("%s's rate is %s against delta's, and its bytes %s", name, ofRates, change)
		}
		if r.Snapshots && name != "delta" {
			card := fmt.Sprintf(`all(".cards > div").filter((card) => texts("dt", card)[0] === "%s Whole packets").map((card) => texts(".change, b", card))`, name)
			b.want(card, change+","+rate)
			b.want(cells("#minutes", name, "Since the start")+".at(-1)", change)
		}
	}
}

func checkLabels(b *tab, p *Page) {
	const overlapping = `all(".chart").filter((chart) => chart.checkVisibility()).flatMap((chart) => {
		const boxes = all(".layer text", chart).map((e) => [e.textContent, e.getBoundingClientRect()]);
		return boxes.flatMap(([name, a], i) => boxes.slice(0, i)
			.filter(([, b]) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom).map(([other]) => name + " on " + other));
	})`
	for _, width := range []int64{360, 1200} {
		b.do(chromedp.EmulateViewport(width, 700))
		b.want(overlapping, "")
	}
	b.want(`all(".layer", all("#traffic .wide")[0]).map((layer) => texts("text", layer)[0])`, strings.Join(p.featured(), ","))
}

func checkNumbers(b *tab, p *Page) {
	for section, drawn := range map[string]figures{"traffic": p.tradeOff(), "latency": p.latencies()} {
		rows := evaluate[[][]string](b, `all("#`+section+` details tbody tr").map((row) => texts("th, td", row))`)
		for _, f := range drawn.Figures {
			for _, l := range f.Drawings[0].Layers {
				for _, at := range l.Points {
					if !slices.ContainsFunc(rows, func(row []string) bool { return row[0] == l.Name && holds(row, at.X) && holds(row, at.Y) }) {
						b.t.Errorf("%s: no row has %s at %g, %g", f.Caption, l.Name, at.X, at.Y)
					}
				}
			}
		}
	}
}

// holds reports whether a row has a value, rounded as any column does.
func holds(row []string, v float64) bool {
	return slices.ContainsFunc([]string{report.Rounded(v), decimals(0)(v), decimals(1)(v)}, func(cell string) bool { return slices.Contains(row, cell) })
}

// Only whiskers are drawn with a width of 1.2.
func checkWhiskers(b *tab, _ *Page) {
	b.want(`texts("#ranking figure").map((text) => /whisker/i.test(text))`,
		b.read(`all("#ranking figure").map((f) => all('path[style*="stroke-width:1.2"]', f).length > 0)`))
}

func checkLinesWithoutScripts(b *tab, p *Page) {
	call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.do(chromedp.Reload())
	b.want(`clock.textContent`, "")
	const shown = `all(".layer", all("#latency figure")[0]).filter((layer) => layer.checkVisibility())`
	b.want(`new Set(`+shown+`.map((layer) => getComputedStyle(all("path", layer).at(-1)).fill)).size`, strconv.Itoa(len(p.featured())))
	for i, name := range p.featured() {
		b.want(shown+`.map((layer) => layer.dataset.predictor)`, strings.Join(p.featured()[i:], ","))
		b.press(fmt.Sprintf(`#latency input[value="%s"]`, name), " ")
	}
}

func checkPhone(b *tab, _ *Page) {
	const smallestText = `Math.min(...all(".chart text").filter((e) => e.checkVisibility() && e.textContent)
		.map((e) => parseFloat(getComputedStyle(e).fontSize) * Math.hypot(e.getScreenCTM().a, e.getScreenCTM().b)))`
	const marksMatch = `[...document.querySelectorAll(".scroll")].every((e) =>
		(e.scrollWidth > e.clientWidth + 1) === getComputedStyle(e, "::before").content.includes("Scroll sideways"))`
	b.read(openAll)
	for _, width := range []int64{1200, 900, 360, 320} {
		b.do(chromedp.EmulateViewport(width, 640), chromedp.Poll[chromedp.Void](marksMatch))
		if size := evaluate[float64](b, smallestText); size < 12 {
			b.t.Errorf("at %d px, a chart has text of %.1f px", width, size)
		}
	}
	b.want(`all("#answer .overflows").length`, "1")
}

// Only a table may be wider than its place, and then it scrolls by itself.
func checkOverflow(b *tab, _ *Page) {
	b.read(openAll)
	for _, width := range []int64{320, 700, 1200} {
		b.do(chromedp.EmulateViewport(width, 700))
		for _, size := range []string{"100%", "200%"} {
			b.read(`document.documentElement.style.fontSize = "` + size + `"`)
			if wide := b.read(`all("html, body :not(.scroll, .scroll *, svg *, select)")
				.filter((e) => e.clientWidth > 0 && e.scrollWidth > e.clientWidth + 1).map((e) => e.cloneNode().outerHTML)`); wide != "" {
				b.t.Errorf("at %d px and %s text, these overflow: %s", width, size, wide)
			}
		}
	}
}

func checkThemes(b *tab, _ *Page) {
	const luminance = `(color) => color.match(/[\d.]+/g).slice(0, 3).reduce((sum, v, i) => sum + [0.2126, 0.7152, 0.0722][i] * ((v / 255 + 0.055) / 1.055) ** 2.4, 0)`
	// All text, in charts too, has the contrast that WCAG asks for against what lies behind it.
	const faint = `all("body :not(script, option)").filter((e) => [...e.childNodes].some((n) => n.data?.trim()) && e.checkVisibility()).filter((e) => {
		let behind = e;
		while (getComputedStyle(behind).backgroundColor === "rgba(0, 0, 0, 0)") behind = behind.parentElement;
		const [a, b] = [getComputedStyle(e)[e.ownerSVGElement ? "fill" : "color"], getComputedStyle(behind).backgroundColor].map(` + luminance + `);
		return (Math.max(a, b) + 0.05) / (Math.min(a, b) + 0.05) < 4.5;
	}).map((e) => e.textContent)`
	for _, scheme := range []string{"light", "dark"} {
		call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}})
		b.want(faint, "")
		b.want(`new Set([...all("body, section").map((e) => getComputedStyle(e).backgroundColor), ...all(".chart > svg").map((svg) => getComputedStyle(all("path", svg)[0]).fill)]
			.map(`+luminance+`).map((v) => v < 0.1 ? "dark" : "light")).keys().toArray()`, scheme)
	}
}

func checkPrinting(b *tab, _ *Page) {
	pdftotext := browser.Need(b.t, "pdftotext")
	b.read(openAll)
	rows := evaluate[[][]string](b, `all("tbody tr").map((row) => texts("th, td", row))`)
	// A chart's last words are the name of its horizontal axis.
	charts := evaluate[[][2]string](b, `all("figure:has(.chart)").map((f) => [texts("figcaption", f)[0], texts(".chart > svg text", f).find((text) => /^(x |Mean error|One-way|Bytes|Messages|Play since)/.test(text))])`)
	squeeze := func(texts ...string) string {
		return regexp.MustCompile(`\s+`).ReplaceAllString(strings.Join(texts, ""), "")
	}
	for _, paper := range []chromedp.PaperSize{chromedp.PaperA4, chromedp.PaperLetter} {
		pdf, err := chromedp.Run(b.ctx, chromedp.PrintToPDF(chromedp.PDFPaper(paper)))
		if err != nil {
			b.t.Fatal(err)
		}
		cmd := exec.CommandContext(b.t.Context(), pdftotext, "-raw", "-", "-")
		cmd.Stdin = bytes.NewReader(pdf)
		out, err := cmd.Output()
		if err != nil {
			b.t.Fatal(err)
		}
		all := squeeze(string(out))
		for _, row := range rows {
			if !strings.Contains(all, squeeze(row...)) {
				b.t.Errorf("on %v, the row %q is not whole", paper, row)
			}
		}
		for _, c := range charts {
			if !slices.ContainsFunc(strings.Split(string(out), "\f"), func(sheet string) bool {
				return strings.Contains(squeeze(sheet), squeeze(c[0])) && strings.Contains(squeeze(sheet), squeeze(c[1]))
			}) {
				b.t.Errorf("on %v, no sheet has both the caption %q and its chart", paper, c[0])
			}
		}
	}
	// Where the sheets end depends on the data, so the rule that holds for any is checked too.
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: "print"})
	b.want(`all("figure").every((f) => getComputedStyle(f).breakInside === "avoid")`, "true")
}
