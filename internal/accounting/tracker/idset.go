package tracker

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// maxRanges bounds an idSet. Only numbers that were never submitted, and live applications, divide it.
const maxRanges = 1000

type id = cluster.ApplicationID

// parseID gives the number 0 to a text that is no ID.
func parseID(text string) id {
	own, _ := cluster.ParseApplicationID(text)
	return own
}

func highest(a, b id) id { return slices.MaxFunc([]id{a, b}, id.Compare) }

// idSet is a sorted list of ranges, each with its first and last ID. Past maxRanges, the oldest gaps close.
type idSet [][2]id

// find returns the position of the first range that does not end before an ID.
func (s idSet) find(own id) int {
	i, _ := slices.BinarySearchFunc(s, own, func(r [2]id, own id) int { return r[1].Compare(own) })
	return i
}

func (s idSet) contains(own id) bool {
	i := s.find(own)
	return i < len(s) && s[i][0].Compare(own) <= 0
}

func (s idSet) with(first, last id) idSet {
	start := s.find(id{first.Epoch(), first.Number() - 1})
	end := start
	for end < len(s) && s[end][0].Compare(id{last.Epoch(), last.Number() + 1}) <= 0 {
		end++
	}
	if end > start {
		first, last = slices.MinFunc([]id{first, s[start][0]}, id.Compare), highest(last, s[end-1][1])
	}
	s = slices.Replace(s, start, end, [2]id{first, last})
	if len(s) > maxRanges {
		s[1][0] = s[0][0]
		s = s[1:]
	}
	return s
}
