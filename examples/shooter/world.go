package main

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mlreckon/mlreckon/predictor"
)

const (
	maxHealth   = 3
	hitRadius   = 0.5  // a player is a ball
	rocketSpeed = 15.0 // metres a second
	rocketTicks = 60
)

// A world is the game as the server has it. It knows nothing of connections.
type world struct {
	random  *rand.Rand
	lastID  uint64
	players []*player
	rockets []*rocket

	// What has happened since the server last took it.
	news    []message
	removed []uint64
}

type player struct {
	body
	id      uint64
	name    string
	bot     bool
	aim     aim
	health  int
	spawned bool // since the last observation
}

type rocket struct {
	id, shooter uint64
	pos         vec
	aim         aim
	ticksLeft   int
}

func (w *world) newID() uint64 {
	w.lastID++
	return w.lastID
}

func (w *world) addPlayer(name string) *player {
	p := &player{id: w.newID(), name: name}
	w.spawn(p)
	w.players = append(w.players, p)
	w.news = append(w.news, message{Kind: nameMessage, Player: p.id, Name: name})
	return p
}

func (w *world) addBot(name string) {
	p := w.addPlayer(name)
	p.bot = true
	p.lastInput = w.random.Uint32N(1000) // so that bots do not all fire together
}

func (w *world) removePlayer(p *player) {
	w.players = slices.DeleteFunc(w.players, func(other *player) bool { return other == p })
	w.removed = append(w.removed, p.id)
}

func (w *world) spawn(p *player) {
	outwards := aim{Yaw: 2 * math.Pi * w.random.Float64()}.direction()
	p.pos = onFloor(outwards.Scale(arenaRadius * w.random.Float64()))
	p.health = maxHealth
	p.ammo = maxAmmo
	p.spawned = true
}

// step moves all that clients do not: the rockets and the bots.
func (w *world) step() {
	w.rockets = slices.DeleteFunc(w.rockets, w.fly)
	for _, p := range w.players {
		if !p.bot {
			continue
		}
		var enemies []vec
		for _, other := range w.players {
			if other != p {
				enemies = append(enemies, other.pos)
			}
		}
		w.run(p, steer(p.lastInput+1, p.pos, enemies, launcher), present)
	}
}

// fly moves a rocket on by a tick, and reports whether that is its end.
func (w *world) fly(r *rocket) bool {
	reach := rocketSpeed * tick.Seconds()
	hit := w.strike(r.shooter, r.pos, r.aim.direction(), reach, present)
	r.pos = r.pos.Add(r.aim.direction().Scale(reach))
	r.ticksLeft--
	if hit || r.ticksLeft == 0 {
		w.removed = append(w.removed, r.id)
		return true
	}
	return false
}

// A locator says where a shooter saw a player, if it did.
type locator func(*player) (vec, bool)

func present(p *player) (vec, bool) { return p.pos, true }

// run carries out a player's input.
func (w *world) run(p *player, in input, seen locator) {
	var fired weapon
	p.body, fired = p.run(in)
	p.aim = in.Aim
	if fired == noWeapon {
		return
	}
	w.news = append(w.news, message{Kind: shotMessage, Player: p.id, From: p.pos, Along: p.aim.direction()})
	if fired == rifle {
		w.strike(p.id, p.pos, p.aim.direction(), 2*arenaRadius, seen)
		return
	}
	w.rockets = append(w.rockets, &rocket{id: w.newID(), shooter: p.id, pos: p.pos, aim: p.aim, ticksLeft: rocketTicks})
}

// strike hurts the first player on a line, and reports whether there was one.
func (w *world) strike(shooter uint64, from, along vec, reach float64, seen locator) bool {
	var target *player
	for _, p := range w.players {
		pos, ok := seen(p)
		if !ok || p.id == shooter {
			continue
		}
		offset := pos.Sub(from)
		ahead := offset.Dot(along)
		aside := offset.Sub(along.Scale(ahead)).Norm()
		if ahead >= 0 && ahead <= reach && aside <= hitRadius {
			target = p
			reach = ahead
		}
	}
	if target == nil {
		return false
	}
	w.hurt(shooter, target)
	return true
}

func (w *world) hurt(shooter uint64, target *player) {
	w.news = append(w.news, message{Kind: hitMessage, Player: shooter, Target: target.id})
	target.health--
	if target.health == 0 {
		w.spawn(target)
	}
}

// observe returns the world in its own axes, for a tick of the sender.
func (w *world) observe() []predictor.Observation {
	var all []predictor.Observation
	for _, p := range w.players {
		all = append(all, predictor.Observation{
			ID:         p.id,
			Class:      playerClass,
			Pos:        p.pos,
			Facing:     p.aim.Yaw,
			Rotation:   p.aim.rotation(),
			Teleported: p.spawned,
			Values: []float64{
				healthValue:    float64(p.health),
				ammoValue:      float64(p.ammo),
				lastInputValue: float64(p.lastInput),
			},
		})
		p.spawned = false
	}
	for _, r := range w.rockets {
		all = append(all, predictor.Observation{ID: r.id, Class: rocketClass, Pos: r.pos, Rotation: r.aim.rotation()})
	}
	return all
}
