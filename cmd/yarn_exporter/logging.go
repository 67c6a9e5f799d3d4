package main

import (
	"context"
	"io"
	"log/slog"

	"github.com/alecthomas/kingpin/v2"
	"github.com/go-kit/log"
	"github.com/go-kit/log/level"
	sloggokit "github.com/tjhop/slog-gokit"

	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
)

type logFlags struct {
	level, format string
}

func addLogFlags(clause *kingpin.CmdClause) *logFlags {
	f := &logFlags{}
	clause.Flag("log.level", "Lowest severity to log: debug, info, warn or error.").Default("info").EnumVar(&f.level, "debug", "info", "warn", "error")
	clause.Flag("log.format", "Format of the log: logfmt or json.").Default("logfmt").EnumVar(&f.format, "logfmt", "json")
	return f
}

func (f *logFlags) newLogger(to io.Writer) *slog.Logger {
	newLogger := log.NewLogfmtLogger
	if f.format == "json" {
		newLogger = log.NewJSONLogger
	}
	base := level.NewFilter(newLogger(log.NewSyncWriter(to)), level.Allow(level.ParseDefault(f.level, level.InfoValue())))
	// The bridge adds the time and the caller itself.
	return slog.New(adviceHandler{sloggokit.NewGoKitHandler(base, slog.LevelDebug)})
}

// adviceHandler adds what to try to each line about a source that cannot be read.
type adviceHandler struct{ slog.Handler }

func (h adviceHandler) Handle(ctx context.Context, record slog.Record) error {
	advised := record.Clone()
	for attribute := range record.Attrs {
		if failure, ok := attribute.Value.Any().(*rm.ReadError); ok {
			advised.AddAttrs(slog.String("try", readAdvice(failure.Cause)))
		}
	}
	return h.Handler.Handle(ctx, advised)
}
