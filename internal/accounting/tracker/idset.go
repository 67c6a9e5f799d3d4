package tracker

import (
	"slices"
	"strconv"
	"strings"
)

// maxRanges bounds an idSet. Only numbers that were never submitted, and live applications, divide it.
const maxRanges = 1000

// id is application_EPOCH_NUMBER as its two numbers. What is not a number reads as 0.
type id [2]int64

func parseID(text string) id {
	epoch, sequence, _ := strings.Cut(strings.TrimPrefix(text, "application_"), "_")
	milliseconds, _ := strconv.ParseInt(epoch, 10, 64)
	number, _ := strconv.ParseInt(sequence, 10, 64)
	return id{milliseconds, number}
}

func (a id) epoch() int64     { return a[0] }
func (a id) number() int64    { return a[1] }
func (a id) compare(b id) int { return slices.Compare(a[:], b[:]) }

func highest(a, b id) id { return slices.MaxFunc([]id{a, b}, id.compare) }

// idSet is a sorted list of ranges, each with its first and last ID. Past maxRanges, the oldest gaps close.
type idSet [][2]id

// find returns the position of the first range that does not end before an ID.
func (s idSet) find(own id) int {
	i, _ := slices.BinarySearchFunc(s, own, func(r [2]id, own id) int { return r[1].compare(own) })
	return i
}

func (s idSet) contains(own id) bool {
	i := s.find(own)
	return i < len(s) && s[i][0].compare(own) <= 0
}

func (s idSet) with(first, last id) idSet {
	start := s.find(id{first.epoch(), first.number() - 1})
	end := start
	for end < len(s) && s[end][0].compare(id{last.epoch(), last.number() + 1}) <= 0 {
		end++
	}
	if end > start {
		first, last = slices.MinFunc([]id{first, s[start][0]}, id.compare), highest(last, s[end-1][1])
	}
	s = slices.Replace(s, start, end, [2]id{first, last})
	if len(s) > maxRanges {
		s[1][0] = s[0][0]
		s = s[1:]
	}
	return s
}
