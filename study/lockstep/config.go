package lockstep

import (
	"fmt"
	"math"
	"time"
)

// Config sets up a study.
type Config struct {
	Clients  int
	Turn     time.Duration
	Duration time.Duration // of the game, if nothing holds it up
	Rate     float64       // commands a minute from each client
	Stalls   int           // of each client's uplink, and as many of its downlink
	Stall    time.Duration // the length of each
	Latency  time.Duration // one way
	Units    int           // of each client, for the comparison with dead reckoning
	Seed     uint64
	// TCP runs the rooms in real time over loopback, in place of the virtual clock.
	TCP bool
}

// PaperConfig returns the paper's experiment.
func PaperConfig() Config {
	return Config{
		Clients: 10, Turn: 100 * time.Millisecond, Duration: time.Hour, Rate: 20,
		Stalls: 10, Stall: time.Second, Units: 100, Seed: 1,
	}
}

const (
	maxDuration = 24 * time.Hour
	maxUnits    = 10_000 // in all
	maxEvents   = 50e6   // turns and commands, as received by all clients
	// These two limits keep the commands given during a stall under MaxCommands.
	maxRate  = 300
	maxDelay = 10 * time.Second
)

func (c Config) validate() error {
	if c.Stall < 0 || c.Stall > maxDelay {
		return fmt.Errorf("a stall must last from 0 to %v, not %v", maxDelay, c.Stall)
	}
	if c.Latency < 0 || c.Latency > maxDelay {
		return fmt.Errorf("latency must be from 0 to %v, not %v", maxDelay, c.Latency)
	}
	if err := c.rules(GameTurn{}).validate(); err != nil {
		return err
	}
	switch {
	case c.Duration < time.Second || c.Duration > maxDuration:
		return fmt.Errorf("duration must be from 1s to %v, not %v", maxDuration, c.Duration)
	case c.window() < c.Duration/2:
		return fmt.Errorf("a duration of %v is too short for turns of %v and a latency of %v", c.Duration, c.Turn, c.Latency)
	case !(c.Rate >= 0 && c.Rate <= maxRate):
		return fmt.Errorf("rate must be from 0 to %d commands a minute, not %v", maxRate, c.Rate)
	case c.Stalls < 0:
		return fmt.Errorf("stalls must not be negative, and is %d", c.Stalls)
	case float64(c.Stalls)*max(c.Stall, time.Millisecond).Seconds() > c.window().Seconds()/2:
		return fmt.Errorf("%d stalls of %v would fill half of a game of %v: ask for fewer or shorter stalls", c.Stalls, c.Stall, c.Duration)
	case c.Units < 1 || c.Units > maxUnits/c.Clients:
		return fmt.Errorf("units must be from 1 to %d for each of %d clients, not %d", maxUnits/c.Clients, c.Clients, c.Units)
	case float64(c.Clients)*(float64(c.turns())+float64(c.Clients*c.commands()+2*c.Stalls)) > maxEvents:
		return fmt.Errorf("the clients would see over %.0f million turns, commands and stalls: ask for a shorter game", maxEvents/1e6)
	}
	return nil
}

// rules allows for the longest chain of stalls, so that nobody is dropped.
func (c Config) rules(algorithm Algorithm) Rules {
	return Rules{Algorithm: algorithm, Players: c.Clients, Turn: c.Turn, Patience: 5*time.Second + 4*(c.Stall+c.Latency)}
}

func (c Config) turns() uint32 { return uint32(c.Duration / c.Turn) }

func (c Config) commands() int { return int(math.Round(c.Rate * c.Duration.Minutes())) }

// window is the time in which commands and stalls fall. It ends early enough
// for every command to be played.
func (c Config) window() time.Duration { return c.Duration - 3*c.Turn - 2*c.Latency }

// isPaper reports whether the paper's figures are for these settings.
func (c Config) isPaper() bool {
	paper := PaperConfig()
	paper.Units = c.Units
	paper.Seed = c.Seed
	paper.TCP = c.TCP
	return c == paper
}
