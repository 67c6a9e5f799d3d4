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
	"github.com/yarnexporter/yarn_exporter/internal/policy"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
)

type explainFlags struct {
	*connectionFlags
	subject, format, confDir, policyFile string
}

func explainCommand(app *kingpin.Application) command {
	clause := app.Command("explain", "Say why an application or a queue waits, and what would end the wait.")
	flags := &explainFlags{}
	clause.Arg("subject", "An application id, or a queue.").PlaceHolder("APPLICATION_ID|QUEUE").Required().StringVar(&flags.subject)
	clause.Flag("format", "Format of the answer: text or json.").Default("text").EnumVar(&flags.format, "text", "json")
	flags.connectionFlags = addConnectionFlags(clause)
	clause.Flag("hadoop.conf-dir", "Without --yarn.url, find the ResourceManagers in this directory's yarn-site.xml. Defaults to $HADOOP_CONF_DIR; with neither, the URL is "+rm.DefaultURL+".").
		PlaceHolder("DIR").StringVar(&flags.confDir)
	clause.Flag("queues.policy-file", "File that says which queues are critical. Cures spare those where they can, and say when they cannot.").
		PlaceHolder("FILE").StringVar(&flags.policyFile)
	const example = "application_1767225600000_0042 --yarn.url http://localhost:8088"
	return command{clause: clause, example: example, run: flags.run}
}

func (f *explainFlags) run(ctx context.Context, stdout, _ io.Writer) error {
	if err := f.findURLs(); err != nil {
		return &exitError{exitUsage, withURLAdvice(err)}
	}
	options := explain.Options{ShowUsers: true, ShowApplications: true}
	if f.policyFile != "" {
		var err error
		if options.Policy, err = policy.Load(f.policyFile); err != nil {
			return &exitError{exitUsage, fmt.Errorf("--queues.policy-file: %w", err)}
		}
	}
	provider, err := f.connect()
	if err != nil {
		return &exitError{exitUsage, err}
	}
	defer provider.Close()
	answer, err := explain.New(provider.FindApplication, options).Explain(ctx, provider, f.subject)
	switch {
	case errors.Is(err, explain.ErrMalformedID):
		return &exitError{exitUsage, err}
	case errors.Is(err, explain.ErrStandby):
		return fmt.Errorf("%w: pass --yarn.url for each member of the HA set", err)
	case err != nil:
		return err
	case f.format == "json":
		return answer.WriteJSON(stdout)
	}
	return answer.WriteText(stdout)
}

func (f *explainFlags) findURLs() (err error) {
	switch confDir := cmp.Or(f.confDir, os.Getenv("HADOOP_CONF_DIR")); {
	case len(f.urls) > 0:
	case confDir == "":
		f.urls = []string{rm.DefaultURL}
	default:
		f.urls, err = hadoopconf.WebURLs(hadoopconf.Dir(confDir))
	}
	return err
}
