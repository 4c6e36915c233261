package field

// Columns returns the columns of a trace that hold the field, beyond those of its position, velocity and facing.
func (f Field) Columns() []string {
	switch {
	case f.Name == RotationName:
		return []string{"qx", "qy", "qz", "qw"}
	case f.HasMember():
		return nil
	case f.Kind.Values() == 1:
		return []string{f.Name}
	}
	return []string{f.Name + "_x", f.Name + "_y", f.Name + "_z", f.Name + "_w"}[:f.Kind.Values()]
}

// Places says where the values of a [State] lie among a trace's columns.
type Places struct{ Rotation, Values []int }

// Locate gives each column of the fields in turn to find, which returns its place.
func Locate(fields []Field, find func(f Field, column string) int) (p Places) {
	for _, f := range fields {
		places := &p.Values
		if f.HasMember() {
			places = &p.Rotation
		}
		for _, column := range f.Columns() {
			*places = append(*places, find(f, column))
		}
	}
	return p
}
