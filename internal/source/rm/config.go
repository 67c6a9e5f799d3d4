// Package rm reads a cluster from its ResourceManagers, with as little load on them as it can.
//
// It declares the sources. Below it, ha chooses whom to ask, cache decides when, reply decodes, and reconcile joins.
package rm

import (
	"cmp"
	"log/slog"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
)

// The defaults of a Config, and of the command line.
const (
	DefaultURL          = "http://localhost:8088"
	DefaultTimeout      = time.Minute
	DefaultMaxAge       = 2 * time.Minute
	DefaultMaxDutyCycle = 0.1
)

// Config says where the ResourceManagers are and how to ask them. Only URLs is required.
type Config struct {
	// URLs are the web addresses of one ResourceManager, or of the members of one HA set.
	URLs   []string
	Client hadoophttp.Config
	// Cache has defaults for its times. A MaxDutyCycle of 0 is the same as 1: no reuse.
	Cache  cache.Policy
	Logger *slog.Logger
}

func (c Config) withDefaults() Config {
	c.Cache.Timeout = cmp.Or(c.Cache.Timeout, DefaultTimeout)
	c.Cache.MaxAge = cmp.Or(c.Cache.MaxAge, DefaultMaxAge)
	c.Cache.MaxDutyCycle = cmp.Or(c.Cache.MaxDutyCycle, 1)
	c.Logger = cmp.Or(c.Logger, slog.New(slog.DiscardHandler))
	return c
}
