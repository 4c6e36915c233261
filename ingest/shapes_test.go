package ingest_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/ingest"
)

const ticks = 400 // more than the first page

// frames joins what line makes of each tick of two circlers.
func frames(separator string, line func(a, b row) string) string {
	var lines []string
	for pair := range slices.Chunk(circlers(2, ticks), 2) {
		lines = append(lines, line(pair[0], pair[1]))
	}
	return strings.Join(lines, separator)
}

func (r row) object(id string) string { return fmt.Sprintf(`{%s"x":%g,"y":%g}`, id, r.x, r.y) }

func indented(document string) string {
	var out bytes.Buffer
	_ = json.Indent(&out, []byte(document), "", "  ")
	return out.String()
}

func TestShapesGiveTheirCleanTwin(t *testing.T) {
	t.Parallel()
	wide := func(header, format string) string {
		return header + "\n" + frames("\n", func(a, b row) string { return fmt.Sprintf(format, a.t, a.x, a.y, b.x, b.y) })
	}
	long := func(header, format string) string {
		return fileOf(header, circlers(2, ticks), func(r row) string { return fmt.Sprintf(format, r.t, r.id[16:], r.x, r.y) })
	}
	players := func(a, b row) string {
		return fmt.Sprintf(`{"players":[%s,%s],"shots":[{"id":1,"x":0,"y":0,"hit":true}],"time":%g,"id":%d}`, a.object(`"id":1,`), b.object(`"id":2,`), a.t, a.tick)
	}
	document := `{"name":"final","teams":[{"id":1,"name":"red"}],"frames":[` + frames(",", players) + "]}"
	samples := func(pick func(a, b row) row) string {
		return frames(",", func(a, b row) string { return pick(a, b).object(fmt.Sprintf(`"t":%g,`, a.t)) })
	}
	for name, c := range map[string]struct{ text, ids string }{
		"runs of spaces":      {long("  time   id  x y", "%8g %s \t %g  %g "), "1 2"},
		"a commented header":  {long("# a corridor\n# time id x/m y/m", "%g %s %g %g"), "1 2"},
		"line breaks in chat": {long("time,id,said,x,y", "%g,%s,\"5\"\" gun,\n0,9,,0,0\r\n\",%g,%g"), "1 2"},
		"bare quotes in chat": {long("time,id,gun,x,y,said", "%g,%s,5\" gun,%g,%g,\"a\nb\""), "1 2"},
		"a prefix on x and y": {long("time,id,player_x,player_y", "%g,%s,%g,%g"), "1 2"},
		"joined end to end":   {strings.Replace(long("time,id,x,y", "%g,%s,%g,%g"), "\n1,", "\ntime,id,x,y\n1,", 1), "1 2"},
		"a ball with no id":   {strings.ReplaceAll(long("time,id,x,y", "%g,%s,%g,%g"), ",1,", ",,"), "(no id) 2"},

		"a vector in a cell":  {long("time,id,position,rotation", `%g,%s,"(%g, %g)","(0.0, 9.5, 0.0)"`), "1 2"},
		"a bare vector":       {long("time;id;pos", "%g;%s;[%g  %g]"), "1 2"},
		"Unreal's vector":     {long("time,id,location", "%g,%s,X=%g Y=%g"), "1 2"},
		"a vector in JSON":    {long("", `{"time":%g,"id":%s,"pos":"(%g,%g)"}`), "1 2"},
		"an id like a vector": {long("time,id,x,y", `%g,"(%s,0)",%g,%g`), "(1,0) (2,0)"},

		"wide":             {wide("time,away_1_x,away_1_y,away_10_x,away_10_y,away_1_aim_x,away_1_aim_y", "%g,%g,%g,%g,%g,7,7"), "away_1 away_10"},
		"wide, in words":   {wide("Time, Away 1 X, Away 1 Y, Ball X, Ball Y", "%g, %g, %g, %g, %g"), "Away 1 Ball"},
		"NaN from Python":  {long("", `{"time":%g,"id":%s,"x":%g,"y":%g,"z": NaN}`), "1 2"},
		"wide by number":   {wide("time,x1,y1,x2,y2,x3,y3", "%g,%g,%g,%g,%g,NaN,NaN"), "1 2"},
		"wide, camel case": {wide("Time,BallPosX,BallPosY,P1PosX,P1PosY", "%g,%g,%g,%g,%g"), "Ball P1"},
		"wide JSON Lines":  {wide("", `{"time":%g,"ann":{"x":%g,"y":%g},"bo":[%g,%g]}`), "ann bo"},

		"a frame a line":       {frames("\n", players), "1 2"},
		"a document":           {document, "1 2"},
		"an indented document": {indented(document), "1 2"},
		"an array of rows":     {"[\n" + strings.TrimSuffix(long("", `{"time":%g,"id":%s,"x":%g,"y":%g},`), ",\n") + "]", "1 2"},
		"tracks of samples": {fmt.Sprintf(`{"units":[{"id":1,"path":[%s]},{"id":2,"path":[%s]}]}`,
			samples(func(a, _ row) row { return a }), samples(func(_, b row) row { return b })), "1 2"},
		"rows beside scenery": {`{"trees":[` + frames(",", func(a, _ row) string { return a.object("") }) + `],"rows":[` +
			strings.TrimSuffix(long("", `{"time":%g,"id":%s,"x":%g,"y":%g},`), ",\n") + "]}", "1 2"},
		"players by id, and a ball": {frames("\n", func(a, b row) string {
			return fmt.Sprintf(`{"time":%g,"players":{"ann":%s},"ball":%s}`, a.t, a.object(""), b.object(""))
		}), "ann ball"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tr, _ := read(t, c.text, ingest.Options{})
			want := tracksOf(circlers(2, ticks), 2)
			for k := range want {
				for i := range want[k].Samples {
					want[k].Samples[i].Pos.Z = 0
					want[k].Samples[i].Facing = math.NaN()
				}
			}
			space := strings.LastIndexByte(c.ids, ' ')
			want[0].ID, want[1].ID = c.ids[:space], c.ids[space+1:]
			checkTracks(t, tr.Tracks, want)
		})
	}
}

