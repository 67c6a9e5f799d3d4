package ledger

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"strings"
)

// memoryPrefix begins the path of a ledger that this process shares in memory.
const memoryPrefix = "/:memory:/"

// The errors that keep a simulation and a real cluster out of each other's ledger.
var (
	ErrSimulated = errors.New("a simulation wrote it, so a real cluster needs another file")
	ErrReal      = errors.New("it exists, and no simulation wrote it: name a new file")
)

// MemoryPath returns a new path that names no file. Its ledger lasts for as long as somebody has it open.
func MemoryPath() string { return memoryPrefix + rand.Text() }

func isInMemory(path string) bool { return strings.HasPrefix(path, memoryPrefix) }

// CreateSimulated starts a ledger that is marked as simulated. It replaces an earlier such one, and nothing else.
func CreateSimulated(ctx context.Context, path string) (*Ledger, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > 0 {
		earlier, err := Open(ctx, path)
		if err != nil {
			return nil, err
		}
		simulated, err := earlier.Simulated(ctx)
		earlier.Close()
		if err != nil {
			return nil, err
		}
		if !simulated {
			return nil, fmt.Errorf("ledger %s: %w", path, ErrReal)
		}
		if err := os.Remove(path); err != nil {
			return nil, fmt.Errorf("ledger: %w", err)
		}
	}
	l, err := Create(ctx, path)
	if err != nil {
		return nil, err
	}
	// It can be made again, so no write needs to wait for the disk.
	if _, err := l.db.ExecContext(ctx, "PRAGMA synchronous = OFF; CREATE TABLE simulated (mark)"); err != nil {
		l.Close()
		return nil, l.explain(err)
	}
	return l, nil
}

// Simulated reports whether the ledger is of the embedded scheduler, and of no real cluster.
func (l *Ledger) Simulated(ctx context.Context) (simulated bool, err error) {
	err = l.db.QueryRowContext(ctx, "SELECT count(*) FROM sqlite_schema WHERE name = 'simulated'").Scan(&simulated)
	return simulated, l.explain(err)
}
