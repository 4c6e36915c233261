package wire

// MaxShapes is the most shapes that a [Format] holds.
const MaxShapes = 16

// ShapeLegs is the number of straight legs in a shape.
const ShapeLegs = 7

// LegStarts holds when each leg of a shape starts, in its beats. The last leg has no end.
var LegStarts = [ShapeLegs]float64{0, 1, 2, 3, 5, 8, 13}

// FullPace is the pace of a leg that keeps the velocity as it is.
const FullPace = 64

// Paces gives the velocity on each leg after the first, relative to the first:
// ahead and to the left, in 64ths.
type Paces [ShapeLegs - 1][2]int8

// A Shape is a course that turns, brakes or stops, at any speed and heading.
// The climb keeps its slope. The zero Shape is none.
type Shape struct {
	Beat  float32 // seconds
	Paces Paces
}

// offset returns how far an avatar that sets off at vel has gone after t seconds.
func (s *Shape) offset(vel Vec, t float64) Vec {
	beats := t / float64(s.Beat)
	course := rotor{re: FullPace * min(beats, 1)}
	length := course.re
	for leg := 1; leg < ShapeLegs && beats > LegStarts[leg]; leg++ {
		span := beats
		if leg+1 < ShapeLegs && span > LegStarts[leg+1] {
			span = LegStarts[leg+1]
		}
		span -= LegStarts[leg]
		pace := Vec{X: float64(s.Paces[leg-1][0]), Y: float64(s.Paces[leg-1][1])}
		course = rotor{course.re + mul(pace.X, span), course.im + mul(pace.Y, span)}
		if vel.Z != 0 {
			length += mul(planarSpeed(pace), span)
		}
	}
	unit := float64(s.Beat) / FullPace
	d := course.times(rotor{vel.X, vel.Y})
	return Vec{mul(d.re, unit), mul(d.im, unit), mul(mul(length, vel.Z), unit)}
}

// A ShapeTable holds the shapes that the updates of a connection choose among.
// If it has any, every moving update follows one. The first are cheapest to name.
type ShapeTable struct {
	Beat  float32
	Count uint8
	Paces [MaxShapes]Paces
}

// index returns the place of a shape in the table, or 0 if it has none.
func (t *ShapeTable) index(s *Shape) uint8 {
	for i := range t.Count {
		if t.Paces[i] == s.Paces {
			return i
		}
	}
	return 0
}

func (t *ShapeTable) write(w *bitWriter) {
	w.put(uint64(t.Count), 8)
	if t.Count > 0 {
		w.putFloat(t.Beat)
	}
	for _, paces := range t.Paces[:t.Count] {
		for _, pace := range paces {
			w.put(uint64(uint8(pace[0]))|uint64(uint8(pace[1]))<<8, 16)
		}
	}
}

func (t *ShapeTable) read(r *bitReader) {
	if t.Count = uint8(r.take(8)); t.Count > MaxShapes {
		r.bad = true
		return
	}
	if t.Count > 0 {
		t.Beat = r.takeFloat()
	}
	for i := range t.Count {
		for leg := range t.Paces[i] {
			t.Paces[i][leg] = [2]int8{int8(r.take(8)), int8(r.take(8))}
		}
	}
}
