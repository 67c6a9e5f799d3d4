package wait

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// enforcedResources lists the resources that can hold a container back: custom ones, then memory, then vcores.
func enforcedResources(s *cluster.Snapshot) []int {
	if len(s.Types) < resource.FirstCustom {
		return nil
	}
	if s.Scheduler == cluster.FIFO || s.Scheduler != cluster.Fair && !usesDominantCalculator(s) {
		return []int{resource.Memory}
	}
	enforced := make([]int, 0, len(s.Types))
	for position := resource.FirstCustom; position < len(s.Types); position++ {
		enforced = append(enforced, position)
	}
	return append(enforced, resource.Memory, resource.VCores)
}

// usesDominantCalculator infers DominantResourceCalculator, since Hadoop does not publish which calculator runs.
// With DefaultResourceCalculator, CapacityScheduler refuses to start if there are custom resources, and every
// request and computed limit has a single vcore. So a custom resource, or more vcores, rules that one out.
func usesDominantCalculator(s *cluster.Snapshot) bool {
	if len(s.Types) > resource.FirstCustom {
		return true
	}
	several := func(amounts resource.Vector) bool {
		vcores, _ := amounts.At(resource.VCores)
		return vcores > 1
	}
	for queue := range s.Root.All() {
		for i := range queue.Partitions {
			if several(queue.Partitions[i].AMLimit) {
				return true
			}
		}
		for i := range queue.Users {
			if several(queue.Users[i].Limit) || limitIgnoresMemory(queue, &queue.Users[i]) {
				return true
			}
		}
	}
	for i := range s.Applications.Value {
		if slices.ContainsFunc(s.Applications.Value[i].Requests.Value, func(r cluster.Request) bool { return several(r.Size) }) {
			return true
		}
	}
	return false
}

// limitIgnoresMemory recognises the dominant calculator on a leaf whose guarantee rounds to no vcore.
// It then gives a user less memory than the default one could on any partition.
func limitIgnoresMemory(leaf *cluster.Queue, user *cluster.User) bool {
	limit, _ := user.Limit.At(resource.Memory)
	share := min(leaf.Settings.UserLimitFactor.Value, leaf.Settings.MinimumUserLimitPercent.Value/100)
	noVCore := false
	for i := range leaf.Partitions {
		memory, _ := leaf.Partitions[i].Guaranteed.At(resource.Memory)
		if float64(limit) >= float64(memory)*share {
			return false
		}
		vcores, known := leaf.Partitions[i].Guaranteed.At(resource.VCores)
		noVCore = noVCore || known && vcores == 0
	}
	return noVCore && limit > 0 && user.Asking.Value && user.Weight.Value >= 1
}

func (a *analyzer) calculator() *limits.Calculator {
	if a.calc == nil {
		a.calc = limits.New(len(a.Types), len(a.enforced) > 1)
	}
	return a.calc
}

func (a *analyzer) amounts(vector resource.Vector) limits.Vector { return a.calculator().Of(vector) }

// limitsOf has an entry for each of the leaf's Users. What Hadoop does not publish sets no limit.
func (a *analyzer) limitsOf(leaf *cluster.Queue, part *cluster.QueuePartition) (limits.Leaf, []limits.User) {
	users := make([]limits.User, len(leaf.Users))
	for i, user := range leaf.Users {
		weight := user.Weight.Or(cluster.Some(1.0)).Value
		users[i] = limits.User{Used: a.amounts(user.Used[part.Partition]), Weight: float32(weight), Asking: user.Asking.Value}
	}
	size := a.spaces.of(part.Partition).size
	amPercent := part.Settings.MaxAMPercent.Or(partitionOf(leaf, cluster.DefaultPartition).Settings.MaxAMPercent)
	return limits.Leaf{
		Calculator: a.calculator(), Partition: a.amounts(size), Cluster: a.amounts(a.spaces.clusterSize), Minimum: a.allocationStep(),
		Guaranteed: a.amounts(part.Guaranteed), Max: a.amounts(part.Max.Or(size)), AMShare: float32(amPercent.Value / 100),
		UserLimitFactor:         float32(leaf.Settings.UserLimitFactor.Or(cluster.Some[float64](limits.Unlimited)).Value),
		MinimumUserLimitPercent: float32(leaf.Settings.MinimumUserLimitPercent.Or(cluster.Some(100.0)).Value),
	}, users
}

// allocationStep is a multiple of the minimum allocation, which /scheduler does not give. Containers and computed
// limits are all multiples of it, so it divides their greatest common divisor. Too large a step only loses proofs.
func (a *analyzer) allocationStep() limits.Vector {
	if a.step != nil {
		return a.step
	}
	a.step = a.calculator().NewVector()
	include := func(multiples ...resource.Vector) {
		for _, multiple := range multiples {
			for position := range resource.FirstCustom {
				amount, _ := multiple.At(position)
				for amount > 0 {
					a.step[position], amount = amount, a.step[position]%amount
				}
			}
		}
	}
	for queue := range a.Root.All() {
		for i := range queue.Partitions {
			part := &queue.Partitions[i]
			include(part.Allocated, part.Pending, part.AMUsed)
			if a.likeCapacity { // Fair does not round this limit.
				include(part.AMLimit)
			}
		}
		for i := range queue.Users {
			include(queue.Users[i].Limit)
		}
	}
	return a.step
}
