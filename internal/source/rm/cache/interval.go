package cache

import (
	"slices"
	"time"
)

// scrapeTimes predicts when the next scrape will come.
type scrapeTimes struct {
	last time.Time
	// gaps are the latest times between two scrapes, oldest first.
	gaps [4]time.Duration
}

// add notes a scrape. A gap that no reply could have lasted through is a break in scraping, and predicts nothing.
func (s *scrapeTimes) add(now time.Time, maxAge time.Duration) {
	if gap := now.Sub(s.last); gap <= maxAge {
		copy(s.gaps[:], s.gaps[1:])
		s.gaps[len(s.gaps)-1] = gap
	}
	s.last = now
}

// interval is the longest recent gap. The latest alone would be too short after a page view or a second server's scrape.
func (s *scrapeTimes) interval() time.Duration { return slices.Max(s.gaps[:]) }
