package predictor

// SetModel replaces the model.
func (s *Sender) SetModel(m *Model) error { return s.setSnapshotModel(m) }
