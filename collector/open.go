package collector

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/prometheus/common/config"

	"github.com/yarnexporter/yarn_exporter/internal/accounting"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/kerberos"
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

	// Collectors, Queues, MaxUsers, MaxApplications, MaxSeries and PolicyFile are as in Options.
	Collectors                map[string]bool
	Queues                    QueueSelection
	MaxUsers, MaxApplications int
	MaxSeries                 int
	PolicyFile                string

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

// Open checks the configuration and returns a Collector. It does not need the cluster to be up.
func Open(cfg Config) (*Collector, error) {
	if err := cfg.validate(); err != nil {
		return nil, err
	}
	c, err := New(nil, Options{
		Collectors: cfg.Collectors, Queues: cfg.Queues, MaxUsers: cfg.MaxUsers, MaxApplications: cfg.MaxApplications,
		MaxSeries: cfg.MaxSeries, PolicyFile: cfg.PolicyFile, Logger: cfg.Logger,
	})
	if err != nil {
		return nil, err
	}
	pacing := cache.Policy{
		Timeout: cfg.Timeout, MaxAge: cfg.MaxAge, MaxDutyCycle: cmp.Or(cfg.MaxDutyCycle, rm.DefaultMaxDutyCycle),
	}
	provider, err := rm.New(rm.Config{
		URLs:   cfg.URLs,
		Client: hadoophttp.Config{HTTP: cfg.HTTP, UserName: cfg.UserName, Kerberos: kerberos.Config(cfg.Kerberos)},
		Cache:  pacing,
		Logger: cfg.Logger,
	})
	if err != nil {
		return nil, err
	}
	accounted := accounting.New(provider, accounting.Config{
		Started: time.Now(), MaxUsers: cmp.Or(cfg.MaxUsers, DefaultLargest), Policy: pacing,
	})
	cfg.Ledger.keep(accounted, cfg.Logger)
	c.provider = accounted
	c.close = func() error {
		accounted.Close()
		provider.Close()
		return nil
	}
	if err := c.pollNodeManagers(cfg); err != nil {
		return nil, errors.Join(err, c.Close())
	}
	return c, nil
}

func (cfg *Config) validate() error {
	switch {
	case cfg.Timeout < 0 || cfg.MaxAge < 0:
		return errors.New("a negative Timeout or MaxAge makes no sense")
	case cfg.Ledger.Interval < 0 || cfg.Ledger.Retention < 0:
		return errors.New("a negative Ledger.Interval or Ledger.Retention makes no sense")
	case !(cfg.MaxDutyCycle >= 0 && cfg.MaxDutyCycle <= 1):
		return fmt.Errorf("MaxDutyCycle is %v, not between 0 and 1", cfg.MaxDutyCycle)
	}
	return nil
}

// Close ends the requests under way and closes the connections. Afterwards the Collector reports its cluster as down,
// and so do those that Only made from it. It can be called more than once.
func (c *Collector) Close() error {
	if c.close == nil {
		return nil
	}
	return c.close()
}

// Dial is Open with only the URLs. It makes no request until it is collected, and needs no closing.
func Dial(urls ...string) (*Collector, error) { return Open(Config{URLs: urls}) }
