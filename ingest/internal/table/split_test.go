package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

// FuzzSplit checks that splitRecord agrees with encoding/csv, and that openQuote agrees with it.
func FuzzSplit(f *testing.F) {
	for _, seed := range []string{
		"a,b", ",,", ` a , "b,c","d""e",`, `"a`, `"a"b`, `5" gun,x`, `"",""""`, `"a" ,b`, "a,\"b\nc\",d\ne", "5\" gun,\"a\"\"\n",
		strings.Repeat("12.5,-é,,", 20),
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, record string) {
		if strings.TrimLeft(record, " ") == "" || record[0] == '\n' || strings.ContainsFunc(record, func(r rune) bool { return unicode.IsSpace(r) && r != ' ' && r != '\n' }) {
			t.Skip("blank, or has white space that only encoding/csv trims")
		}
		text := []byte(record)
		cells, next, err := splitRecord(nil, text, ',')
		if string(text) != record {
			t.Errorf("%q was changed to %q", record, text)
		}
		if open := openQuote(text[:next], 0, ',') >= 0; open != errors.Is(err, errOpenQuote) && (err == nil || !open) {
			t.Errorf("%q gives %v, but openQuote says %t", record, err, open)
		}
		r := csv.NewReader(strings.NewReader(record))
		r.TrimLeadingSpace = true
		want, wantErr := r.Read()
		if wantErr != nil {
			// splitRecord also takes a quote within a bare cell, and spaces after a closing one.
			if err == nil && !errors.Is(wantErr, csv.ErrBareQuote) && !strings.Contains(record, `" `) {
				t.Errorf("%q gives %q, but encoding/csv gives %v", record, cells, wantErr)
			}
			return
		}
		if err != nil || !slices.EqualFunc(cells, want, func(a []byte, b string) bool { return string(a) == strings.Trim(b, " ") }) {
			t.Errorf("%q gives %q, %v, but encoding/csv gives %q", record, cells, err, want)
		}
	})
}

// BenchmarkSplit shows what splitting and parsing by the standard library would cost.
func BenchmarkSplit(b *testing.B) {
	page := bytes.Repeat([]byte("412.35,1207,-1532.07,88.4,12.25,-2.718\n"), 5000)
	b.Run("ours", func(b *testing.B) {
		var numbers Numbers
		for cells := [][]byte(nil); b.Loop(); {
			for text := page; len(text) > 0; {
				record, next, _ := splitRecord(cells[:0], text, ',')
				cells = record
				text = text[next:]
				for _, cell := range cells {
					_, _ = numbers.Parse(cell, 1)
				}
			}
		}
	})
	b.Run("standard", func(b *testing.B) {
		for b.Loop() {
			r := csv.NewReader(bytes.NewReader(page))
			r.ReuseRecord = true
			for cells, err := r.Read(); !errors.Is(err, io.EOF); cells, err = r.Read() {
				for _, cell := range cells {
					_, _ = strconv.ParseFloat(cell, 64)
				}
			}
		}
	})
}
