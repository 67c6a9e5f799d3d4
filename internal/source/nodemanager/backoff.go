package nodemanager

import "time"

const (
	firstPause = time.Minute
	// pauseGrowth makes the pauses 1, 3, 9, 27 and 81 minutes.
	pauseGrowth = 3
	// maxCountedPause is the longest pause after a failure that the NodeManager may have counted.
	maxCountedPause = 2 * time.Hour
	// maxHarmlessPause is the longest after any other. It is how long a repair can go unnoticed.
	maxHarmlessPause = 10 * time.Minute
	// forgetAfter is the time without a counted failure after which the pauses start over.
	forgetAfter = 6 * time.Hour
)

// backoff says how long to leave a node alone after a failed poll.
//
// GpuDiscoverer stops running nvidia-smi after ten failures in the NodeManager's life, and GpuResourcePlugin after ten
// in a row. Whatever the interval, and whatever comes between the failures:
//
//   - No hour has more than five failures that the NodeManager may have counted, unless it is seen to restart.
//   - A success does not shorten the next pause, because it does not lower the NodeManager's count either.
//   - A failure that cannot have run nvidia-smi is followed by a poll within maxHarmlessPause.
type backoff struct {
	// counted and harmless are the latest pauses of each kind, or 0.
	counted, harmless time.Duration
	lastCounted       time.Time
}

// failed returns the pause before the next poll.
func (b *backoff) failed(now time.Time, counted bool) time.Duration {
	if !counted {
		b.harmless = longer(b.harmless, maxHarmlessPause)
		return b.harmless
	}
	if !b.remembers(now) {
		b.counted = 0
	}
	b.counted, b.lastCounted = longer(b.counted, maxCountedPause), now
	return b.counted
}

func (b *backoff) succeeded() { b.harmless = 0 }

// remembers reports whether an earlier failure would lengthen the next pause.
func (b *backoff) remembers(now time.Time) bool {
	return b.counted > 0 && now.Sub(b.lastCounted) < forgetAfter
}

func longer(pause, limit time.Duration) time.Duration {
	return min(max(pause*pauseGrowth, firstPause), limit)
}
