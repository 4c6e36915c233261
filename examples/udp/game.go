package main

import (
	"math"
	"time"

	"github.com/mlreckon/mlreckon/predictor"
)

// A game returns the avatars that are in play.
type game func(now time.Duration) []predictor.Observation

// runners stands in for a game: three avatars lap round tracks.
func runners(now time.Duration) []predictor.Observation {
	avatars := make([]predictor.Observation, 3)
	for i := range avatars {
		const speed = 5
		radius := 5 * float64(i+1)
		angle := speed * now.Seconds() / radius
		avatars[i] = predictor.Observation{
			ID:     uint64(i),
			Pos:    predictor.Vec{X: radius * math.Cos(angle), Y: radius * math.Sin(angle)},
			Facing: angle + math.Pi/2,
		}
	}
	return avatars
}

// unityRunners is such a game as Unity has it, with y up and yaw in degrees. One runner comes and goes.
func unityRunners(now time.Duration) []predictor.Observation {
	var avatars []predictor.Observation
	for id := range uint64(3) {
		const speed, cycle, stay = 5, 1500 * time.Millisecond, time.Second
		if id == 0 && now%cycle >= stay {
			continue
		}
		radius := 5 * float64(id+1)
		angle := speed * now.Seconds() / radius
		avatars = append(avatars, predictor.Observation{
			ID:     id,
			Pos:    predictor.Vec{X: radius * math.Sin(angle), Z: radius * math.Cos(angle)},
			Facing: angle*180/math.Pi + 90,
		})
	}
	return avatars
}
