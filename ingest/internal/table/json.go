package table

import (
	"bytes"
	"errors"

	"github.com/tidwall/gjson"
)

func isJSON(head page) bool {
	text := bytes.TrimSpace(head.Bytes())
	return text[0] == '{' || text[0] == '[' && bytes.HasPrefix(bytes.TrimSpace(text[1:]), []byte("{"))
}

type jsonLines struct {
	columns map[string]int // by the keys in the file's first page
	known   func(string) bool
}

func (t *Table) openJSONLines(text *pager, known func(string) bool) error {
	columns := map[string]int{}
	t.Format, t.Blocks = "JSON Lines", text.blocks(jsonLines{columns, known}.split)
	for number, line := range text.head.lines() {
		err := eachValue(line, func(key string, _ gjson.Result) {
			if _, known := columns[key]; !known {
				columns[key], t.Header = len(t.Header), append(t.Header, key)
			}
		})
		if err != nil {
			return lineError{err, number}
		}
	}
	return nil
}

func (j jsonLines) split(p page, use RowFunc) error {
	cells := make([][]byte, len(j.columns))
	ignored := map[string]bool{}
	for number, line := range p.lines() {
		for i := range cells {
			cells[i] = cells[i][:0]
		}
		late := ""
		err := eachValue(line, func(key string, value gjson.Result) {
			i, known := j.columns[key]
			switch {
			case value.Type == gjson.Null:
			case known && value.Type == gjson.String:
				cells[i] = append(cells[i][:0], value.Str...)
			case known: // as written, since a 64-bit id does not fit a float
				cells[i] = append(cells[i][:0], value.Raw...)
			case !ignored[key] && j.known(key):
				late = key
			default:
				ignored[key] = true
			}
		})
		if err != nil {
			return lineError{err, number}
		}
		if late != "" {
			return Errorf(number, "the key %.40q is not in the first lines, which settle the columns: add it to line 1, as null if need be", late)
		}
		if err := use(number, cells); err != nil {
			return err
		}
	}
	return nil
}

// eachValue visits the values of the object on a line. Both "pos":{"x":1} and
// "pos":[1,2,3] give the key pos.x, and a fourth element is pos.w.
func eachValue(line []byte, visit func(key string, value gjson.Result)) error {
	const maxBrackets = 10_000 // the validator recurses
	object := gjson.ParseBytes(line)
	if !object.IsObject() || bytes.Count(line, []byte("["))+bytes.Count(line, []byte("{")) > maxBrackets || !gjson.ValidBytes(line) {
		return errors.New("not one whole JSON object: JSON Lines has one to a line")
	}
	flatten("", object, 3, visit)
	return nil
}

func flatten(prefix string, parent gjson.Result, depth int, visit func(string, gjson.Result)) {
	axes := "xyzw"
	parent.ForEach(func(key, value gjson.Result) bool {
		name := key.Str
		if parent.IsArray() {
			name, axes = axes[:1], axes[1:]
		}
		if value.Type != gjson.JSON {
			visit(prefix+name, value)
		} else if depth > 1 {
			flatten(prefix+name+".", value, depth-1, visit)
		}
		return axes != ""
	})
}
