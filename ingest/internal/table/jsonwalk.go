package table

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// avatarKeys are known to hold avatars: in an array, by id in an object or, for a ball, alone.
var avatarKeys = strings.Fields("players entities avatars actors agents units characters cars vehicles bots tracks home away ball puck")

// A jsonPlace is where an object stands in its document.
type jsonPlace struct {
	key    string // of the list that holds it, or else its own, in lower case
	list   string // the list's key with any before it, as in home.players
	alone  bool   // it is in no list, as a ball is
	within bool   // an object round it has a position
	depth  int
}

// A jsonObject is the values of an object, after those of the objects that it lies in.
type jsonObject struct {
	jsonPlace
	fields    []jsonField
	inherited int       // how many of the fields are not its own
	x         jsonField // of its own position, if it has one
	index     int       // of its first byte
	unlisted  []string
}

type jsonField struct{ key, text string }

func (o *jsonObject) own() []jsonField { return o.fields[o.inherited:] }
func (o *jsonObject) placed() bool     { return o.x.key != "" }

// shape returns the object's own keys, in an order that does not depend on the file's.
func (o *jsonObject) shape() string {
	var keys []string
	for _, f := range o.own() {
		keys = append(keys, f.key)
	}
	slices.Sort(keys)
	return strings.Join(keys, ",")
}

// A jsonWalker visits objects and those in their lists: so frames give their players, and tracks their samples.
type jsonWalker struct {
	hints      Hints
	visit      func(*jsonObject) error
	visitAlone bool // also visit the objects with a position that are in no list
	object     jsonObject
	isPosition map[string]bool // remembers the hint, which is slow
}

// A jsonList is an array of objects, or an object that holds them by id.
type jsonList struct {
	key, path string
	items     gjson.Result
}

const maxJSONDepth = 12

func newJSONWalker(hints Hints, visitAlone bool, visit func(*jsonObject) error) *jsonWalker {
	return &jsonWalker{hints: hints, visit: visit, visitAlone: visitAlone, isPosition: map[string]bool{}}
}

func (w *jsonWalker) walk(value gjson.Result) error { return w.descend(value, jsonPlace{}) }

// forEach stops at the first error. The key of an array's item is "".
func forEach(parent gjson.Result, use func(key string, item gjson.Result) error) (err error) {
	parent.ForEach(func(key, item gjson.Result) bool {
		err = use(key.Str, item)
		return err == nil
	})
	return err
}

// descend visits an object, or the objects of an array.
func (w *jsonWalker) descend(value gjson.Result, at jsonPlace) error {
	at.depth++
	switch {
	case at.depth > maxJSONDepth || value.Type != gjson.JSON:
		return nil
	case value.IsArray() && !at.alone:
		return forEach(value, func(_ string, item gjson.Result) error { return w.descend(item, at) })
	}
	o := &w.object
	inherited := len(w.object.fields)
	defer func() { o.fields = o.fields[:inherited] }()
	lists := w.flatten("", value, 3, nil)
	o.jsonPlace = at
	o.inherited = inherited
	o.index = value.Index
	o.x = w.findX(o.own())
	placed := o.placed()
	if at.alone && !placed { // its lists are those of the object round it
		o.fields = o.fields[:inherited]
		return w.descendAlone(value, at)
	}
	if err := w.visit(o); err != nil || at.alone || placed && lists == nil {
		return err
	}

	// The ids of the objects within will hide this one, which may be a match's.
	if i := slices.IndexFunc(o.own(), isIDField); i >= 0 && at.key != "" && lists != nil {
		owner := strings.TrimSuffix(strings.Replace(at.key, "ches", "ch", 1), "s")
		o.fields = append(o.fields, jsonField{owner + ".id", o.own()[i].text})
	}
	at.within = at.within || placed
	if w.visitAlone && !placed {
		if err := w.descendAlone(value, at); err != nil {
			return err
		}
	}
	for _, list := range lists {
		at.key = list.key
		at.list = list.path
		if err := forEach(list.items, func(id string, item gjson.Result) error { return w.descendNamed(id, item, at) }); err != nil {
			return err
		}
	}
	return nil
}

