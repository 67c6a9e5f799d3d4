// Command yarn_exporter serves the per-queue resources of an Apache Hadoop YARN cluster to Prometheus.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"regexp"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/alecthomas/kingpin/v2"
	"github.com/prometheus/common/version"
)

const program = "yarn_exporter"

// The exit statuses, besides 0.
const (
	exitFailed = 1
	exitUsage  = 2
	// exitTryAgain is EX_TEMPFAIL of sysexits.h: a later start may succeed with no change to the settings.
	exitTryAgain = 75
)

// command is one subcommand, with its flags declared. It runs once they are parsed.
type command struct {
	clause *kingpin.CmdClause
	// example is what follows the command's name in a typical use.
	example string
	run     func(ctx context.Context, stdout, stderr io.Writer) error
	// mustShutDown is true if it has something to finish after a signal. Any other is not waited for.
	mustShutDown bool
	// interruptedStatus is set where exitFailed would be taken for a verdict.
	interruptedStatus int
}

var errInterrupted = errors.New("interrupted")

// interruptGrace is how long such another command has to end by itself.
const interruptGrace = 700 * time.Millisecond

// runInterruptibly returns soon after the context ends, even from deep inside a computation.
func (c command) runInterruptibly(ctx context.Context, stdout, stderr io.Writer) error {
	if c.mustShutDown {
		return c.run(ctx, stdout, stderr)
	}
	ended, interrupted := make(chan error, 1), &exitError{cmp.Or(c.interruptedStatus, exitFailed), errInterrupted}
	go func() {
		err := c.run(ctx, stdout, stderr)
		// What was reading at that moment fails in words of its own.
		if _, hasStatus := errors.AsType[*exitError](err); err != nil && !hasStatus && ctx.Err() != nil {
			err = interrupted
		}
		ended <- err
	}()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(interruptGrace):
		return interrupted
	}
}

// exitError ends the program with a status other than exitFailed. With no cause, nothing is printed.
type exitError struct {
	status int
	cause  error
}

func (e *exitError) Error() string { return fmt.Sprint(e.cause) }

func main() {
	// A release sets the version when it is linked. After go install there is only the module's.
	if build, ok := debug.ReadBuildInfo(); ok && version.Version == "" {
		version.Version = build.Main.Version
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	status := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(status)
}

func newApplication() (*kingpin.Application, []command) {
	app := kingpin.New(program, "Prometheus exporter for the queues of Apache Hadoop YARN.").DefaultEnvars()
	app.Version(version.Print(program))
	app.VersionFlag.NoEnvar()
	commands := []command{
		serveCommand(app),
		simulateCommand(app),
		captureCommand(app),
		checkCommand(app),
		explainCommand(app),
		reportCommand(app),
		planCommand(app),
		backupCommand(app),
		rulesCommand(app),
	}
	setHelp(app, commands)
	return app, commands
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	app, commands := newApplication()
	var chosen string
	fromEnvironment, err := checkValues(app, args)
	if err == nil {
		chosen, err = app.UsageWriter(stdout).ErrorWriter(stderr).Parse(args)
	}
	if err != nil {
		fmt.Fprintf(stderr, "%s: %s (try --help)\n", program, withoutPasswords(err.Error()))
		return exitUsage
	}
	for _, c := range commands {
		if c.clause.FullCommand() == chosen {
			err = c.runInterruptibly(ctx, stdout, stderr)
		}
	}
	if err == nil {
		return 0
	}
	exit, ok := errors.AsType[*exitError](err)
	if !ok {
		exit = &exitError{status: exitFailed, cause: err}
	}
	if exit.cause != nil {
		fmt.Fprintf(stderr, "%s: %s\n", program, fromEnvironment.nameIn(exit.cause.Error()))
	}
	return exit.status
}

// withoutPasswords cleans a complaint that quotes an argument, which may be a URL that lost its flag.
func withoutPasswords(text string) string {
	return regexp.MustCompile(`[^\s/:'"]+:[^\s/]+@`).ReplaceAllString(text, "")
}
