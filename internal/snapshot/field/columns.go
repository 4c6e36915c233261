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