func TestEveryJSONObjectWithAPositionIsReadOrCounted(t *testing.T) {
	t.Parallel()
	// In each frame, @ stands for a position of its own.
	for name, c := range map[string]struct{ frame, lists, ids, skipped string }{
		"teams and a ball":       {frame: `"red":[{"id":"a",@}],"blue":[{"id":"b",@}],"ball":{@}`, ids: "a,b,ball"},
		"shirt numbers":          {frame: `"red":[{"id":9,@}],"blue":[{"id":9,@}],"ball":{@}`, ids: "ball,blue 9,red 9"},
		"nested teams":           {frame: `"t":{"players":[{"id":9,@}]},"ct":{"players":[{"id":9,@}]}`, ids: "ct.players 9,t.players 9"},
		"teams with other keys":  {frame: `"red":[{"id":"a",@}],"blue":[{@,"id":"b","captain":true}]`, ids: "a,b"},
		"a ball of its own form": {frame: `"id":7,"red":[{"id":"a",@}],"state":{"ball":{"pos":[0,0]}}`, ids: "a,ball"},
		"a referee":              {frame: `"players":[{"id":"a",@}],"referee":{@}`, ids: "a", skipped: "referee"},
		"shots":                  {frame: `"players":[{"id":"a",@}],"shots":[{"id":"a","hit":1,@}]`, ids: "a", skipped: "shots"},
		"lists within a row":     {frame: `"id":"a",@,"near":[{"id":"b",@},{"id":"c",@}]`, ids: "a", skipped: "near"},
		"chosen":                 {frame: `"players":[{"id":"a",@}],"Referee":{@},"ball":{@}`, lists: "players,Referee", ids: "Referee,a", skipped: "ball"},
		"columns for each":       {frame: `"ann":{@},"ball":{@},"events":[{"kind":1}]`, ids: "ann,ball"},
	} {
		var lines []string
		for tick := range ticks {
			frame := c.frame
			for y := 0; strings.Contains(frame, "@"); y++ {
				frame = strings.Replace(frame, "@", fmt.Sprintf(`"x":%d,"y":%d`, tick+y, y), 1)
			}
			lines = append(lines, fmt.Sprintf(`{"time":%g,%s}`, float64(tick)/8, frame))
		}
		for _, text := range []string{strings.Join(lines, "\n"), indented("[" + strings.Join(lines, ",") + "]")} {
			tr, summary := read(t, text, ingest.Options{Lists: c.lists})
			var ids []string
			for _, track := range tr.Tracks {
				ids = append(ids, track.ID)
			}
			counted := summary.LeftOut.NotAvatars >= ticks
			if strings.Join(ids, ",") != c.ids || tr.Samples() != len(ids)*ticks || summary.Skipped != c.skipped || counted != (c.skipped != "") {
				t.Errorf("%s: got %d samples of %q, and %+v", name, tr.Samples(), ids, summary)
			}
		}
	}
}

