package collector

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/kerberos"
	"github.com/yarnexporter/yarn_exporter/internal/source/nodemanager"
)

// GPUUsage says how the gpu-usage collector polls the NodeManagers. It does so from Open until Close.
//
// They are asked with the Config's TLS, proxy, UserName and Kerberos settings. They never get its passwords, tokens or
// headers, and a TLS server name or an SPN without _HOST is taken to be the ResourceManager's alone.
type GPUUsage struct {
	// Interval is the time between two polls of one node. Zero means 30 seconds.
	Interval time.Duration
	// Scheme is "http" or "https". The default is that of the first URL.
	Scheme string
	// Wait is for a program that collects once. Each collection then polls the nodes that are due and waits for them,
	// and nothing is polled in between.
	Wait bool
}

// pollNodeManagers puts the NodeManagers' readings in front of the Collector's provider, if it wants them.
func (c *Collector) pollNodeManagers(cfg Config) error {
	usage := cfg.GPUUsage
	switch {
	case usage.Interval < 0:
		return errors.New("a negative GPUUsage.Interval makes no sense")
	case usage.Scheme != "" && usage.Scheme != "http" && usage.Scheme != "https":
		return fmt.Errorf("GPUUsage.Scheme is %q, not http or https", usage.Scheme)
	case !c.Subjects().Contains(cluster.GPUReadings):
		return nil
	}
	scheme := "http"
	if strings.HasPrefix(strings.ToLower(strings.TrimSpace(cfg.URLs[0])), "https://") {
		scheme = "https"
	}
	workers, err := hadoophttp.NewWorkers(cmp.Or(usage.Scheme, scheme),
		hadoophttp.Config{HTTP: cfg.HTTP, UserName: cfg.UserName, Kerberos: kerberos.Config(cfg.Kerberos)})
	if err != nil {
		return err
	}
	polling := nodemanager.New(c.provider, workers, nodemanager.Config{Interval: usage.Interval, Wait: usage.Wait, Logger: cfg.Logger})
	closeInner := c.close
	c.provider = polling
	c.close = func() error {
		polling.Close()
		workers.Close()
		return closeInner()
	}
	return nil
}
