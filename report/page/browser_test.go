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
		{"sweep points are labelled", checkLabels},
		{"the numbers hold all that is plotted", checkNumbers},
		{"notes match the whiskers", checkWhiskers},
		{"lines differ without scripts", checkLinesWithoutScripts},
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
	b.want(`all(".chart > svg").map((svg) => texts("text", svg).filter((text) => /\w \(.+\)$/.test(text)).length)`, "1,1,2,2,2,2,2,2")
}

func checkLabels(b *tab, p *Page) {
	for _, trials := range [][]trial{p.sweeps.updates, p.sweeps.snapshots} {
		for _, r := range trials[0].Results {
			if !slices.Contains(p.featured(), r.Predictor) {
				continue
			}
			var want []string
			for _, t := range trials {
				want = append(want, report.Number(t.setting))
			}
			want[len(want)-1] = r.Predictor + " " + want[len(want)-1]
			b.want(fmt.Sprintf(`texts('#traffic .layer[data-predictor="%s"] text')`, r.Predictor), strings.Join(slices.Repeat(want, 2), ","))
		}
	}
}

func checkNumbers(b *tab, p *Page) {
	rowsOf := func(section string) [][]string {
		b.want(`texts("#`+section+` details thead th").filter((text) => text.endsWith("(kbit/s)")).length`, "2")
		return evaluate[[][]string](b, `all("#`+section+` details tbody tr").map((row) => texts("th, td", row))`)
	}
	for section, drawn := range map[string]figures{"traffic": p.tradeOff(), "latency": p.latencies()} {
		rows := rowsOf(section)
		for _, f := range drawn.Figures {
			for _, l := range f.Layers {
				for _, at := range l.Points {
					x, y := report.Number(at.X), report.Number(at.Y)
					if !slices.ContainsFunc(rows, func(row []string) bool {
						return row[0] == l.Name && (slices.Contains(row, x) || row[1] == x+" ms") && slices.Contains(row, y)
					}) {
						b.t.Errorf("%s: no row has %s at %s, %s", f.Caption, l.Name, x, y)
					}
				}
			}
		}
	}
	rows := rowsOf("ranking")
	for _, r := range p.outcome.Summary.Results {
		for _, ratio := range []float64{p.atEqualError(r).Value, r.OverDR.Messages.Value} {
			if ratio > 0 && !slices.ContainsFunc(rows, func(row []string) bool {
				return row[0] == r.Predictor && strings.Contains(strings.Join(row, " "), fmt.Sprintf(" %.3f", ratio))
			}) {
				b.t.Errorf("no row has %s's bar of %.3f", r.Predictor, ratio)
			}
		}
	}
}

// Only whiskers are drawn with a width of 1.2.
func checkWhiskers(b *tab, _ *Page) {
	b.want(`all("#ranking figure").map((f) => all('path[style*="stroke-width:1.2"]', f).length > 0)`, "false,true")
	b.want(`texts("#ranking figure").map((text) => /whisker/i.test(text))`, "false,true")
	b.want(`texts("main").join().match(/whisker/gi).length`, "1")
}

func checkLinesWithoutScripts(b *tab, p *Page) {
	call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.do(chromedp.Reload())
	b.want(`clock.textContent`, "")
	const colours = `new Set(all(".layer", all("#latency .chart")[0]).filter((layer) => layer.checkVisibility())
		.map((layer) => getComputedStyle(all("path", layer)[0]).stroke)).size`
	b.want(colours, "4")
	b.press(fmt.Sprintf(`#latency input[value="%s"]`, p.names()[4]), " ")
	b.want(colours, "5")
	b.want(`new Set(all(".layer", all("#latency .chart")[0]).map((layer) => all("path", layer)[0].style.strokeDasharray)).size`, "3")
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
	charts := evaluate[[][2]string](b, `all("figure:has(.chart)").map((f) => [texts("figcaption", f)[0], texts(".chart > svg text", f).find((text) => /^(x|Mean error|One-way|Payload \(mul|Messages)/.test(text))])`)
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
