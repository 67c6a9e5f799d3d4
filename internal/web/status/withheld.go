package status

import (
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
)

// withhold takes Hadoop's own message out of an error, unless names may be shown.
func (o Options) withhold(err error) error {
	if !o.hidesNames() {
		return err
	}
	return hadoophttp.WithoutMessage(err, "its message is withheld without --web.show-names")
}

// withholdErrors does so for each error of a snapshot.
func (o Options) withholdErrors(s *cluster.Snapshot) *cluster.Snapshot {
	shown := *s
	shown.ResourceManagers, shown.Sources = slices.Clone(s.ResourceManagers), slices.Clone(s.Sources)
	for i := range shown.ResourceManagers {
		shown.ResourceManagers[i].Err = o.withhold(shown.ResourceManagers[i].Err)
	}
	for i := range shown.Sources {
		source := &shown.Sources[i]
		source.Err, source.LastFailure.Value.Err = o.withhold(source.Err), o.withhold(source.LastFailure.Value.Err)
	}
	return &shown
}
