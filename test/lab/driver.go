package lab

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"time"
)

// commandTimeout allows for a refresh of thousands of queues on a busy machine.
const commandTimeout = 5 * time.Minute

// RefusedError is the ResourceManager's refusal to start, or to carry out a step. Any other error is a failure of the lab.
type RefusedError struct {
	// What is "start", or the kind of step.
	What string
	// Message is Hadoop's exception, with its causes.
	Message string
}

func (e *RefusedError) Error() string {
	return fmt.Sprintf("the ResourceManager refused to %s: %s", e.What, e.Message)
}

// driver is the JVM. It ends when its standard input closes, and so with this process at the latest.
type driver struct {
	process  *exec.Cmd
	logPath  string
	mutex    sync.Mutex
	commands io.Writer
	replies  *bufio.Reader
}

func startDriver(dir, java string, arguments []string) (*driver, error) {
	d := &driver{process: exec.Command(java, arguments...), logPath: filepath.Join(dir, "resourcemanager.log")}
	log, err := os.Create(d.logPath)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	d.process.Dir, d.process.Stderr = dir, log
	if d.commands, err = d.process.StdinPipe(); err != nil {
		return nil, err
	}
	replies, err := d.process.StdoutPipe()
	if err != nil {
		return nil, err
	}
	d.replies = bufio.NewReader(replies)
	return d, d.process.Start()
}

func (d *driver) stop() {
	_ = d.process.Process.Kill() // It may have ended by itself.
	_ = d.process.Wait()
}

func (d *driver) call(ctx context.Context, name string, arguments url.Values) ([]url.Values, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	line := url.Values{"do": {name}}.Encode()
	if len(arguments) > 0 {
		line += "&" + arguments.Encode()
	}
	if _, err := fmt.Fprintln(d.commands, line); err != nil {
		return nil, d.died(name, err)
	}
	return d.reply(ctx, name)
}

// reply reads rows up to the end of an answer. Giving up on one ends the JVM, since the next could not be told from it.
func (d *driver) reply(ctx context.Context, what string) ([]url.Values, error) {
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = d.process.Process.Kill() })()
	var rows []url.Values
	for {
		line, err := d.replies.ReadString('\n')
		if ctx.Err() != nil {
			return nil, fmt.Errorf("%s: %w", what, ctx.Err())
		}
		if err != nil {
			return nil, d.died(what, err)
		}
		row, err := url.ParseQuery(line[:len(line)-1])
		switch {
		case err != nil:
			return nil, fmt.Errorf("%s: the JVM wrote %q: %w", what, line, err)
		case !row.Has("end"):
			rows = append(rows, row)
		case row.Get("end") != "":
			return nil, &RefusedError{What: what, Message: row.Get("end")}
		default:
			return rows, nil
		}
	}
}

func (d *driver) died(what string, cause error) error {
	log, _ := os.ReadFile(d.logPath) // Without a log there is still the cause to report.
	return fmt.Errorf("%s: the JVM has ended (%w); its log ends:\n%s", what, cause, log[max(0, len(log)-4000):])
}
