package learn

import "time"

// Owed returns the work that the time played has not yet paid for. At a slow tick, that is the last snapshot's.
func (l *Learner) Owed() time.Duration { return time.Duration(mostSavings - l.savings) }

// LastFit returns the time of play at which the last fit began.
func (l *Learner) LastFit() time.Duration { return l.roundAt }