func TestManyShortLivesAreRead(t *testing.T) {
	t.Parallel()
	const lives = 260_000
	text := []byte("time,id,mlreckon_life,x,y\n")
	for i := range lives {
		text = fmt.Appendf(text, "%d,%d,%[2]d,0,0\n%d,%[2]d,%[2]d,1,0\n", i/100, i, i/100+1)
	}
	if tr, _ := read(t, string(text), ingest.Options{}); len(tr.Tracks) != lives {
		t.Errorf("got %d tracks", len(tr.Tracks))
	}
}

func TestAFileWithNoIDIsOneAvatarOrRefused(t *testing.T) {
	t.Parallel()
	text := func(avatars int, apart float64) string {
		return fileOf("time,wer,x,y", circlers(avatars, 50), func(r row) string { return fmt.Sprintf("%g,%s,%g,%g", r.t+apart*r.z, r.id, r.x, r.y) })
	}
	if tr, _ := read(t, text(1, 0), ingest.Options{}); len(tr.Tracks) != 1 || tr.Samples() != 50 {
		t.Errorf("one avatar gives %s", outline(tr))
	}
	for _, several := range []string{text(2, 0), text(2, 0.01), text(3, 0.01)} {
		_, _, err := ingest.Read(t.Context(), strings.NewReader(several), "f", ingest.Options{})
		checkError(t, err, "f:…--columns id=NAME")
	}
}

func TestOnlyTheBallNeedsAHeight(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"time,id,x,y,z\n0,ann,1,2,\n0,ball,3,4,5\n",
		"time,id,x,y,z\n0,ann,1,NaN,2\n0,ball,3,5,4\n",
		"time,ann_x,ann_y,ball_x,ball_y,ball_z\n0,1,2,3,4,5\n",
	} {
		if tr, _ := read(t, text, ingest.Options{}); !tr.HasZ || fmt.Sprint(tr.Tracks[0].Samples[0].Pos, tr.Tracks[1].Samples[0].Pos) != "{1 2 0} {3 4 5}" {
			t.Errorf("%q gives %v", text, tr.Tracks)
		}
	}
}

func TestTheDeadAreLeftOutHoweverTheyAreMarked(t *testing.T) {
	t.Parallel()
	for header, marks := range map[string][2]string{"is_dead": {"0", "1"}, "Dead": {"", "true"}, "health": {"0.5", "0"}} {
		text := fmt.Sprintf("time,id,x,y,%s\n0,a,5,5,%s\n1,a,0,0,%s\n2,a,0,0,%[2]s\n", header, marks[0], marks[1])
		if tr, summary := read(t, text, ingest.Options{}); outline(tr) != "a: 5; a: 0" || summary.LeftOut.Dead != 1 {
			t.Errorf("%q gives %s", text, outline(tr))
		}
	}
	if tr, _ := read(t, "time,id,x,y,health\n0,a,5,5,0\n", ingest.Options{}); outline(tr) != "a: 5" {
		t.Errorf("no health alone gives %s", outline(tr))
	}
}

