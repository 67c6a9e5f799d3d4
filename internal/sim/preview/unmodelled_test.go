package preview

import (
	"slices"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

func TestASettingOfManyQueuesIsNamedOnce(t *testing.T) {
	var keys []hadoopconf.Property
	for i, key := range []string{"root.a.priority", "queue-mappings", "root.b.priority", "root.b.c.priority"} {
		keys = append(keys, hadoopconf.Property{Key: capacity.Prefix + key, File: "f", Line: i + 1})
	}
	want := []string{
		"Not modelled: yarn.scheduler.capacity.root.a.priority (f:1), and 2 more ending in .priority.",
		"Not modelled: yarn.scheduler.capacity.queue-mappings (f:2).",
	}
	if got := NotModelled(keys); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
