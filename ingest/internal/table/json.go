package table

import (
	"bytes"
	"encoding/json"
	"errors"
	"regexp"
	"slices"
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
	if ok = gjson.ValidBytes(line); !ok {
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
	survey := jsonSurvey{}
	w := newJSONWalker(hints, survey.add)
	for _, line := range text.head.lines() {
		if value, ok := parseLine(line); ok { // a bad line is reported when it is read
			_ = w.walk(value) // add cannot fail
		}
	}
	columns := survey.columns(hints)
	p.Format, p.Header, text.limit = "JSON Lines", columns.header, maxLine
	if columns.main.container != "" && len(bytes.TrimSpace(text.head.Bytes())) == len(first) {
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
	w := newJSONWalker(c.hints, func(o *jsonObject) error {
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
	first, whole := text.head.first, text.head.Bytes()
	if !json.Valid(whole) {
		whole = withoutNaN(whole)
		if cause, bad := errors.AsType[*json.SyntaxError](json.Unmarshal(whole, new(struct{}))); bad {
			return Errorf(first+bytes.Count(whole[:max(cause.Offset-1, 0)], []byte{'\n'}), "neither a JSON document nor JSON Lines: %w", cause)
		}
	}
	document := string(whole)
	survey := jsonSurvey{}
	_ = newJSONWalker(hints, survey.add).walk(gjson.Parse(document)) // add cannot fail
	columns := survey.columns(hints)
	p.Format, p.Header, p.size = "JSON", columns.header, int64(len(document))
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
		someRows, theirLines := rows, lines
		rows, lines, p.done = nil, nil, int64(at)
		return emit(func(use RowFunc) (err error) {
			for i := 0; i < len(someRows) && err == nil; i++ {
				err = use(theirLines[i], someRows[i])
			}
			return err
		})
	}
	err := newJSONWalker(columns.hints, func(o *jsonObject) error {
		cells := make([][]byte, len(columns.header))
		if !columns.fill(cells, o) {
			return nil
		}
		line += strings.Count(document[min(at, o.index):o.index], "\n") - strings.Count(document[o.index:max(at, o.index)], "\n")
		if rows, lines, at = append(rows, cells), append(lines, line), o.index; len(rows)*len(cells) < 8*blockRows {
			return nil
		}
		return flush()
	}).walk(gjson.Parse(document))
	if err != nil {
		return err
	}
	return flush()
}

// A jsonSurvey notes what the objects under each key hold, to tell which are the rows.
type jsonSurvey []*jsonKind

type jsonKind struct {
	container    string
	keys         []string
	has          map[string]bool
	shape        string // the first object's own keys
	placed, wide int    // counts of objects with a position, and with keys like home_1_x
}

func (s *jsonSurvey) add(o *jsonObject) error {
	const maxKinds, maxKeys = 1000, 20_000
	i := slices.IndexFunc(*s, func(k *jsonKind) bool { return k.container == o.container })
	if i < 0 && len(*s) == maxKinds {
		return nil
	} else if i < 0 {
		i, *s = len(*s), append(*s, &jsonKind{container: o.container, has: map[string]bool{}})
	}
	kind := (*s)[i]
	for _, f := range o.fields {
		if !kind.has[f.key] && len(kind.keys) < maxKeys {
			kind.has[f.key], kind.keys = true, append(kind.keys, f.key)
		}
	}
	if o.placed {
		if kind.placed++; kind.shape == "" {
			kind.shape = o.shape()
		}
	} else if slices.ContainsFunc(o.own(), func(f jsonField) bool { return endsInX(f.key) }) {
		kind.wide++
	}
	return nil
}

func endsInX(key string) bool { return strings.HasSuffix(key, "x") || strings.HasSuffix(key, "X") }

// jsonColumns make rows of the most common kind of object with a position, and of
// those like it. Others, such as shots and spawn points, are passed over.
type jsonColumns struct {
	hints  Hints
	main   jsonKind
	header []string
	index  map[string]int
}

func (s jsonSurvey) columns(hints Hints) *jsonColumns {
	c := &jsonColumns{hints: hints, index: map[string]int{}}
	rank := func(k *jsonKind) []int {
		if slices.Contains(avatarContainers, k.container) {
			return []int{k.placed, k.placed, k.wide}
		}
		return []int{0, k.placed, k.wide}
	}
	if len(s) > 0 {
		c.main = *slices.MaxFunc(s, func(a, b *jsonKind) int { return slices.Compare(rank(a), rank(b)) })
	}
	for _, kind := range s {
		for _, key := range kind.keys {
			if _, seen := c.index[key]; !seen && c.takes(kind.container, kind.placed > 0, func() string { return kind.shape }) {
				c.index[key], c.header = len(c.header), append(c.header, key)
			}
		}
	}
	return c
}

func (c *jsonColumns) takes(container string, placed bool, shape func() string) bool {
	return container == c.main.container || placed && (slices.Contains(avatarContainers, container) || shape() == c.main.shape)
}

// wouldRead reports whether a key that is not in the header has been missed.
func (c *jsonColumns) wouldRead(key string) bool {
	return c.hints.Known(key) || c.main.placed == 0 && endsInX(key)
}

// fill writes o's cells if it is a row, and notes in o the keys that have no column.
func (c *jsonColumns) fill(cells [][]byte, o *jsonObject) bool {
	if !c.takes(o.container, o.placed, o.shape) {
		return false
	}
	for i := range cells {
		cells[i] = cells[i][:0]
	}
	o.unlisted = o.unlisted[:0]
	for _, f := range o.fields {
		if i, listed := c.index[f.key]; listed {
			cells[i] = append(cells[i][:0], f.text...)
		} else if f.text != "" {
			o.unlisted = append(o.unlisted, f.key)
		}
	}
	return true
}
