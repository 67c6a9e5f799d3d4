package collector

import (
	"errors"
	"fmt"
	"log/slog"
	"regexp"
	"time"

	"github.com/prometheus/common/config"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/exporter/series"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/kerberos"
	"github.com/yarnexporter/yarn_exporter/internal/source/nodemanager"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
)

// Config says where a cluster is, how to ask it, and what to export. Only URLs is required.
type Config struct {
	// URLs are the web addresses of one ResourceManager, or of the members of one HA set.
	URLs []string
	// HTTP has TLS, basic and bearer authentication, and proxies.
	HTTP config.HTTPClientConfig
	// UserName is the caller's name under Hadoop's simple authentication.
	UserName string
	Kerberos Kerberos

	// Timeout limits one fetch, which can outlast the scrape that started it. Zero means a minute.
	Timeout time.Duration
	// MaxAge is the age up to which the last good values are served while a slow fetch goes on. Zero means two minutes.
	MaxAge time.Duration
	// MaxDutyCycle is the share of the time that the ResourceManager may spend answering. Zero means 0.1.
	// In between, values are reused for up to a minute. 1 turns reuse off.
	MaxDutyCycle float64

	// Collectors turns collectors on or off by name. Those that it does not mention keep their default.
	Collectors map[string]bool
	Queues     QueueSelection
	// MaxUsers and MaxApplications limit the per-user and per-application series to the largest. Zero means 100.
	MaxUsers, MaxApplications int
	// MaxSeries limits a scrape. A collector that would pass it fails, and has no series. Zero means two million.
	MaxSeries int
	// PolicyFile gives queues a team, a class and a wait objective. It is read again when it changes.
	PolicyFile string

	// GPUUsage applies if the gpu-usage collector is on.
	GPUUsage GPUUsage

	// Ledger is off unless it names a file.
	Ledger Ledger

	// Logger gets each failure once, its end, and each change of the active ResourceManager. Nil logs nothing.
	Logger *slog.Logger
}

// Kerberos turns SPNEGO on if any field is set. Its files are read at each login, so they can be replaced at any time.
type Kerberos struct {
	// Keytab or Cache is the path of the credentials: a keytab, or a credential cache file.
	Keytab, Cache string
	// Principal picks a name from the keytab. The default is its first.
	Principal string
	// Krb5Conf is the path of krb5.conf. The default is $KRB5_CONFIG, then /etc/krb5.conf.
	Krb5Conf string
	// SPN is the server's principal, with _HOST for its host name. The default is HTTP/_HOST.
	SPN string
}

// QueueSelection cuts a large queue tree down to the part worth exporting. Its zero value keeps everything.
// Root always stays, and every queue that stays keeps its whole totals.
type QueueSelection struct {
	// Include and Exclude are tried on a queue's path, and a match covers all that is below it. Exclude wins.
	Include, Exclude *regexp.Regexp
	// MaxDepth folds the queues that are more levels than this below root. Zero is no limit.
	MaxDepth int
	// FoldAutoCreated folds the auto-created queues.
	FoldAutoCreated bool
	// OmitIdleAfter leaves out a queue's series on a partition unless it was seen to hold or ask for something there
	// within this time. Its series for all partitions together stay. Zero leaves out nothing.
	OmitIdleAfter time.Duration
}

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

// Ledger keeps each application's usage in an SQLite file. With it, the cluster is read even while nobody collects.
// A file that cannot be used is no error of Open: it shows in the log and in a series.
type Ledger struct {
	// File is the path. Without one there is no ledger.
	File string
	// Interval is the longest time between two readings. Zero means 20 seconds.
	Interval time.Duration
	// Retention is how long a day's usage is kept. Zero keeps it for ever.
	Retention time.Duration
}

func (cfg *Config) validate() error {
	switch scheme := cfg.GPUUsage.Scheme; {
	case cfg.Timeout < 0 || cfg.MaxAge < 0:
		return errors.New("a negative Timeout or MaxAge makes no sense")
	case cfg.Ledger.Interval < 0 || cfg.Ledger.Retention < 0:
		return errors.New("a negative Ledger.Interval or Ledger.Retention makes no sense")
	case cfg.GPUUsage.Interval < 0:
		return errors.New("a negative GPUUsage.Interval makes no sense")
	case scheme != "" && scheme != "http" && scheme != "https":
		return fmt.Errorf("GPUUsage.Scheme is %q, not http or https", scheme)
	case !(cfg.MaxDutyCycle >= 0 && cfg.MaxDutyCycle <= 1):
		return fmt.Errorf("MaxDutyCycle is %v, not between 0 and 1", cfg.MaxDutyCycle)
	}
	return nil
}

func (cfg *Config) internal() exporter.Config {
	return exporter.Config{
		RM: rm.Config{
			URLs:   cfg.URLs,
			Client: hadoophttp.Config{HTTP: cfg.HTTP, UserName: cfg.UserName, Kerberos: kerberos.Config(cfg.Kerberos)},
			Cache:  cache.Policy{Timeout: cfg.Timeout, MaxAge: cfg.MaxAge, MaxDutyCycle: cfg.MaxDutyCycle},
		},
		Series: series.Options{
			Collectors: cfg.Collectors, Queues: series.QueueSelection(cfg.Queues), MaxUsers: cfg.MaxUsers,
			MaxApplications: cfg.MaxApplications, MaxSeries: cfg.MaxSeries, PolicyFile: cfg.PolicyFile,
		},
		NodeManagers: nodemanager.Config{Interval: cfg.GPUUsage.Interval, Wait: cfg.GPUUsage.Wait},
		Scheme:       cfg.GPUUsage.Scheme,
		Ledger:       accounting.LedgerConfig{File: cfg.Ledger.File, Interval: cfg.Ledger.Interval, Retention: cfg.Ledger.Retention},
		Logger:       cfg.Logger,
	}
}
