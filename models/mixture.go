package models

import "math"

// The MLP describes an angle as a mixture of wrapped Cauchy peaks, so it can
// say "left or right" where a regression would say "straight on". The peaks
// take the frames in turn, and the network gives three outputs for each.
const (
	peaks          = 8
	outputsPerPeak = 3
	offsetGain     = 0.5 // radians of a peak's centre for each unit of output
)

type peak struct {
	share  float64
	centre float64
	width  float64 // the tangent of a quarter of the angle that holds half the peak
	excess float64 // the part of width that the network controls
}

type mixture [peaks]peak

// newMixture reads a network's outputs. No peak is narrower than a fraction of
// the tolerance, since more precision than that does not raise the hit rate.
func newMixture(out []float32, c *circle, origins *[maxFrames]float64) (m mixture) {
	var total float64
	for k := range m {
		o := out[k*outputsPerPeak:][:outputsPerPeak]
		p := &m[k]
		p.share = boundedExp(o[0])
		// Peaks of one frame start apart, or they would learn the same thing.
		frame := k % c.frames()
		rank := k / c.frames()
		start := float64((rank+1)/2*(1-rank%2*2)) * 0.7
		p.centre = origins[frame] + start + float64(o[1])*offsetGain
		p.excess = 0.2 * boundedExp(o[2])
		p.width = c.Tolerance*0.4 + p.excess
		total += p.share
	}
	for k := range m {
		m[k].share /= total
	}
	return m
}

func boundedExp(x float32) float64 { return math.Exp(min(max(float64(x), -30), 30)) }

// density returns 2π times the density at an angle whose distance from the
// centre has the given cosine.
func (p *peak) density(cos float64) float64 { return 2 * p.width / p.spread(cos) }

func (p *peak) spread(cos float64) float64 { return p.width*p.width*(1+cos) + (1 - cos) }

// loss returns the negative log likelihood of angle, and writes its gradient by
// the network's outputs.
func (m *mixture) loss(angle float64, grad []float32) float64 {
	var sin, cos, part [peaks]float64
	var likelihood float64
	for k := range m {
		sin[k], cos[k] = math.Sincos(angle - m[k].centre)
		part[k] = m[k].share * m[k].density(cos[k])
		likelihood += part[k]
	}
	for k := range m {
		p := &m[k]
		g := grad[k*outputsPerPeak:][:outputsPerPeak]
		responsibility := part[k] / likelihood
		spread := p.spread(cos[k])
		g[0] = float32(p.share - responsibility)
		g[1] = float32(-responsibility * (1 - p.width*p.width) * sin[k] / spread * offsetGain)
		g[2] = float32(-responsibility * p.excess * (1/p.width - 2*p.width*(1+cos[k])/spread))
	}
	return -math.Log(likelihood)
}

// sectorCentres holds the cosine and sine of each sector's centre.
var sectorCentres = func() (centres [sectors][2]float64) {
	for s := range centres {
		centres[s][1], centres[s][0] = math.Sincos(float64(s) * sectorWidth)
	}
	return centres
}()

// mode returns the angle with the most probability near it.
func (m *mixture) mode(tolerance float64) float64 {
	var b sectorVotes
	for k := range m {
		sin, cos := math.Sincos(m[k].centre)
		for s, centre := range &sectorCentres {
			b[s] += float32(m[k].share * m[k].density(cos*centre[0]+sin*centre[1]))
		}
	}
	angle, _ := b.winner(tolerance)
	return angle
}
