package table

import (
	"encoding/csv"
	"errors"
	"slices"
	"strings"
	"testing"
)

// FuzzSplit checks that splitCells agrees with encoding/csv on every line that it reads.
func FuzzSplit(f *testing.F) {
	for _, seed := range []string{"a,b", ",,", ` a , "b,c","d""e",`, `"a`, `"a"b`, `5" gun,x`, `"",""""`, `"a" ,b`, strings.Repeat("12.5,-é,,", 20)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, line string) {
		if line == "" || strings.ContainsAny(line, "\r\n") || strings.Join(strings.Fields(line), "") != strings.ReplaceAll(line, " ", "") {
			t.Skip("not one line, or has white space that only encoding/csv trims")
		}
		text := []byte(line)
		cells, err := splitCells(nil, text, ',')
		if string(text) != line {
			t.Errorf("%q was changed to %q", line, text)
		}
		r := csv.NewReader(strings.NewReader(line))
		r.TrimLeadingSpace = true
		want, wantErr := r.Read()
		if wantErr != nil {
			// splitCells also takes a quote within a bare cell, and spaces after a closing one.
			if err == nil && !errors.Is(wantErr, csv.ErrBareQuote) && !strings.Contains(line, `" `) {
				t.Errorf("%q gives %q, but encoding/csv gives %v", line, cells, wantErr)
			}
			return
		}
		if err != nil || !slices.EqualFunc(cells, want, func(a []byte, b string) bool { return string(a) == strings.Trim(b, " ") }) {
			t.Errorf("%q gives %q, %v, but encoding/csv gives %q", line, cells, err, want)
		}
	})
}
