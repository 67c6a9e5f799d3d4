// Command lab plays a scenario on a real ResourceManager, to look at it or to record its replies.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kingpin/v2"

	"github.com/yarnexporter/yarn_exporter/test/lab"
)

func main() {
	app := kingpin.New("lab", "Plays scenarios on a real Hadoop ResourceManager.")
	var options lab.Options
	startCommand := app.Command("start", "Play a scenario, and keep its ResourceManager running until interrupted.")
	name := startCommand.Arg("scenario", `A folder under scenarios/, any folder with a scenario.yaml, or "large".`).Required().String()
	startCommand.Flag("hadoop", "The Hadoop release.").Default(lab.DefaultVersion).StringVar(&options.Version)
	startCommand.Flag("port", "The web port on 127.0.0.1. With 0, any free one.").Default("8088").IntVar(&options.Port)
	recordCommand := app.Command("record", "Record the replies of ResourceManagers as test data.")
	recordings := recordCommand.Arg("recordings", "Each as SCENARIO-VERSION. With none, all that exist.").Strings()
	dir := recordCommand.Flag("dir", "The folder of recordings, in place of testdata/recorded.").String()
	command := kingpin.MustParse(app.Parse(os.Args[1:]))

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if command == startCommand.FullCommand() {
		app.FatalIfError(start(ctx, *name, options), "")
	} else {
		app.FatalIfError(recordAll(ctx, *dir, *recordings), "")
	}
}

func start(ctx context.Context, name string, options lab.Options) error {
	fmt.Printf("Playing %s on Hadoop %s. A release is downloaded on first use.\n", name, options.Version)
	rm, err := lab.StartScenario(ctx, name, options)
	if err != nil {
		return err
	}
	defer rm.Close()
	fmt.Printf("Ready at %s, with configuration and log in %s. Ctrl-C stops it.\n", rm.URL, rm.Dir)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Second):
			if err := rm.Heartbeat(ctx); err != nil && ctx.Err() == nil {
				return err
			}
		}
	}
}

func recordAll(ctx context.Context, dir string, recordings []string) error {
	if dir == "" {
		project, err := lab.ProjectDir()
		if err != nil {
			return err
		}
		dir = filepath.Join(project, "testdata", "recorded")
	}
	if len(recordings) == 0 {
		entries, err := os.ReadDir(dir)
		if err != nil {
			return err
		}
		for _, entry := range entries {
			if entry.IsDir() {
				recordings = append(recordings, entry.Name())
			}
		}
	}
	for i, recording := range recordings {
		fmt.Printf("Recording %s (%d of %d)\n", recording, i+1, len(recordings))
		if err := record(ctx, dir, recording); err != nil {
			return fmt.Errorf("%s: %w", recording, err)
		}
	}
	return nil
}

func record(ctx context.Context, dir, recording string) error {
	dash := strings.LastIndex(recording, "-")
	if dash < 1 {
		return fmt.Errorf("name a recording as SCENARIO-VERSION, such as gpu-%s", lab.DefaultVersion)
	}
	rm, err := lab.StartScenario(ctx, recording[:dash], lab.Options{Version: recording[dash+1:]})
	if err != nil {
		return err
	}
	defer rm.Close()
	return rm.Record(ctx, filepath.Join(dir, recording))
}
