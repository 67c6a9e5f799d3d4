package limits_test

import (
	"slices"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// gib gives memory in GiB, and vcores.
func gib(memory, vcores int64) limits.Vector { return limits.Vector{memory * 1024, vcores} }

func expect[V ~[]int64](t *testing.T, what string, got, want V) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

// quarter is a leaf with Hadoop's defaults, and a guarantee of a quarter of 64 GiB and 64 vcores.
func quarter() limits.Leaf {
	return limits.Leaf{
		Calculator: limits.New(2, true), Partition: gib(64, 64), Cluster: gib(64, 64), Minimum: gib(1, 1),
		Guaranteed: gib(16, 16), Max: gib(48, 48), UserLimitFactor: 1, MinimumUserLimitPercent: 100, AMShare: 0.125,
	}
}

func TestCalculatorsCompareDominantSharesOrMemory(t *testing.T) {
	total, muchMemory, manyVCores := gib(100, 10), gib(40, 1), gib(10, 5)
	if dominant := limits.New(2, true); !dominant.Greater(total, manyVCores, muchMemory) || dominant.FitsIn(manyVCores, muchMemory) {
		t.Error("half of the vcores is more than 40% of the memory, and does not fit in one vcore")
	}
	memoryOnly := limits.New(2, false)
	if !memoryOnly.Greater(total, muchMemory, manyVCores) || !memoryOnly.FitsIn(manyVCores, muchMemory) {
		t.Error("the default calculator heeds vcores")
	}
	expect(t, "a rounded amount", memoryOnly.RoundUp(limits.Vector{1025, 7}, gib(1, 1)), gib(2, 1))
}

func TestUserLimit(t *testing.T) {
	asking := func(memory int64, weight float32) limits.User {
		return limits.User{Used: gib(memory, memory), Weight: weight, Asking: true}
	}
	for name, c := range map[string]struct {
		factor, percent float32
		users           []limits.User
		want            int64
	}{
		"the guarantee":                    {1, 100, []limits.User{asking(4, 1)}, 16},
		"no more than the factor allows":   {1.5, 100, []limits.User{asking(30, 1)}, 24},
		"what is held and one allocation":  {3, 100, []limits.User{asking(30, 1)}, 31},
		"the maximum without a factor":     {limits.Unlimited, 100, []limits.User{asking(60, 1)}, 48},
		"half of 20 and 1, rounded up":     {3, 25, []limits.User{asking(16, 1), asking(4, 1)}, 11},
		"75% of 21 is more than half":      {3, 75, []limits.User{asking(16, 1), asking(4, 1)}, 16},
		"an idle user takes no part":       {3, 25, []limits.User{asking(16, 1), {Used: gib(4, 4), Weight: 1}}, 17},
		"two of three parts of 21":         {3, 25, []limits.User{asking(16, 2), asking(4, 1)}, 14},
		"0.3 of the factor's 16, cut down": {1, 100, []limits.User{asking(16, 0.3)}, 4},
	} {
		leaf := quarter()
		leaf.UserLimitFactor, leaf.MinimumUserLimitPercent = c.factor, c.percent
		expect(t, name, leaf.UserLimit(c.users, c.users[0].Weight), gib(c.want, c.want))
	}
	leaf := quarter()
	expect(t, "a borrower's limit", leaf.BorrowerLimit(leaf.Sum([]limits.User{asking(30, 1)}), 1), gib(31, 31))
	if leaf.IsOverUserLimit(gib(16, 16), gib(16, 16)) || !leaf.IsOverUserLimit(gib(1, 17), gib(16, 16)) {
		t.Error("a user is over the limit only with a larger dominant share")
	}
	leaf.Guaranteed = gib(0, 0)
	expect(t, "the highest limit without a guarantee", leaf.HighestUserLimit(1), gib(48, 48))
}

func TestAMLimits(t *testing.T) {
	leaf := quarter()
	expect(t, "an eighth of what the leaf can reach", leaf.AMLimit(gib(48, 48)), gib(6, 6))
	expect(t, "an eighth of the guarantee, where less can be reached", leaf.AMLimit(gib(48, 8)), gib(2, 2))
	leaf.AMShare, leaf.MinimumUserLimitPercent = 0.5, 25
	for contenders, want := range map[int]int64{0: 8, 1: 8, 2: 4, 8: 2} {
		expect(t, "a user's part of half of the guarantee", leaf.UserAMLimit(gib(24, 24), contenders, 1), gib(want, want))
	}
	expect(t, "the part of a user of weight 2", leaf.UserAMLimit(gib(24, 24), 4, 2), gib(4, 4))
	leaf.UserLimitFactor = 10
	expect(t, "a user's limit above the leaf's", leaf.UserAMLimit(gib(24, 24), 1, 1), gib(24, 24))
}

func TestFairAMLimit(t *testing.T) {
	leaf := limits.FairLeaf{FairShare: resource.Vector{8192, 0}, Free: resource.Vector{1024, 5}, Max: resource.Vector{resource.Unknown, 3}}
	expect(t, "half of the share, and of the 3 vcores that the maximum leaves", leaf.AMLimit(0.5), resource.Vector{4096, 2})
	limit := resource.Vector{4096, 2}
	if !leaf.LacksRoomForAM(resource.Vector{1024, 6}, resource.Zero(), limit) {
		t.Error("6 vcores are more than the 5 that are free")
	}
	if leaf.LacksRoomForAM(resource.Vector{5120, 6}, resource.Zero(), limit) || leaf.LacksRoomForAM(resource.Vector{1024, 5}, resource.Zero(), limit) {
		t.Error("an AM over its share of memory, or one that finds room, meets the limit itself")
	}
}

func TestRoomUnderAMaximum(t *testing.T) {
	expect(t, "35% of 20", limits.Part(resource.Vector{20}, 0.35), resource.Vector{6})
	queue := &cluster.QueuePartition{Usage: cluster.Usage{Allocated: resource.Vector{10}, Reserved: resource.Vector{4}}}
	for tradable, want := range map[int64]int64{0: 14, 3: 11, 9: 10} {
		if got, known := limits.Counted(queue, resource.Vector{tradable}, resource.Memory); got != want || !known {
			t.Errorf("with %d to trade, %d count, want %d", tradable, got, want)
		}
	}
	c := limits.New(2, true)
	expect(t, "what a sibling of 10 leaves of 32", c.ChildLimit(limits.Vector{33000, 32}, gib(14, 14), gib(4, 4), gib(1, 1)), gib(22, 22))
	expect(t, "the smaller as a whole", c.Ceiling(gib(64, 64), gib(8, 32), gib(16, 16)), gib(16, 16))
}

func TestSmallest(t *testing.T) {
	for least, want := range map[int]int{-5: 1, 1: 1, 37: 37, 100: 100, 101: 100} {
		if got, found := limits.Smallest(1, 100, func(n int) bool { return n >= least }); got != want || found != (least <= 100) {
			t.Errorf("from %d on: got %d, %v", least, got, found)
		}
	}
}
