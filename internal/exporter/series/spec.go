package series

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/metric"
)

// Info describes one of the collectors that can be turned on and off.
type Info struct {
	Name, Help string
	Default    bool
}

// List describes every collector.
func List() []Info {
	var infos []Info
	for _, spec := range collectorSpecs() {
		infos = append(infos, spec.Info)
	}
	return infos
}

// Definitions describes a collector's metrics. Without a name, it gives those that are always there.
func Definitions(collector string) []metric.Definition {
	for _, spec := range collectorSpecs() {
		if spec.Name == collector {
			return definitionsOf(spec.tables)
		}
	}
	return definitionsOf(alwaysSpec().tables)
}

// collectorSpec is one collector: the tables that are turned on, and that fail, together.
type collectorSpec struct {
	Info
	// It fails without the sources that it needs. Those that it only uses fill gaps and correct values.
	// The requests to the ResourceManager follow from the two.
	needs, uses cluster.Want
	// readsAmounts adds to its needs whatever the queues' amounts need on this cluster.
	readsAmounts bool
	// usesAccounting is true if some of its series come from the applications' totals.
	usesAccounting bool
	tables         []anyTable
}

func collectorSpecs() []collectorSpec {
	return []collectorSpec{
		queuesSpec(),
		containersSpec(),
		partitionsSpec(),
		nodesSpec(),
		applicationsSpec(),
		accountingSpec(),
		waitReasonsSpec(),
		conditionsSpec(),
		healthSpec(),
		gpuUsageSpec(),
		perNodeSpec(),
		perUserSpec(),
		perApplicationSpec(),
	}
}

// alwaysSpec is the series that no flag turns off. It is written last, since it reports on the others.
func alwaysSpec() collectorSpec {
	return collectorSpec{tables: slices.Concat(resourceManagerTables(), scrapeStatusTables(), []anyTable{policyFileTable(), ledgerTable(), problemTable()})}
}

func tablesOf[T any](state T, tables []metric.AnyTable[T], labeller *metric.Labeller, budget *metric.Budget) (families metric.Families) {
	for _, table := range tables {
		families = append(families, table.Families(state, labeller, budget)...)
	}
	return families
}

func (c collectorSpec) families(s *scrape, labeller *metric.Labeller, budget *metric.Budget) metric.Families {
	return tablesOf(s, c.tables, labeller, budget)
}

func definitionsOf[T any](tables []metric.AnyTable[T]) (definitions []metric.Definition) {
	for _, table := range tables {
		definitions = append(definitions, table.Definitions()...)
	}
	return definitions
}

// derived is tables that share something which is worked out from the scrape.
type derived[T any] struct {
	from   func(*scrape) T
	tables []metric.AnyTable[T]
}

func (d derived[T]) Definitions() []metric.Definition { return definitionsOf(d.tables) }

func (d derived[T]) Families(s *scrape, labeller *metric.Labeller, budget *metric.Budget) metric.Families {
	return tablesOf(d.from(s), d.tables, labeller, budget)
}
