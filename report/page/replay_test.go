package page

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

const (
	picture = `all(".replicas canvas")[0].toDataURL()`
	counter = `texts(".sent")[0]`
	left    = ".replicas:nth-child(2) select"
	right   = ".replicas:nth-child(3) select"
)

// sent returns how many updates or snapshots some avatars get in a whole clip.
func sent(times ...[]int) string { return strconv.Itoa(len(slices.Concat(times...))) }

func (b *tab) changes(what string, act func()) {
	b.t.Helper()
	before := b.read(picture)
	act()
	if b.read(picture) == before {
		b.t.Errorf("%s left the picture as it was", what)
	}
}

func checkKeyboard(b *tab, p *Page) {
	c := p.scene.clip
	b.want(`all(".replicas select").map((e) => e.value)`, p.outcome.BestUpdates+","+p.outcome.BestSnapshots)
	b.changes("playing", func() {
		b.press("#play", kb.Enter)
		b.do(chromedp.Poll[chromedp.Void](`scrub.valueAsNumber > 300`))
	})
	b.changes("scrubbing", func() { b.press("#scrub", kb.End+kb.Enter) })
	b.want(`play.textContent`, "Play")
	b.want(counter, sent(c.Predictors[p.outcome.BestUpdates].Sent...))
	b.changes("choosing a predictor", func() { b.press(left, kb.Home) })
	b.want(`texts(".replicas figcaption > span")[0]`, sent(c.Predictors["delta"].Sent...)+" snapshots")
	b.press("#scrub", kb.Home+kb.ArrowRight)
	b.want(`scrub.value`, "200")
}

func checkBack(b *tab, _ *Page) {
	b.press("#scrub", kb.End)
	b.press(left, kb.End)
	b.press("#follow", kb.End)
	b.do(chromedp.Navigate("about:blank"), chromedp.NavigateBack())
	const state = `[clock.textContent, following.textContent, texts(".sent"), all("canvas").map((e) => e.toDataURL())]`
	shown := b.read(state)
	b.set("#scrub", b.read(`scrub.value`)) // which draws what the controls say
	if b.read(state) != shown {
		b.t.Error("the picture is not what the controls say")
	}
}

func checkColours(b *tab, _ *Page) {
	const pictures = `all(".replicas").map((panel) => getComputedStyle(panel).color + all("canvas", panel)[0].toDataURL())`
	b.do(chromedp.EmulateViewport(600, 700))
	b.set(left, "dr")
	b.set(right, "entropy")
	b.want(`all(".replicas").map((panel) => panel.classList[1])`, b.read(`["dr", "entropy"].map((name) => all(".key label").find((e) => e.textContent === name).classList[0])`))
	before := evaluate[[2]string](b, pictures)
	b.set(left, "entropy")
	b.set(right, "dr")
	if after := evaluate[[2]string](b, pictures); before[0] == before[1] || after != [2]string{before[1], before[0]} {
		b.t.Error("swapping the predictors did not swap the pictures")
	}
}

func checkFollowing(b *tab, p *Page) {
	times := p.scene.clip.Predictors["dr"].Sent
	b.set(left, "dr")
	b.press("#scrub", kb.End)
	for i := range times {
		b.set("#follow", strconv.Itoa(i))
		b.want(counter, sent(times[i]))
	}
	b.set("#follow", "")
	b.want(counter, sent(times...))
}

func checkAbsence(b *tab, p *Page) {
	const away = 2000 // ms
	for i, a := range p.scene.clip.Avatars {
		for k, stretch := range a.Route[1:] {
			if back, before := stretch[0][0], a.Route[k]; back-before[len(before)-1][0] > away {
				b.set("#scrub", strconv.Itoa(back-away/2))
				everyone := b.read(picture)
				b.set("#follow", strconv.Itoa(i))
				b.want(`following.textContent`, fmt.Sprintf("%s is not in the game now. It appears at %.1f s.", a.Name, float64(back)/1000))
				if b.read(picture) != everyone {
					b.t.Error("the view does not show everyone meanwhile")
				}
				b.set("#scrub", strconv.Itoa(back))
				b.want(`following.textContent`, "The counts are of "+a.Name+" alone.")
				b.changes("following an avatar that is there", func() { b.set("#follow", "") })
				return
			}
		}
	}
	b.t.Fatal("nobody in the clip leaves and comes back")
}

func checkReplayFitsAPhone(b *tab, _ *Page) {
	const height = 600
	b.do(chromedp.EmulateViewport(360, height))
	b.read(`replay.scrollIntoView()`)
	if bottom := evaluate[float64](b, `Math.max(...all("canvas").map((e) => e.getBoundingClientRect().bottom))`); bottom > height {
		b.t.Errorf("the last panel ends at %g px of %d", bottom, height)
	}
}

func checkMark(b *tab, p *Page) {
	// The mark's colour is #ff5c4d.
	const marked = `all("canvas").map((canvas) => {
		const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
		return data.some((red, i) => i % 4 === 0 && red === 0xff && data[i + 1] === 0x5c && data[i + 2] === 0x4d);
	})`
	stretch := slices.MaxFunc(p.scene.clip.Avatars[0].Route, func(a, b []keyframe) int { return len(a) - len(b) })
	b.set("#scrub", strconv.Itoa((stretch[0][0]+stretch[len(stretch)-1][0])/2))
	b.want(marked, "false,false,false")
	b.set("#follow", "0")
	b.want(marked, "true,true,true")
}
