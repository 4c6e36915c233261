package ingest

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/mlreckon/mlreckon/ingest/internal/schema"
	"github.com/mlreckon/mlreckon/ingest/internal/units"
)

// Options say how to read a layout. The zero value recognises all that it
// safely can. [Options.Flags] defines their flags.
type Options struct {
	Columns     string  `json:"columns,omitempty"`      // ROLE=NAME pairs, split by commas; the name "-" is no column
	Where       string  `json:"where,omitempty"`        // NAME=VALUE: read only the rows that match
	TickRate    float64 `json:"tick_rate,omitempty"`    // times are ticks, this many a second
	TimeUnit    string  `json:"time_unit,omitempty"`    // s, ms, us or ns
	AngleUnit   string  `json:"angle_unit,omitempty"`   // radians or degrees
	AngleAxes   string  `json:"angle_axes,omitempty"`   // "+z+x" is from +z towards +x, in the file's axes
	Up          string  `json:"up,omitempty"`           // y or z
	DecimalMark string  `json:"decimal_mark,omitempty"` // point or comma
	Repeats     string  `json:"repeats,omitempty"`      // first or last: which of two positions at one time to keep
	Clock       string  `json:"clock,omitempty"`        // up or down: which way the clock counts
	Parts       string  `json:"parts,omitempty"`        // join or separate: whether a folder's files are one table
	Lists       string  `json:"lists,omitempty"`        // the JSON keys that hold avatars, split by commas

	// Extra asks for further columns, which become [trace.Trace.Columns]. No flag sets it.
	Extra []Extra `json:"-"`
	// KeepVel keeps the file's velocities even if dead reckoning does better without
	// them, for a caller that replicates them as a field. No flag sets it.
	KeepVel bool `json:"-"`
	// NeedFacing refuses a file with no column for the facing. No flag sets it.
	NeedFacing bool `json:"-"`
	// Remembered holds the options that a model was trained with. They settle what
	// these and a file's own evidence leave open, and overrule neither.
	Remembered *Options `json:"remembered,omitempty"`
}

// An Extra is a further column to read: a Name, and whether it is Discrete.
//
// An empty cell repeats the avatar's last value, or is 0 before any. True and
// false are 1 and 0. In a discrete column, text and whole numbers outside int32
// become small positive codes, in order of first appearance. A rotation is the
// four columns qx, qy, qz and qw, which are also found as rotation_x and the like.
// It is turned to have z up, as the position is, and so is a vector such as spin_x, spin_y and spin_z.
type Extra = schema.Extra

// Flags defines the command-line flags that set o.
func (o *Options) Flags(fs *flag.FlagSet) {
	fs.StringVar(&o.Columns, "columns", "", "which column is which, as `ROLE=NAME,...`; the roles are "+strings.Join(schema.RoleNames[:], ", "))
	fs.StringVar(&o.Where, "where", "", "read only the rows with `COLUMN=VALUE`")
	fs.Func("tick-rate", "times are ticks, `N` a second", func(text string) (err error) {
		o.TickRate, err = strconv.ParseFloat(text, 64)
		if err != nil || o.TickRate == 0 {
			return errors.New("want a positive number")
		}
		return nil
	})
	fs.StringVar(&o.TimeUnit, "time-unit", "", "the `UNIT` of times: s, ms, us or ns")
	fs.StringVar(&o.AngleUnit, "angle-unit", "", "the `UNIT` of facing: radians or degrees")
	fs.StringVar(&o.AngleAxes, "angle-axes", "", "the `AXES` of facing: +z+x is from +z towards +x")
	fs.StringVar(&o.Up, "up", "", "the `AXIS` that points up: y or z")
	fs.StringVar(&o.DecimalMark, "decimal-mark", "", "the decimal `MARK` of numbers: point or comma")
	fs.StringVar(&o.Repeats, "repeats", "", "of two positions for one avatar and time, `WHICH` to keep: first or last")
	fs.StringVar(&o.Clock, "clock", "", "the `WAY` that the clock counts: up or down")
	fs.StringVar(&o.Parts, "parts", "", "`HOW` to read a folder's files: join them into one table, or keep them separate")
	fs.StringVar(&o.Lists, "lists", "", "the `KEY,...` under which JSON holds avatars")
}

