package main

import (
	"io"
	"log/slog"

	"github.com/alecthomas/kingpin/v2"
	"github.com/go-kit/log"
	"github.com/go-kit/log/level"
	sloggokit "github.com/tjhop/slog-gokit"
)

type logFlags struct {
	level, format string
}

// loggers write to one log. The Prometheus libraries want slog.
type loggers struct {
	own       log.Logger
	libraries *slog.Logger
}

func addLogFlags(clause *kingpin.CmdClause) *logFlags {
	f := &logFlags{}
	clause.Flag("log.level", "Least severity to log: debug, info, warn or error.").Default("info").EnumVar(&f.level, "debug", "info", "warn", "error")
	clause.Flag("log.format", "Format of the log: logfmt or json.").Default("logfmt").EnumVar(&f.format, "logfmt", "json")
	return f
}

func (f *logFlags) newLoggers(to io.Writer) loggers {
	newLogger := log.NewLogfmtLogger
	if f.format == "json" {
		newLogger = log.NewJSONLogger
	}
	base := level.NewFilter(newLogger(log.NewSyncWriter(to)), level.Allow(level.ParseDefault(f.level, level.InfoValue())))
	// The bridge adds the time and the caller itself.
	return loggers{
		own:       log.With(base, "time", log.DefaultTimestampUTC, "caller", log.DefaultCaller),
		libraries: slog.New(sloggokit.NewGoKitHandler(base, slog.LevelDebug)),
	}
}
