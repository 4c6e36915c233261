package table

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// avatarContainers are keys known to hold avatars, in an array or by id in an object.
var avatarContainers = strings.Fields("players entities avatars actors agents units characters cars vehicles bots tracks home away ball")

// A jsonObject is the values of an object, after those of the objects that it lies in.
type jsonObject struct {
	fields    []jsonField
	inherited int    // how many of the fields are not its own
	container string // the key of the array that holds it, in lower case
	placed    bool   // it has a position of its own
	index     int    // of its first byte
	unlisted  []string
}

type jsonField struct{ key, text string }

func (o *jsonObject) own() []jsonField { return o.fields[o.inherited:] }

func (o *jsonObject) shape() string {
	var keys []string
	for _, f := range o.own() {
		keys = append(keys, f.key)
	}
	return strings.Join(keys, ",")
}

// A jsonWalker visits objects and, unless they have a position, those in their
// arrays: so frames give their players, and tracks their samples.
type jsonWalker struct {
	hints      Hints
	visit      func(*jsonObject) error
	object     jsonObject
	isPosition map[string]bool // remembers the hint, which is slow
}

// A jsonList is an array of objects, or an object that holds them by id.
type jsonList struct {
	key   string
	items gjson.Result
}

func newJSONWalker(hints Hints, visit func(*jsonObject) error) *jsonWalker {
	return &jsonWalker{hints: hints, visit: visit, isPosition: map[string]bool{}}
}

func (w *jsonWalker) walk(value gjson.Result) error { return w.descend(value, "", 0) }

// descend visits an object, or the objects of an array.
func (w *jsonWalker) descend(value gjson.Result, container string, depth int) (err error) {
	const maxDepth = 12
	if value.IsArray() && depth < maxDepth {
		value.ForEach(func(_, item gjson.Result) bool { err = w.descend(item, container, depth+1); return err == nil })
	}
	if !value.IsObject() || depth >= maxDepth {
		return err
	}
	o, inherited := &w.object, len(w.object.fields)
	defer func() { o.fields = o.fields[:inherited] }()
	lists := w.flatten("", value, 3, nil)
	o.inherited, o.container, o.index = inherited, container, value.Index
	o.placed = slices.ContainsFunc(o.own(), w.holdsPosition)
	if err := w.visit(o); err != nil || o.placed || lists == nil {
		return err
	}

	// The ids of the objects within will hide this one, which may be a match's.
	if i := slices.IndexFunc(o.own(), func(f jsonField) bool { return f.key == "id" }); i >= 0 && container != "" {
		owner := strings.TrimSuffix(strings.Replace(container, "ches", "ch", 1), "s")
		o.fields = append(o.fields, jsonField{owner + ".id", o.own()[i].text})
	}
	if ball := value.Get("ball"); ball.IsObject() {
		err = w.descendNamed("ball", ball, "ball", depth+1)
	}
	for _, list := range lists {
		list.items.ForEach(func(id, item gjson.Result) bool {
			if err == nil {
				err = w.descendNamed(id.Str, item, list.key, depth+1)
			}
			return err == nil
		})
	}
	return err
}

// descendNamed gives an object that stands under its id that id as a name.
func (w *jsonWalker) descendNamed(name string, value gjson.Result, container string, depth int) error {
	before := len(w.object.fields)
	if name != "" {
		w.object.fields = append(w.object.fields, jsonField{"name", name})
	}
	err := w.descend(value, container, depth)
	w.object.fields = w.object.fields[:before]
	return err
}

func (w *jsonWalker) holdsPosition(f jsonField) bool {
	is, seen := w.isPosition[f.key]
	if !seen {
		is = w.hints.IsPosition(f.key)
		w.isPosition[f.key] = is
	}
	return is
}

// flatten adds an object's values to the fields, and its lists to lists. Both
// "pos":{"x":1} and "pos":[1,2,3] give the key pos.x, and a fourth element is pos.w.
func (w *jsonWalker) flatten(prefix string, parent gjson.Result, depth int, lists []jsonList) []jsonList {
	axes, isArray := "xyzw", parent.IsArray()
	parent.ForEach(func(key, value gjson.Result) bool {
		name := key.Str
		if isArray {
			name, axes = axes[:1], axes[1:]
		}
		switch {
		case value.Type == gjson.String || value.Type == gjson.Null:
			w.object.fields = append(w.object.fields, jsonField{prefix + name, value.Str})
		case value.Type != gjson.JSON: // as written, since a 64-bit id does not fit a float
			w.object.fields = append(w.object.fields, jsonField{prefix + name, value.Raw})
		case isList(name, value):
			lists = append(lists, jsonList{strings.ToLower(name), value})
		case depth > 1:
			lists = w.flatten(prefix+name+".", value, depth-1, lists)
		}
		return axes != ""
	})
	return lists
}

func isList(key string, value gjson.Result) bool {
	if value.IsArray() {
		return strings.HasPrefix(strings.TrimLeft(value.Raw, "[ \t\r\n"), "{")
	}
	byID := key != "ball" && slices.ContainsFunc(avatarContainers, func(name string) bool { return strings.EqualFold(name, key) })
	value.ForEach(func(_, item gjson.Result) bool { byID = byID && item.Type == gjson.JSON; return byID })
	return byID
}
