package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

func isJSON(start []byte) bool {
	rest, isArray := bytes.CutPrefix(bytes.TrimSpace(start), []byte("["))
	return bytes.HasPrefix(rest, []byte("{")) || isArray && bytes.HasPrefix(bytes.TrimSpace(rest), []byte("{"))
}

var errNotJSONLine = errors.New("not one whole JSON object: JSON Lines has one to a line")

// parseLine returns a line's object, or array of them.
func parseLine(line []byte) (_ gjson.Result, ok bool) {
	const maxBrackets = 100_000 // the validator recurses
	if len(line) > maxLine || !isJSON(line) || bytes.Count(line, []byte("["))+bytes.Count(line, []byte("{")) > maxBrackets {
		return gjson.Result{}, false
	}
	ok = gjson.ValidBytes(line)
	if !ok {
		line = withoutNaN(line)
		ok = gjson.ValidBytes(line)
	}
	return gjson.ParseBytes(line), ok
}

var bareNaN = regexp.MustCompile(`([:,\[]\s*)NaN\b`)

// withoutNaN mends what Python writes for a missing number, which is no JSON.
func withoutNaN(text []byte) []byte { return bareNaN.ReplaceAll(text, []byte("${1}null")) }

// openJSON reads JSON Lines if the first line can stand alone, and otherwise one document.
func (p *part) openJSON(text *pager, hints Hints) error {
	first, _ := lineAt(bytes.TrimSpace(text.head.Bytes()), 0)
	if _, ok := parseLine(first); !ok {
		return p.openDocument(text, hints)
	}
	survey, w := newJSONSurvey(hints)
	for _, line := range text.head.lines() {
		if value, ok := parseLine(line); ok { // a bad line is reported when it is read
			_ = w.walk(value) // a survey cannot fail
		}
	}
	columns := survey.columns(p.skipped)
	p.Heading = Heading{Format: "JSON Lines", Header: columns.header, IDsClash: columns.idsClash}
	text.limit = maxLine
	if columns.main.key != "" && len(bytes.TrimSpace(text.head.Bytes())) == len(first) {
		p.Format = "JSON"
	}
	p.read = func(_ []bool, emit func(Block) error) error {
		return text.each(emit, func(next page) (Block, error) {
			return func(use RowFunc) error { return columns.split(next, use) }, nil
		})
	}
	return nil
}

func (c *jsonColumns) split(p page, use RowFunc) error {
	var number int
	cells := newCells(len(c.header))
	ignored := map[string]bool{}
	w := c.walker(func(o *jsonObject) error {
		if !c.fill(cells, o) {
			return nil
		}
		for _, f := range o.unlisted {
			if !ignored[f] && c.wouldRead(f) {
				return Errorf(number, "the key %.40q is not in the first lines, which settle the columns: add it to line 1, as null if need be", f)
			}
			ignored[f] = true
		}
		return use(number, cells)
	})
	var line []byte
	for number, line = range p.lines() {
		value, ok := parseLine(line)
		if !ok {
			return p.fault(number, errNotJSONLine)
		}
		if err := w.walk(value); err != nil {
			return err
		}
	}
	return nil
}

func (p *part) openDocument(text *pager, hints Hints) error {
	if err := text.extend(text.head, maxWhole+1-min(text.head.Len(), maxWhole)); err != nil {
		return err
	}
	if text.head.Len() > maxWhole {
		return errTooLarge
	}
	first := text.head.first
	whole := text.head.Bytes()
	if !json.Valid(whole) {
		whole = withoutNaN(whole)
		if cause, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(whole, new(struct{}))); bad {
			return Errorf(first+bytes.Count(whole[:max(cause.Offset-1, 0)], []byte{'\n'}), "neither a JSON document nor JSON Lines: %w", cause)
		}
	}
	document := string(whole)
	survey, w := newJSONSurvey(hints)
	_ = w.walk(gjson.Parse(document)) // a survey cannot fail
	columns := survey.columns(p.skipped)
	p.Heading = Heading{Format: "JSON", Header: columns.header, IDsClash: columns.idsClash}
	p.size = int64(len(document))
	p.read = func(_ []bool, emit func(Block) error) error { return p.readDocument(document, first, columns, emit) }
	return nil
}

func (p *part) readDocument(document string, line int, columns *jsonColumns, emit func(Block) error) error {
	var (
		rows  [][][]byte
		lines []int
		at    int // the index that is on line
	)
	flush := func() error {
		someRows := rows
		theirLines := lines
		rows = nil
		lines = nil
		p.done = int64(at)
		return emit(func(use RowFunc) (err error) {
			for i := 0; i < len(someRows) && err == nil; i++ {
				err = use(theirLines[i], someRows[i])
			}
			return err
		})
	}
	err := columns.walker(func(o *jsonObject) error {
		cells := make([][]byte, len(columns.header))
		if !columns.fill(cells, o) {
			return nil
		}
		line += strings.Count(document[min(at, o.index):o.index], "\n") - strings.Count(document[o.index:max(at, o.index)], "\n")
		rows = append(rows, cells)
		lines = append(lines, line)
		at = o.index
		if len(rows)*len(cells) < 8*blockRows {
			return nil
		}
		return flush()
	}).walk(gjson.Parse(document))
	if err != nil {
		return err
	}
	return flush()
}