func TestALastLineThatIsCutShortIsLeftOut(t *testing.T) {
	t.Parallel()
	var table, lines strings.Builder
	for i := range 30 {
		fmt.Fprintf(&table, "%d,\"a\",1.5,-%d.25\n", i, 100+i/10)
		fmt.Fprintf(&lines, `{"time":%d,"id":"a","x":1,"y":2}`+"\n", i)
	}
	for whole, ends := range map[string][]string{
		"time,id,x,y\n" + table.String():  {"3", `30,"`, `30,"a",1.`, `30,"a",1.5,`, `30,"a",1.5,-`, `30,"a",1.5,-10`, "\x00\x00\x00"},
		lines.String():                    {`{"time":30,"id":"a","x":1,"y":2`},
		combatLog("8/3 20:38:%06.3f", 17): {"8/3 20:3"},
	} {
		want, _ := read(t, whole, ingest.Options{})
		for _, end := range ends {
			if tr, summary := read(t, whole+end, ingest.Options{}); outline(tr) != outline(want) || summary.LeftOut.CutShort != 1 {
				t.Errorf("after %q there are %d samples, and %+v left out", end, tr.Samples(), summary.LeftOut)
			}
		}
	}
}

func TestAClockThatStartsAgainIsRefusedWithItsLine(t *testing.T) {
	t.Parallel()
	rows := circlers(2, 60)
	for _, offset := range []float64{0, 0.013} {
		text := fileOf(plainHeader, rows, row.plain) + fileOf("", rows[:20], func(r row) string { r.t, r.x = r.t+offset, r.x+20; return r.plain() })
		_, _, err := ingest.Read(t.Context(), strings.NewReader(text), "f", ingest.Options{})
		checkError(t, err, "f:122: the clock starts again")
	}
	// The same rows in two interleaved runs are one walk.
	slices.SortStableFunc(rows, func(a, b row) int { return a.tick%2 - b.tick%2 })
	tr, _ := read(t, fileOf(plainHeader, rows, row.plain), ingest.Options{})
	checkTracks(t, tr.Tracks, tracksOf(circlers(2, 60), 2))
}

func TestLinesAreCountedThroughLineBreaksInCells(t *testing.T) {
	t.Parallel()
	for text, want := range map[string]string{
		"time,id,x,y,said\n0,a,1,2,\"a\nb\"\n1,a,one,2,\n":                                        `f:4: "one"`,
		"time,id,x,y,said\n0,a,1,2,\"a\n" + strings.Repeat("1,a,1,2,\n", 200_000):                 "f:2: a quote is not closed",
		indented(`{"players":[{"time":0,"id":1,"x":0,"y":0},{"time":1,"id":1,"x":"one","y":0}]}`): `f:9: "one"`,
	} {
		_, _, err := ingest.Read(t.Context(), strings.NewReader(text), "f", ingest.Options{})
		checkError(t, err, want)
	}
}

func TestSeveralColumnsMayMakeAnID(t *testing.T) {
	t.Parallel()
	const text = "time,team,shirt,x,y\n0,home,7,0,0\n0,away,7,9,9\n0,,ball,5,5\n1,away,7,9,8\n1,home,7,0,1"
	given := ingest.Options{Columns: "id=team,id=shirt"}
	for _, opts := range []ingest.Options{given, {Remembered: &given}} {
		tr, summary := read(t, text, opts)
		var got []string
		for _, track := range tr.Tracks {
			got = append(got, fmt.Sprint(track.ID, ": ", len(track.Samples)))
		}
		if !slices.Equal(got, []string{"away 7: 2", "ball: 1", "home 7: 2"}) || !strings.Contains(summary.Columns, "id=team, id=shirt") {
			t.Errorf("got %q from %s", got, summary.Columns)
		}
	}
}
