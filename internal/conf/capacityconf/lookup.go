package capacityconf

import (
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

// Queue finds a queue by its full path, or returns nil.
func (c *Config) Queue(path string) *capacity.Queue { return c.queues[path] }

// Lookup returns a property with its variables expanded.
func (c *Config) Lookup(key string) hadoopconf.Property {
	return quiet(c.reader.Properties).Read(key)
}

// Setting returns one of a queue's own keys, such as "state", or its template's.
// If it is not set, Key is where to set it.
func (c *Config) Setting(q *capacity.Queue, name string) hadoopconf.Property {
	return quiet(c.reader.Properties).setting(q, name)
}

// Keys lists the properties whose key starts with a prefix, unexpanded.
func (c *Config) Keys(prefix string) []hadoopconf.Property { return c.reader.WithPrefix(prefix) }

// Unread lists the keys about scheduling that are set, and that no field of Config or of its queues reflects.
func (c *Config) Unread() []hadoopconf.Property {
	return c.reader.Matching(func(key string) bool { return concernsScheduling(key) && !c.reader.Asked[key] })
}

func concernsScheduling(key string) bool {
	for _, prefix := range [...]string{"yarn.scheduler.", "yarn.resourcemanager.monitor.capacity.",
		"yarn.resourcemanager.scheduler.monitor.", TypesKey} {
		if strings.HasPrefix(key, prefix) {
			return !strings.HasPrefix(key, "yarn.scheduler.fair.")
		}
	}
	return false
}

func (r reader) setting(q *capacity.Queue, name string) hadoopconf.Property {
	for _, prefix := range q.KeyPrefixes {
		if p := r.Read(prefix + name); p.IsSet() {
			return p
		}
	}
	return r.Read(q.KeyPrefixes[0] + name)
}

// settingOrGlobal falls back on the key of the same name that applies to all queues.
func (r reader) settingOrGlobal(q *capacity.Queue, name string) hadoopconf.Property {
	return hadoopconf.FirstSet(r.setting(q, name), r.Read(capacity.Prefix+name))
}