// descendAlone looks for positions among the values of parent that are not lists.
func (w *jsonWalker) descendAlone(parent gjson.Result, at jsonPlace) error {
	return forEach(parent, func(key string, value gjson.Result) error {
		if key == "" || value.Type != gjson.JSON || isList(key, value) || value.IsArray() && !isAvatarKey(key) {
			return nil
		}
		return w.descendNamed(key, value, jsonPlace{key: strings.ToLower(key), alone: true, within: at.within, depth: at.depth})
	})
}

// descendNamed names an object after the key that it stands under, and hides the id of its frame.
func (w *jsonWalker) descendNamed(name string, value gjson.Result, at jsonPlace) error {
	o := &w.object
	before := len(w.object.fields)
	if name != "" {
		if slices.ContainsFunc(o.fields, isIDField) {
			o.fields = append(o.fields, jsonField{"id", ""})
		}
		o.fields = append(o.fields, jsonField{"name", name})
	}
	err := w.descend(value, at)
	o.fields = o.fields[:before]
	return err
}

func isIDField(f jsonField) bool { return f.key == "id" }

func (w *jsonWalker) findX(fields []jsonField) jsonField {
	for _, f := range fields {
		is, seen := w.isPosition[f.key]
		if !seen {
			is = w.hints.IsPosition(f.key)
			w.isPosition[f.key] = is
		}
		if is {
			return f
		}
	}
	return jsonField{}
}

// flatten adds an object's values to the fields, and its lists to lists. Each of "pos":{"x":1},
// "pos":[1,2,3] and "pos":"(1, 2, 3)" gives the key pos.x, and a fourth element is pos.w.
func (w *jsonWalker) flatten(prefix string, parent gjson.Result, depth int, lists []jsonList) []jsonList {
	unused := axes
	isArray := parent.IsArray()
	parent.ForEach(func(key, value gjson.Result) bool {
		name := key.Str
		if isArray {
			name = unused[:1]
			unused = unused[1:]
		}
		switch {
		case value.Type == gjson.String && startsLikeAVector(value.Str):
			w.addVector(prefix+name, value.Str)
		case value.Type == gjson.String || value.Type == gjson.Null:
			w.object.fields = append(w.object.fields, jsonField{prefix + name, value.Str})
		case value.Type != gjson.JSON: // as written, since a 64-bit id does not fit a float
			w.object.fields = append(w.object.fields, jsonField{prefix + name, value.Raw})
		case isList(name, value):
			lists = append(lists, jsonList{strings.ToLower(name), prefix + name, value})
		case depth > 1:
			lists = w.flatten(prefix+name+".", value, depth-1, lists)
		}
		return unused != ""
	})
	return lists
}

// addVector adds a field for each element or, if text is no vector after all, one for the text.
func (w *jsonWalker) addVector(key, text string) {
	elements := vectorIn(key, []byte(text), w.hints.Known)
	if elements == nil {
		w.object.fields = append(w.object.fields, jsonField{key, text})
	}
	for i, element := range elements {
		w.object.fields = append(w.object.fields, jsonField{key + "." + axes[i:i+1], string(element)})
	}
}

func isAvatarKey(key string) bool {
	return slices.ContainsFunc(avatarKeys, func(name string) bool { return strings.EqualFold(name, key) })
}

func isList(key string, value gjson.Result) bool {
	if value.IsArray() {
		return strings.HasPrefix(strings.TrimLeft(value.Raw, "[ \t\r\n"), "{")
	}
	byID := isAvatarKey(key) && !strings.EqualFold(key, "ball") && !strings.EqualFold(key, "puck")
	value.ForEach(func(_, item gjson.Result) bool {
		byID = byID && item.Type == gjson.JSON
		return byID
	})
	return byID
}
