package field

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Parse reads a list such as "pos=2,facing=1.40625,pitch=angle:1,health=1,weapon=discrete".
// A field is a scalar unless its name or a prefix to its step gives another kind.
// One that is for the owner only has a first prefix, as in "ammo=owner:discrete".
func Parse(list string) ([]Field, error) {
	var fields []Field
	for item := range strings.SplitSeq(list, ",") {
		item = strings.TrimSpace(item)
		if item == "" {
			continue
		}
		f, err := parseField(item)
		if err != nil {
			return nil, err
		}
		fields = append(fields, f)
	}
	if err := checkFields(fields); err != nil {
		return nil, err
	}
	return fields, nil
}

const ownerPrefix = "owner"

func parseField(item string) (Field, error) {
	name, step, ok := strings.Cut(item, "=")
	if !ok {
		return Field{}, fmt.Errorf("field %q: write NAME=STEP, NAME=KIND:STEP or NAME=discrete, with a point in decimals", item)
	}
	name, step = strings.TrimSpace(name), strings.TrimSpace(step)
	if lower := strings.ToLower(name); roleKinds[lower] != 0 {
		name = lower
	}
	f := Field{Name: name, Kind: impliedKind(name)}
	if prefix, rest, ok := strings.Cut(step, ":"); ok && strings.EqualFold(strings.TrimSpace(prefix), ownerPrefix) {
		f.OwnerOnly = true
		step = strings.TrimSpace(rest)
	}
	if strings.EqualFold(step, Discrete.String()) {
		f.Kind = Discrete
		return f, nil
	}
	if kind, rest, ok := strings.Cut(step, ":"); ok {
		if err := f.Kind.UnmarshalText([]byte(strings.TrimSpace(kind))); err != nil {
			return Field{}, fmt.Errorf("field %q: %w", name, err)
		}
		if f.Kind == Discrete {
			return Field{}, fmt.Errorf("field %q: a discrete field has no step", name)
		}
		step = strings.TrimSpace(rest)
	}
	if f.Kind == 0 {
		return Field{}, fmt.Errorf("field %q: write %.3s=%s for the entity's own, or %s=scalar:%s for a column of that name", name, strings.ToLower(name), step, name, step)
	}
	var err error
	f.Step, err = strconv.ParseFloat(step, 64)
	if err != nil {
		return Field{}, fmt.Errorf("field %q: %q is not a step: write a number, KIND:NUMBER or discrete", name, step)
	}
	return f, nil
}

// impliedKind returns 0 for a name that is probably meant as pos or vel.
func impliedKind(name string) Kind {
	if strings.EqualFold(name, "position") || strings.EqualFold(name, "velocity") {
		return 0
	}
	return cmp.Or(roleKinds[name], Scalar)
}

// Format returns the list that [Parse] reads as these fields.
func Format(fields []Field) string {
	items := make([]string, len(fields))
	for i, f := range fields {
		items[i] = f.String()
	}
	return strings.Join(items, ",")
}

// String returns the field as it is written in a list, such as "pitch=angle:1".
func (f Field) String() string {
	step := strconv.FormatFloat(f.Step, 'g', -1, 64)
	start := f.Name + "="
	if f.OwnerOnly {
		start += ownerPrefix + ":"
	}
	switch f.Kind {
	case Discrete:
		return start + f.Kind.String()
	case impliedKind(f.Name):
		return start + step
	default:
		return start + f.Kind.String() + ":" + step
	}
}

// Has reports whether one of the fields has this name.
func Has(fields []Field, name string) bool {
	return slices.ContainsFunc(fields, func(f Field) bool { return f.Name == name })
}
