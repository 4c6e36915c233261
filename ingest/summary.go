package ingest

// A Summary says how a file was understood.
type Summary struct {
	Name string `json:"name"`
	Layout
	LeftOut LeftOut `json:"left_out"`
}

// A Layout is what a file's columns were taken to mean.
type Layout struct {
	Format  string `json:"format"`
	Columns string `json:"columns"` // as Options.Columns would choose them
	Time    string `json:"time"`    // the unit, such as "ticks at 64 Hz"
	Facing  string `json:"facing"`  // such as "degrees from +z towards +x", or "none"
	Up      string `json:"up"`      // the file's axis that became z
}

// LeftOut counts the rows that gave no sample, by cause.
type LeftOut struct {
	Repeated    int `json:"repeated"`    // the same avatar, time and position as another
	Conflicting int `json:"conflicting"` // the same avatar and time as another, elsewhere
	Dead        int `json:"dead"`
	Unplaced    int `json:"unplaced"` // with no position
	Filtered    int `json:"filtered"` // by Options.Where
}

// Add takes in the counts of another file.
func (l *LeftOut) Add(other LeftOut) {
	l.Repeated += other.Repeated
	l.Conflicting += other.Conflicting
	l.Dead += other.Dead
	l.Unplaced += other.Unplaced
	l.Filtered += other.Filtered
}
