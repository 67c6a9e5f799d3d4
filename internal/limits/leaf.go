package limits

import "math"

// Leaf is a leaf of the Capacity Scheduler on one partition, with all that its limits on users and AMs follow from.
type Leaf struct {
	Calculator *Calculator
	// Partition and Cluster are their sizes. Minimum is the minimum allocation.
	Partition, Cluster, Minimum Vector
	Guaranteed, Max             Vector
	// MinimumUserLimitPercent runs to 100. AMShare is maximum-am-resource-percent, in which 1 is all.
	UserLimitFactor, MinimumUserLimitPercent, AMShare float32
}

// User is a user who has applications in a leaf.
type User struct {
	// Used is what the user has allocated and reserved on the partition.
	Used   Vector
	Weight float32
	// Asking is true while the user has requests outstanding.
	Asking bool
}

// Users is all that a user limit needs of a leaf's users.
type Users struct {
	// UsedShare adds up their dominant shares of the partition.
	UsedShare float32
	// Weights and Contested are the weights and the usage of those who ask.
	Weights   float32
	Contested Vector
}

// Sum adds up users.
func (l Leaf) Sum(users []User) Users {
	sum := Users{Contested: l.Calculator.NewVector()}
	for _, user := range users {
		sum.UsedShare += float32(l.Calculator.DominantShare(l.Partition, user.Used))
		if user.Asking {
			sum.Weights += user.Weight
			sum.Contested.AddTimes(user.Used, 1)
		}
	}
	return sum
}

// UserLimit is the usage beyond which a user of some weight gets no further container.
// It follows UsersManager.computeUserLimit.
func (l Leaf) UserLimit(users []User, weight float32) Vector {
	return l.UserLimitAmong(l.Sum(users), weight)
}

// UserLimitAmong is UserLimit for a caller that keeps the sums.
func (l Leaf) UserLimitAmong(users Users, weight float32) Vector {
	return l.weighted(l.Calculator.Min(l.Partition, l.userShare(users), l.userCeiling()), weight)
}

// HighestUserLimit is what user-limit-factor allows, however few users share the leaf.
func (l Leaf) HighestUserLimit(weight float32) Vector { return l.weighted(l.userCeiling(), weight) }

// BorrowerLimit is the UserLimit on a non-exclusive partition, for requests without a label. The factor does not apply.
func (l Leaf) BorrowerLimit(users Users, weight float32) Vector {
	return l.weighted(l.Calculator.Min(l.Partition, l.userShare(users), l.Partition), weight)
}

// IsOverUserLimit compares shares of the cluster, though the limit was worked out in shares of the partition.
// A user who is exactly at the limit still gets one more container.
func (l Leaf) IsOverUserLimit(used, limit Vector) bool {
	return l.Calculator.Greater(l.Cluster, used, limit)
}

// userShare is an equal part of what the asking users hold. It is at least the minimum percentage of what the leaf
// holds or is guaranteed.
func (l Leaf) userShare(users Users) Vector {
	c := l.Calculator
	usedShare, weights, contested := users.UsedShare, users.Weights, c.Add(users.Contested, l.Minimum)
	current := c.Max(l.Partition, l.Guaranteed, l.Minimum)
	if used := c.MultiplyAndNormalizeUp(l.Partition, float64(usedShare), l.Minimum); !c.Greater(l.Partition, current, used) {
		current = c.Add(used, l.Minimum)
	}
	equal := c.Zero
	if weights != 0 {
		equal = c.Rounded(func(i int) int64 { return Truncate(math.Ceil(float64(float32(contested[i]) / weights))) })
	}
	hundredfold := c.Multiply(current, float64(l.MinimumUserLimitPercent))
	return c.Max(l.Partition, equal, c.Rounded(func(i int) int64 { return StepUp(hundredfold[i], 100) / 100 }))
}

func (l Leaf) userCeiling() Vector {
	c := l.Calculator
	if l.UserLimitFactor == Unlimited || l.Guaranteed.IsZero() {
		return c.RoundDown(l.Max, l.Minimum)
	}
	return c.Multiply(c.Max(l.Partition, l.Guaranteed, l.Minimum), float64(l.UserLimitFactor))
}

func (l Leaf) weighted(limit Vector, weight float32) Vector {
	c := l.Calculator
	if limit = c.RoundUp(limit, l.Minimum); weight == 1 {
		return limit
	}
	return c.RoundDown(c.Multiply(limit, float64(weight)), l.Minimum)
}

// AMLimit is the most that the leaf's AMs may hold. It is a share of what the leaf could grow to, if that covers its
// guarantee, or else of the guarantee. Hadoop knows the former only on the default partition: pass zeros on another.
// It follows AbstractLeafQueue.calculateAndGetAMResourceLimitPerPartition.
func (l Leaf) AMLimit(reachable Vector) Vector {
	if !l.Calculator.FitsIn(l.Guaranteed, reachable) {
		reachable = l.Guaranteed
	}
	return l.Calculator.MultiplyAndNormalizeUp(reachable, float64(l.AMShare), l.Minimum)
}

// UserAMLimit is the most that one user's AMs may hold. The contenders are the users who ask for containers,
// and those whose applications all wait at the AM limit.
// It follows AbstractLeafQueue.getUserAMResourceLimitPerPartition.
func (l Leaf) UserAMLimit(amLimit Vector, contenders int, weight float32) Vector {
	share := l.AMShare
	if l.UserLimitFactor != Unlimited {
		part := max(l.MinimumUserLimitPercent/100, 1/float32(max(contenders, 1)))
		share = share * min(part*weight, 1) * l.UserLimitFactor
	}
	c := l.Calculator
	return c.Min(l.Cluster, c.MultiplyAndNormalizeUp(l.Guaranteed, float64(share), l.Minimum), amLimit)
}
