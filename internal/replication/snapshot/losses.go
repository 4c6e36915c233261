package snapshot

import (
	"math"
	"time"
)

// A lossPattern says how many of a link's packets are lost, and whether they are lost close together.
type lossPattern struct {
	lossCounts
	bursty  bool
	recent  uint8 // a bit for each of the last packets, set if it was lost
	run     int   // losses in a row
	earlier lossCounts
}

type lossCounts struct {
	// Recent sums. A cluster is a pair of losses within a few packets.
	packets, lost, clusters float64
	clean                   int  // packets since the last loss
	everLost                bool // outages aside
}

const (
	// In packets. It takes many to tell 1.5% of loss from 2%, and few to see that losses have begun to come in runs.
	lossMemory, clusterMemory = 3000, 1000
	// A run of losses this long is an outage, which says nothing of the link after it.
	outageRun = 16
	// In their memory, 2% of random loss makes about 1 cluster. In runs of three it makes 16, and 10% of random loss 30.
	calmClusters, burstyClusters, mostClusters = 3, 7, 12
)

func (lp *lossPattern) observe(lost bool) {
	const (
		keep, keepClusters = 1 - 1.0/lossMemory, 1 - 1.0/clusterMemory
		// Runs longer than this add no more clusters, so that one alone never makes a link bursty.
		longestCounted = 4
		// A bad spell counts as no more loss than this, so that it is soon forgotten.
		mostRemembered = 0.03
	)
	if !lost {
		lp.endRun()
		lp.clean++
	} else {
		lp.lengthenRun(1)
		for back := 0; back < 3 && lp.run <= longestCounted; back++ {
			lp.clusters += float64(lp.recent >> back & 1)
		}
		lp.lost++
		lp.clean = 0
		lp.everLost = true
	}
	lp.recent <<= 1
	if lost {
		lp.recent |= 1
	}
	lp.packets = keep*lp.packets + 1
	lp.lost *= keep
	lp.clusters = min(keepClusters*lp.clusters, mostClusters)
	if !lost {
		lp.bursty = lp.clusters > burstyClusters || lp.bursty && lp.clusters > calmClusters
	}
	if lp.bursty {
		lp.lost = min(lp.lost, mostRemembered*lp.packets)
	}
}

// startOutage says that a window has passed with no ack. Few packets are sent then, so the run alone would not show it.
func (lp *lossPattern) startOutage() { lp.lengthenRun(outageRun) }

func (lp *lossPattern) lengthenRun(packets int) {
	if lp.run == 0 {
		lp.earlier = lp.lossCounts
	}
	lp.run += packets
}

func (lp *lossPattern) endRun() {
	if lp.run >= outageRun {
		lp.lossCounts = lp.earlier
		lp.recent = 0
	}
	lp.run = 0
}

// parts returns into how many parts parity should deal a body, or 0 for no parity.
// It reports false if a chain would stall too often on this link.
//
// A lone loss is repaired as many packets later as there are parts. The view delay covers one,
// and the rest is bridged by extrapolation, which shows if it is much over 100 ms.
func (lp *lossPattern) parts(period time.Duration) (parts int, ok bool) {
	const (
		// A link goes without parity after this many packets with no loss. One that has lost some must prove more.
		neverLost, lossless = 600, 3600
		// These shares of loss keep real play under one pop an avatar-minute.
		rare, usual           = 0.006, 0.019
		quick, moderate, slow = 20 * time.Millisecond, 60 * time.Millisecond, 120 * time.Millisecond
	)
	// One loss is assumed, so that a link is not taken for a good one before it has shown itself to be.
	loss := (lp.lost + 1) / (lp.packets + 50)
	atWorst := loss * (1 + 1/math.Sqrt(lp.lost+1)) // a standard deviation more
	switch {
	case lp.bursty:
		return 0, false
	case lp.clean >= lossless, lp.clean >= neverLost && !lp.everLost:
		return 0, true
	case period <= quick && atWorst <= usual:
		return 4, true
	case period <= quick && loss <= usual, period <= moderate && loss <= rare:
		return 3, true
	}
	return 2, period <= slow || loss <= rare
}
