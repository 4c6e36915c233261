package field_test

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mlreckon/mlreckon/internal/replication/snapshot/field"
	"github.com/mlreckon/mlreckon/internal/testkit/fieldtest"
)

func TestParse(t *testing.T) {
	for list, want := range map[string]string{
		"pos=2,facing=1.40625":                    "pos=2,facing=1.40625",
		"POS = 2 , Pitch = Angle : 1 ,":           "pos=2,Pitch=angle:1",
		"vel=vector:10,rotation=.25,hp=scalar:1":  "vel=10,rotation=0.25,hp=1",
		"gun=DISCRETE,aim=vector:1,t=rotation:.5": "gun=discrete,aim=vector:1,t=rotation:0.5",
	} {
		fields, err := field.Parse(list)
		if got := field.Format(fields); err != nil || got != want {
			t.Errorf("Parse(%q) = %s, %v; want %s", list, got, err, want)
		}
	}
}

func TestParseNamesTheFault(t *testing.T) {
	for list, want := range map[string]string{
		"":                             "from 1 to 64 fields",
		strings.Repeat("a=1,", 65):     "from 1 to 64 fields",
		strings.Repeat("a", 65) + "=1": "at most 64 bytes",
		"pos":                          "NAME=STEP",
		"pos=1,5":                      "a point in decimals",
		"=1":                           "no name",
		"pos=0":                        "the step must be",
		"hp=NaN":                       "the step must be",
		"facing=200":                   "to 180",
		"pos=fine":                     `"fine" is not a step`,
		"pos=discrete":                 "must be of kind vector",
		"hp=blob:1":                    `"blob" is not a kind`,
		"hp=discrete:1":                "has no step",
		"hp=1,HP=2":                    "twice",
	} {
		if _, err := field.Parse(list); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("Parse(%q) gave %v, want %q", list, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(fieldtest.EveryKind)
	f.Fuzz(func(t *testing.T, list string) {
		fields, err := field.Parse(list)
		if err != nil {
			return
		}
		if again, err := field.Parse(field.Format(fields)); err != nil || !slices.Equal(again, fields) {
			t.Errorf("%v came back as %v, %v", fields, again, err)
		}
		if _, err := field.NewLayout(field.Class{Fields: fields}, false); err != nil {
			t.Error(err)
		}
	})
}

func TestClassAsJSON(t *testing.T) {
	const text = `{"name":"car","fields":[{"name":"pos","kind":"vector","step":2},{"name":"gear","kind":"discrete"}]}`
	var c field.Class
	if err := json.Unmarshal([]byte(text), &c); err != nil {
		t.Fatal(err)
	}
	if got, err := json.Marshal(c); err != nil || string(got) != text {
		t.Errorf("got %s, %v", got, err)
	}
}

func quantise(t *testing.T, l *field.Layout, previous []int32, s field.State) []int32 {
	t.Helper()
	row := make([]int32, l.Width)
	if err := l.Quantise(row, previous, &s); err != nil {
		t.Fatal(err)
	}
	return row
}

func values(v ...float64) field.State { return field.State{Values: v} }

func TestQuantise(t *testing.T) {
	nan := math.NaN()
	l := fieldtest.Layout(t, "pos=2,facing=90,aim=vector:1,pitch=angle:7,gun=discrete", true)
	s := field.State{Facing: -math.Pi / 2, Values: []float64{0.5, -0.5, 9, nan, -7}}
	s.Pos.X, s.Pos.Y = 3, nan
	first := quantise(t, l, nil, s)
	if want := []int32{2, 0, 3, 1, 0, 51, -7}; !slices.Equal(first, want) {
		t.Errorf("at a spawn: got %v, want %v", first, want)
	}
	s = field.State{Facing: nan, Values: []float64{nan, 4, 0, 360, nan}}
	if got, want := quantise(t, l, first, s), []int32{0, 0, 3, 1, 4, 0, -7}; !slices.Equal(got, want) {
		t.Errorf("next: got %v, want %v", got, want)
	}
}

func TestQuantiseRefuses(t *testing.T) {
	for _, c := range []struct {
		list  string
		state field.State
		want  string
	}{
		{"hp=1", values(math.Inf(1)), `"hp": +Inf is out of range`},
		{"hp=0.001", values(3e6), `"hp": 3e+06 is out of range`},
		{"gun=discrete", values(1.5), `"gun": 1.5 is not a whole number`},
		{"rotation=1", values(), `"rotation": [0 0 0 0] is not a rotation`},
		{"hp=1", values(), "take 1 values, not 0"},
	} {
		err := fieldtest.Layout(t, c.list, false).Quantise(make([]int32, 4), nil, &c.state)
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %s", c.list, err, c.want)
		}
	}
}

func TestDraw(t *testing.T) {
	l := fieldtest.Layout(t, "hp=2,pitch=angle:10,roll=angle:10,gun=discrete", false)
	a, b := quantise(t, l, nil, values(10, 170, math.NaN(), 1)), quantise(t, l, nil, values(20, -170, 30, 5))
	for u, want := range map[float64][]float64{
		0:    {10, 170, math.NaN(), 1},
		0.5:  {15, -180, math.NaN(), 1},
		0.75: {17.5, -175, math.NaN(), 1},
		1:    {20, -170, 30, 5},
		2:    {20, -170, 30, 5},
	} {
		var s field.State
		l.Draw(&s, &field.Blend{From: a, To: b, Share: u})
		if slices.Compare(s.Values, want) != 0 {
			t.Errorf("at %v: got %v, want %v", u, s.Values, want)
		}
	}
}

// degreesApart returns the angle between two rotations of length 1.
func degreesApart(a, b []float64) float64 {
	var minus, plus float64
	for i := range a {
		minus, plus = math.Hypot(minus, a[i]-b[i]), math.Hypot(plus, a[i]+b[i])
	}
	return 4 * math.Asin(min(minus, plus)/2) * 180 / math.Pi
}

func TestRotationStaysWithinItsStepAndKeepsItsSign(t *testing.T) {
	const step = 0.23
	l := fieldtest.Layout(t, "turret=rotation:0.23", false)
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		q := []float64{random.NormFloat64(), random.NormFloat64(), random.NormFloat64(), random.NormFloat64()}
		row := quantise(t, l, nil, values(q...))
		length := math.Hypot(math.Hypot(q[0], q[1]), math.Hypot(q[2], q[3]))
		for i := range q {
			q[i] /= -length
		}
		var s field.State
		l.Draw(&s, &field.Blend{From: row, To: row})
		if degreesApart(s.Values, q) > step {
			t.Fatalf("%v was drawn as %v", q, s.Values)
		}
		if opposite := quantise(t, l, row, values(q...)); !slices.Equal(opposite, row) {
			t.Fatalf("%v became %v", row, opposite)
		}
	}
}

