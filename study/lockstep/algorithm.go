package lockstep

// An Algorithm decides when clients speak and when a turn closes.
type Algorithm interface {
	// Polls reports whether a client answers every turn with its input for the
	// next, even if that is empty. If not, it sends each command as it is given.
	Polls() bool
	// Closes reports whether a turn whose time has come may close, now that
	// so many of the room's players have sent input for it.
	Closes(heard, players int) bool
}

// FrameLock waits for every player in every turn, so one slow link holds up the room.
type FrameLock struct{}

// Polls returns true.
func (FrameLock) Polls() bool { return true }

// Closes reports whether all have been heard.
func (FrameLock) Closes(heard, players int) bool { return heard == players }

// GameTurn closes turns on a timer, so a late command joins a later turn.
type GameTurn struct{}

// Polls returns false.
func (GameTurn) Polls() bool { return false }

// Closes returns true.
func (GameTurn) Closes(_, _ int) bool { return true }
