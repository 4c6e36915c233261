package ingest

import (
	"bytes"
	"errors"

	"github.com/tidwall/gjson"
)

func isJSON(head page) bool {
	text := bytes.TrimSpace(head.text)
	return text[0] == '{' || text[0] == '[' && bytes.HasPrefix(bytes.TrimSpace(text[1:]), []byte("{"))
}

// jsonLines maps the keys in a file's first page to columns.
type jsonLines map[string]int

func openJSONLines(text *pager, head page) (table, error) {
	columns := jsonLines{}
	t := table{format: "JSON Lines", next: text.blocks(columns.split)}
	for number, line := range head.lines() {
		err := eachValue(line, func(key string, _ gjson.Result) {
			if _, known := columns[key]; !known {
				columns[key], t.header = len(t.header), append(t.header, key)
			}
		})
		if err != nil {
			return t, lineError{number, err}
		}
	}
	return t, nil
}

func (columns jsonLines) split(p page, use rowFunc) error {
	cells := make([][]byte, len(columns))
	ignored := map[string]bool{}
	for number, line := range p.lines() {
		for i := range cells {
			cells[i] = cells[i][:0]
		}
		late := ""
		err := eachValue(line, func(key string, value gjson.Result) {
			i, known := columns[key]
			switch {
			case value.Type == gjson.Null:
			case known && value.Type == gjson.String:
				cells[i] = append(cells[i][:0], value.Str...)
			case known: // as written, since a 64-bit id does not fit a float
				cells[i] = append(cells[i][:0], value.Raw...)
			case !ignored[key] && isKnownColumn(key):
				late = key
			default:
				ignored[key] = true
			}
		})
		if err != nil {
			return lineError{number, err}
		}
		if late != "" {
			return errorAt(number, "the key %.40q is not in the first lines, which settle the columns: add it to line 1, as null if need be", late)
		}
		if err := use(number, cells); err != nil {
			return err
		}
	}
	return nil
}

// eachValue visits the values of the object on a line. Both "pos":{"x":1} and
// "pos":[1,2,3] give the key pos.x.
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
	axes := "xyz"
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