// Or returns o, with whatever it leaves unset taken from saved, as if it had been given.
func (o Options) Or(saved Options) Options {
	if o.TickRate == 0 && o.TimeUnit == "" {
		o.TickRate, o.TimeUnit = saved.TickRate, saved.TimeUnit
	}
	o.Columns = cmp.Or(o.Columns, saved.Columns)
	o.Where = cmp.Or(o.Where, saved.Where)
	o.AngleUnit = cmp.Or(o.AngleUnit, saved.AngleUnit)
	o.AngleAxes = cmp.Or(o.AngleAxes, saved.AngleAxes)
	o.Up = cmp.Or(o.Up, saved.Up)
	o.DecimalMark = cmp.Or(o.DecimalMark, saved.DecimalMark)
	o.Repeats = cmp.Or(o.Repeats, saved.Repeats)
	o.Clock = cmp.Or(o.Clock, saved.Clock)
	o.Parts = cmp.Or(o.Parts, saved.Parts)
	o.Lists = cmp.Or(o.Lists, saved.Lists)
	return o
}

var levelAxes = regexp.MustCompile(`^([-+]x[-+][yz]|[-+][yz][-+]x)$`)

// Validate reports the first option that no file could satisfy.
func (o Options) Validate() error {
	for _, choice := range []struct {
		flag, value string
		allowed     []string
	}{
		{"time-unit", o.TimeUnit, []string{"s", "ms", "us", "ns"}},
		{"angle-unit", o.AngleUnit, []string{"radians", "degrees"}},
		{"up", o.Up, []string{"y", "z"}},
		{"decimal-mark", o.DecimalMark, []string{"point", "comma"}},
		{"repeats", o.Repeats, []string{"first", "last"}},
		{"clock", o.Clock, []string{"up", "down"}},
		{"parts", o.Parts, []string{"join", "separate"}},
	} {
		if choice.value != "" && !slices.Contains(choice.allowed, choice.value) {
			return fmt.Errorf("--%s is %q: want one of %s", choice.flag, choice.value, strings.Join(choice.allowed, ", "))
		}
	}
	switch {
	case o.TickRate != 0 && !(o.TickRate >= 0.001 && o.TickRate <= 1e9):
		return fmt.Errorf("--tick-rate is %g: want from 0.001 to 1e+09 ticks a second", o.TickRate)
	case o.TickRate != 0 && o.TimeUnit != "":
		return errors.New("give --tick-rate or --time-unit, not both")
	case o.Where != "" && !strings.Contains(o.Where, "="):
		return fmt.Errorf("--where is %q: want COLUMN=VALUE", o.Where)
	case o.AngleAxes != "" && !levelAxes.MatchString(o.AngleAxes):
		return fmt.Errorf("--angle-axes is %q: want the two level axes with their signs, such as +x+y or +z-x", o.AngleAxes)
	}
	_, err := o.choices()
	return err
}

func (o Options) choices() (schema.Choices, error) {
	c := schema.Choices{Where: o.Where, Ticks: o.TickRate != 0, Extra: o.Extra, NeedFacing: o.NeedFacing}
	for key := range strings.FieldsFuncSeq(o.Lists, func(r rune) bool { return r == ',' }) {
		c.Lists = append(c.Lists, strings.ToLower(strings.TrimSpace(key)))
	}
	for pair := range strings.FieldsFuncSeq(o.Columns, func(r rune) bool { return r == ',' }) {
		key, name, _ := strings.Cut(pair, "=")
		r := slices.Index(schema.RoleNames[:], strings.ToLower(strings.TrimSpace(key)))
		name = strings.TrimSpace(name)
		if r < 0 || name == "" {
			return c, fmt.Errorf("--columns has %q: want ROLE=NAME, where the roles are %s", pair, strings.Join(schema.RoleNames[:], ", "))
		}
		switch earlier := c.Columns[r]; {
		case schema.Role(r) == schema.World:
			c.Worlds = append(c.Worlds, name)
		case schema.Role(r) == schema.ID && earlier != "":
			c.IDPrefix = append(c.IDPrefix, earlier)
		}
		c.Columns[r] = name
	}
	if o.Remembered != nil {
		remembered, err := o.Remembered.choices()
		c.Remembered = &remembered
		return c, err
	}
	return c, nil
}

func (o Options) unitFlags() units.Flags {
	return units.Flags{TickRate: o.TickRate, TimeUnit: o.TimeUnit, Up: o.Up, AngleUnit: o.AngleUnit, AngleAxes: o.AngleAxes}
}