func TestRotationTurnsSteadily(t *testing.T) {
	const tolerance = 0.001 // degrees
	l := fieldtest.Layout(t, "turret=rotation:0.0001", false)
	about := func(degrees float64) []float64 {
		sin, cos := math.Sincos(degrees * math.Pi / 360)
		return []float64{0.6 * sin, 0, 0.8 * sin, cos}
	}
	for _, arc := range []float64{0, 3, 40, 179} {
		a, b := quantise(t, l, nil, values(about(100)...)), quantise(t, l, nil, values(about(100+arc)...))
		for _, u := range []float64{0, 0.21, 0.5, 0.9, 1, 2.3} {
			var s field.State
			l.Draw(&s, &field.Blend{From: a, To: b, Share: u})
			if off := degreesApart(s.Values, about(100+min(u, 1)*arc)); !(off < tolerance) {
				t.Errorf("%v of %v degrees is off by %v", u, arc, off)
			}
		}
	}
}

func TestEveryChangeOfAnAngleAddsUp(t *testing.T) {
	for _, turn := range []field.Turn{2, 7, 8} {
		for from := range int32(turn) + 1 {
			for to := range max(int32(turn), from+1) {
				change := turn.Change(from, to)
				if turn.Add(from, change) != to || from < int32(turn) && 2*max(change, -change) > int32(turn) {
					t.Errorf("in a turn of %d, %d to %d is a change of %d", turn, from, to, change)
				}
			}
		}
	}
}
