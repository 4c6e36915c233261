package table

import (
	"math"
	"strconv"
	"strings"
	"testing"
)

// FuzzNumber checks the quick path bit for bit against strconv.
func FuzzNumber(f *testing.F) {
	for seed := range strings.FieldsSeq("0 -0 0.1 -4840.67 1, 0,5 .5 . - 12345678.12345678 1234567.12345678 123456789.5 1.é 999999999999999 0.0000000000001 9007199254740993 1e5 1.2.3 1_0 nan") {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := new(Numbers).Parse([]byte(text + "12345.789")[:len(text)], 1) // with bytes after it, as in a line
		want, wantErr := strconv.ParseFloat(strings.NewReplacer(",", ".", "−", "-").Replace(strings.TrimSpace(text)), 64)
		if err == nil && (wantErr != nil || math.Float64bits(got) != math.Float64bits(want)) {
			t.Errorf("%q gives %v, but strconv gives %v, %v", text, got, want, wantErr)
		}
		if err != nil && wantErr == nil && decimalPattern.MatchString(text) {
			t.Errorf("%q %v, but strconv gives %v", text, err, want)
		}
	})
}
