package main

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/alecthomas/kingpin/v2"
	"github.com/prometheus/common/config"

	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/kerberos"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/cache"
)

// connectionFlags say how to reach a ResourceManager.
type connectionFlags struct {
	urls                     []string
	timeout                  time.Duration
	userName, httpConfigFile string
	kerberos                 kerberos.Config
}

func addConnectionFlags(clause *kingpin.CmdClause) *connectionFlags {
	f := &connectionFlags{}
	clause.Flag("yarn.url", "Web address of the ResourceManager. Repeat it, or use commas, for the members of one HA set.").
		PlaceHolder("URL").StringsVar(&f.urls)
	clause.Flag("yarn.timeout", "Time limit of one request to the ResourceManager. A request goes on after its scrape has timed out.").
		Default(rm.DefaultTimeout.String()).DurationVar(&f.timeout)
	clause.Flag("yarn.user-name", "Hadoop user name for requests, under Hadoop's simple authentication.").
		PlaceHolder("NAME").StringVar(&f.userName)
	clause.Flag("yarn.http-config.file", "Prometheus HTTP client configuration: TLS, client certificates, basic or bearer authentication, proxy.").
		PlaceHolder("FILE").StringVar(&f.httpConfigFile)
	clause.Flag("yarn.kerberos.keytab", "Keytab to authenticate with by SPNEGO.").
		PlaceHolder("FILE").StringVar(&f.kerberos.Keytab)
	clause.Flag("yarn.kerberos.principal", "Principal to take from the keytab, with _HOST for this host. Defaults to its first.").
		PlaceHolder("NAME").StringVar(&f.kerberos.Principal)
	clause.Flag("yarn.kerberos.ccache", "Credential cache file to authenticate with, instead of a keytab.").
		PlaceHolder("FILE").StringVar(&f.kerberos.Cache)
	clause.Flag("yarn.kerberos.config", "Kerberos configuration. Defaults to $KRB5_CONFIG, then /etc/krb5.conf.").
		PlaceHolder("FILE").StringVar(&f.kerberos.Krb5Conf)
	clause.Flag("yarn.kerberos.spn", "The ResourceManager's principal, with _HOST for the host of its URL. Defaults to HTTP/_HOST.").
		PlaceHolder("NAME").StringVar(&f.kerberos.SPN)
	return f
}

// config has no URLs if none was given.
func (f *connectionFlags) config() (rm.Config, error) {
	cfg := rm.Config{
		Client: hadoophttp.Config{UserName: f.userName, Kerberos: f.kerberos},
		Cache:  cache.Policy{Timeout: f.timeout},
	}
	if f.timeout <= 0 {
		return cfg, errors.New("--yarn.timeout must be above 0")
	}
	for _, list := range f.urls {
		urls := splitURLs(list)
		if len(urls) == 0 {
			return cfg, errors.New("--yarn.url is empty")
		}
		cfg.URLs = append(cfg.URLs, urls...)
	}
	if f.httpConfigFile != "" {
		loaded, err := loadHTTPConfig(f.httpConfigFile)
		if err != nil {
			return cfg, fmt.Errorf("--yarn.http-config.file %s: %w", f.httpConfigFile, err)
		}
		cfg.Client.HTTP = *loaded
	}
	return cfg, nil
}

// connect returns a provider for a command that reads the cluster and ends. The caller closes it.
func (f *connectionFlags) connect() (*rm.Provider, error) {
	cfg, err := f.config()
	if err != nil {
		return nil, err
	}
	provider, err := rm.New(cfg)
	return provider, withFlag(err)
}

// splitURLs splits at commas, but not at one in a password, whose halves would then be taken for hosts.
func splitURLs(list string) []string {
	var urls []string
	for _, match := range regexp.MustCompile(`(?:[a-zA-Z]+://)?(?:[^/@,:]*:[^/@]*@)?[^,]+`).FindAllString(list, -1) {
		if url := strings.TrimSpace(match); url != "" {
			urls = append(urls, url)
		}
	}
	return urls
}

func loadHTTPConfig(path string) (*config.HTTPClientConfig, error) {
	loaded, _, err := config.LoadHTTPConfigFile(path)
	if err != nil {
		// The parser quotes the values that it cannot use, and those can be secrets.
		message := regexp.MustCompile("`[^`]*`|\"[^\"]*@[^\"]*\"").ReplaceAllString(err.Error(), "(value)")
		return nil, errors.New(strings.Join(strings.Fields(message), " "))
	}
	return loaded, nil
}
