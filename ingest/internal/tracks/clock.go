package tracks

import "math/bits"

// MakeTimesRise mends a clock that passes midnight or counts down, and returns which way
// it counts: "up", "down", or "" if the times fall from row to row and no flag says why.
func (s *Store) MakeTimesRise(given, remembered string) (way string) {
	s.passMidnight()
	switch {
	case given != "":
		way = given
	case !s.hasDates() && s.timesFall():
		way = remembered
	default:
		way = "up"
	}
	if way == "down" {
		for i := range s.Samples {
			s.Samples[i].T = 0 - s.Samples[i].T // a minus sign would make -0
		}
	}
	return way
}

func (s *Store) hasDates() bool { return s.Date > 0 && s.Hours == 0 }

// passMidnight moves the times of day that follow midnight to the next day. They are
// those before the first hour with no row, if the hours on both sides of midnight have rows.
func (s *Store) passMidnight() {
	const firstAndLast, hour = 1<<0 | 1<<23, 3600
	emptyHour := bits.TrailingZeros32(^s.Hours)
	if s.Hours&firstAndLast != firstAndLast || emptyHour == 24 {
		return
	}
	for i := range s.Samples {
		if s.Samples[i].T < float64(emptyHour*hour) {
			s.Samples[i].T += 24 * hour
		}
	}
}

// timesFall reports whether avatars' times mostly fall from row to row. The rows must be as in the file.
func (s *Store) timesFall() bool {
	const evidence, fewest = 100_000, 8                          // rows, and falls
	previous := make([]int32, min(len(s.avatars.all), evidence)) // each avatar's last row, counting from 1
	falls, rises := 0, 0
	for i, key := range s.keys[:min(len(s.keys), evidence)] {
		switch before := previous[key] - 1; {
		case before < 0:
		case s.Samples[i].T < s.Samples[before].T:
			falls++
		case s.Samples[i].T > s.Samples[before].T:
			rises++
		}
		previous[key] = int32(i + 1)
	}
	return falls >= fewest && falls > 3*rises
}
