package replay

import (
	"math"
	"math/cmplx"
	"slices"
	"time"
)

// phases tell where in the heartbeats' interval the masters were launched. A launch follows a heartbeat, so they show how those fell.
type phases struct {
	// shares of the interval are in order.
	shares []float64
	// staggered is true if the nodes report at all moments of it, as on most clusters, and not in step.
	staggered bool
}

func phasesOf(launches []time.Time, start time.Time, heartbeat time.Duration) (p phases) {
	var sum complex128
	for _, at := range launches {
		share := float64(max(at.Sub(start), 0)%heartbeat) / float64(heartbeat)
		p.shares, sum = append(p.shares, share), sum+cmplx.Rect(1, 2*math.Pi*share)
	}
	slices.Sort(p.shares)
	// As points on a circle, launches that keep step add up, and others cancel out.
	p.staggered = cmplx.Abs(sum) < float64(len(launches))/2
	return p
}

// share is where the heartbeats fall in one of some replays. With no launch to go by, any place is as likely.
func (p phases) share(draw, draws int) float64 {
	share := (float64(draw) + 0.5) / float64(draws)
	if len(p.shares) == 0 {
		return share
	}
	return p.shares[int(share*float64(len(p.shares)))]
}

// stagger is the scheduler's option for one of the replays.
func (p phases) stagger(draw int) uint64 {
	if !p.staggered {
		return 0
	}
	return uint64(draw) + 1
}
