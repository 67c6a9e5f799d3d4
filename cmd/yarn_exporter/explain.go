package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/search"
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
)

type explainFlags struct {
	*connectionFlags
	searchFlags
	subject, format, confDir, policyFile string
	ledgers                              []string
	// ledgersTyped is false for a ledger from the exporter's variable, which only adds to the usual answer.
	ledgersTyped bool
}

func explainCommand(app *kingpin.Application) command {
	clause := app.Command("explain", "Say why an application failed, was slow or waits, or why a queue waits, and what to do.")
	flags := &explainFlags{}
	clause.Arg("subject", "A queue, or an application: its id, that of a container, an attempt or a job, or an address with one.").
		PlaceHolder("APPLICATION_ID|QUEUE").StringVar(&flags.subject)
	clause.Flag("format", "Format of the answer: text or json.").Default("text").EnumVar(&flags.format, "text", "json")
	clause.Flag("accounting.file", "Ledger to answer from too. Repeat it for the sidecars of an HA set. With no ResourceManager given, only the ledger is read.").
		PlaceHolder("FILE").IsSetByUser(&flags.ledgersTyped).StringsVar(&flags.ledgers)
	flags.addSearchFlags(clause)
	flags.connectionFlags = addConnectionFlags(clause)
	clause.Flag("hadoop.conf-dir", "Without --yarn.url, find the ResourceManagers in this directory's yarn-site.xml. Defaults to $HADOOP_CONF_DIR; with neither, the URL is "+rm.DefaultURL+".").
		PlaceHolder("DIR").StringVar(&flags.confDir)
	clause.Flag("queues.policy-file", "File that has the prices, and says which queues are critical. "+
		"The advice avoids taking from a critical queue, and says when it cannot.").
		PlaceHolder("FILE").StringVar(&flags.policyFile)
	const example = "application_1767225600000_0042 --yarn.url http://localhost:8088"
	return command{clause: clause, example: example, run: flags.run}
}

func (f *explainFlags) run(ctx context.Context, stdout, _ io.Writer) error {
	options, err := f.options(ctx)
	if err != nil {
		return err
	}
	var provider *rm.Provider
	if len(f.urls) > 0 {
		if provider, err = f.connect(); err != nil {
			return &exitError{exitUsage, err}
		}
		defer provider.Close()
		options.Searcher.Retained = provider.Retained
	}
	var answer *explain.Explanation
	switch {
	case f.searches():
		return f.list(ctx, provider, &options.Searcher, stdout)
	case provider != nil:
		answer, err = explain.New(provider.FindApplication, options).Explain(ctx, provider, f.subject)
	case explain.LooksLikeID(f.subject):
		answer, err = explain.New(nil, options).Recorded(ctx, f.subject)
	default:
		return &exitError{exitUsage, errors.New("a ledger cannot say why a queue waits now: pass --yarn.url, or list the queue's applications with --queue")}
	}
	switch {
	case errors.Is(err, explain.ErrMalformedID):
		return &exitError{exitUsage, err}
	case err != nil:
		return withExplainAdvice(err)
	case f.format == "json":
		return answer.WriteJSON(stdout)
	}
	return answer.WriteText(stdout)
}

// withExplainAdvice says what to try where the ResourceManager gave no queues.
func withExplainAdvice(err error) error {
	switch {
	case errors.Is(err, explain.ErrStandby):
		return fmt.Errorf("%w: pass --yarn.url for each member of the HA set", err)
	case errors.Is(err, explain.ErrUnreadable):
		return fmt.Errorf("%w; %s", err, readAdvice(err))
	}
	return err
}

// options checks the flags and the files that they name.
func (f *explainFlags) options(ctx context.Context) (options explain.Options, err error) {
	options = explain.Options{ShowUsers: true, ShowApplications: true, Searcher: search.Searcher{Ledgers: f.ledgers}}
	if f.subject == "" && !f.searches() {
		return options, &exitError{exitUsage, errors.New("give an application id or a queue, or find applications with a flag such as --state, --queue or --name")}
	}
	if err := f.findURLs(); err != nil {
		return options, &exitError{exitUsage, withURLAdvice(err)}
	}
	if f.policyFile != "" {
		if options.Policy, err = policy.Load(f.policyFile); err != nil {
			return options, &exitError{exitUsage, fmt.Errorf("--queues.policy-file: %w", err)}
		}
	}
	if f.ledgersTyped {
		err = options.Searcher.Check(ctx)
	}
	return options, err
}

func (f *explainFlags) findURLs() (err error) {
	switch confDir := cmp.Or(f.confDir, os.Getenv("HADOOP_CONF_DIR")); {
	case len(f.urls) > 0, confDir == "" && f.ledgersTyped:
	case confDir == "":
		f.urls = []string{rm.DefaultURL}
	default:
		f.urls, err = hadoopconf.WebURLs(hadoopconf.Dir(confDir))
	}
	return err
}
