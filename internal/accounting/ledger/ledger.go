// Package ledger keeps the applications and the queues' history in an SQLite file. See docs/reference/ledger.md.
//
// Its invariants:
//
//   - Usage and the tracker's state that led to it are written in one transaction. So after a crash at any moment,
//     the next reading adds exactly what the file lacks.
//   - A write succeeds only on the revision that its writer has read, so two writers cannot add the same usage.
//   - A file that is not a sound ledger of a known format is never changed. One of format 1 is only changed by a writer.
//   - A reader holds its lock only for a moment at a time.
package ledger

import (
	"cmp"
	"context"
	"database/sql"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

const (
	// Version is that of the format, and the file's user_version.
	Version = 2
	// applicationID is "YARN" in ASCII.
	applicationID = 0x5941524e
	// lockPatience is how long another program's lock is waited for.
	lockPatience = 3 * time.Second
	fileMode     = 0o640
)

//go:embed schema.sql
var schema string

//go:embed views.sql
var views string

// The reasons for which a file cannot be used.
var (
	ErrLocked    = errors.New("another program has locked it")
	ErrDamaged   = errors.New("it is damaged")
	ErrNotLedger = errors.New("it is not a ledger")
	ErrNewer     = errors.New("it is from a newer release")
	ErrFull      = errors.New("its disk is full")
	// ErrOvertaken is the error of a write after another program's.
	ErrOvertaken = errors.New("another exporter writes to it")
)

// Ledger is one open file. One goroutine at a time may use it.
type Ledger struct {
	name string
	db   *sql.DB
	// names and numbers are the table of names, as far as a writer has read and written it.
	names   []string
	numbers map[string]int64
}

// Create opens a ledger for writing, and starts one if the file is missing or empty. It migrates an older format.
func Create(ctx context.Context, path string) (*Ledger, error) {
	if isInMemory(path) {
		return open(ctx, path, "vfs=memdb&_txlock=immediate", (*Ledger).prepare)
	}
	if created, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, fileMode); err == nil {
		_ = created.Close() // It is empty.
	} else if !errors.Is(err, os.ErrExist) {
		return nil, fmt.Errorf("ledger: %w", err)
	}
	if err := inspect(path); err != nil {
		return nil, err
	}
	return open(ctx, path, "mode=rw&_txlock=immediate", (*Ledger).prepare)
}

// Open opens a ledger for reading.
func Open(ctx context.Context, path string) (*Ledger, error) {
	if isInMemory(path) {
		return open(ctx, path, "vfs=memdb&_pragma=query_only(1)", (*Ledger).checkFormat)
	}
	if err := inspect(path); err != nil {
		return nil, err
	}
	// With mode=ro, SQLite could not roll back the write that a crash has interrupted.
	return open(ctx, path, "mode=rw&_pragma=query_only(1)", (*Ledger).checkFormat)
}

// inspect looks at a file before SQLite does, which takes one of a single byte for an empty one, and applies another
// program's log of pending writes. It opens no ledger: closing that would drop all of this process's locks on it.
func inspect(path string) error {
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("ledger: %w", err)
	}
	foreign := info.Size() == 1
	if _, err := os.Stat(path + "-wal"); err == nil {
		const idOffset = 68
		header := make([]byte, idOffset+4)
		file, err := os.Open(path)
		if err != nil {
			return fmt.Errorf("ledger: %w", err)
		}
		defer file.Close()
		n, _ := file.ReadAt(header, 0) // A short header has no ID.
		foreign = n > 0 && binary.BigEndian.Uint32(header[idOffset:]) != applicationID
	}
	if foreign || info.IsDir() {
		return fmt.Errorf("ledger %s: %w", path, ErrNotLedger)
	}
	return nil
}

// whyUnopened gives the system's reason where SQLite only says that it cannot open a file.
func whyUnopened(path string, err error) error {
	if failure, ok := errors.AsType[*sqlite.Error](err); !ok || failure.Code()&0xff != codes.SQLITE_CANTOPEN {
		return err
	}
	file, cause := os.Open(path)
	if cause == nil {
		_ = file.Close() // Nothing was written.
	}
	return cmp.Or(cause, err)
}

// InMemory returns an empty ledger that has no file.
func InMemory(ctx context.Context) (*Ledger, error) {
	return open(ctx, "memory", "mode=memory", (*Ledger).prepare)
}

// address is a URI, since SQLite would take some plain names for one.
func address(path, options string) (string, error) {
	absolute, err := filepath.Abs(path)
	query := fmt.Sprintf("%s&_pragma=busy_timeout(%d)", options, lockPatience.Milliseconds())
	return (&url.URL{Scheme: "file", Path: filepath.ToSlash(absolute), RawQuery: query}).String(), err
}

func open(ctx context.Context, path, options string, check func(*Ledger, context.Context) error) (*Ledger, error) {
	uri, err := address(path, options)
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", uri)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	l := &Ledger{name: path, db: db}
	if err := check(l, ctx); err != nil {
		l.Close()
		return nil, l.explain(whyUnopened(path, err))
	}
	return l, nil
}

// Close closes the file. Every write has been committed or rolled back by then, so it cannot lose anything.
func (l *Ledger) Close() { _ = l.db.Close() }

// prepare gives an empty file its tables, and checks any other.
func (l *Ledger) prepare(ctx context.Context) error {
	var pages int
	if err := l.db.QueryRowContext(ctx, "PRAGMA page_count").Scan(&pages); err != nil {
		return err
	}
	if pages == 0 {
		// SQLite's usual 4 KiB would hold only one row of a large cluster's history, and waste the rest.
		if _, err := l.db.ExecContext(ctx, "PRAGMA page_size = 16384"); err != nil {
			return err
		}
		header := fmt.Sprintf("PRAGMA application_id = %d; PRAGMA user_version = %d;", applicationID, Version)
		return l.transact(ctx, func(tx *sql.Tx) error {
			_, err := tx.ExecContext(ctx, header+schema+views)
			return err
		})
	}
	if err := l.checkFormat(ctx); err != nil {
		return err
	}
	var verdict string
	if err := l.db.QueryRowContext(ctx, "PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return fmt.Errorf("%w: %q", ErrDamaged, verdict)
	}
	if format, err := readFormat(ctx, l.db); err != nil || format == Version {
		return err
	}
	if err := l.transact(ctx, func(tx *sql.Tx) error { return l.migrate(ctx, tx) }); err != nil {
		return fmt.Errorf("it stays in format 1, as its migration failed: %w", err)
	}
	return nil
}

func (l *Ledger) checkFormat(ctx context.Context) error {
	_, err := readFormat(ctx, l.db)
	return err
}

func readFormat(ctx context.Context, from querier) (version int, err error) {
	var id int
	const query = "SELECT * FROM pragma_application_id, pragma_user_version"
	err = eachRow(ctx, from, query, nil, []any{&id, &version}, func() error {
		switch {
		case id != applicationID || version < 1:
			return ErrNotLedger
		case version > Version:
			return fmt.Errorf("%w: its format is version %d, and this release knows version %d", ErrNewer, version, Version)
		}
		return nil
	})
	return version, err
}

func (l *Ledger) transact(ctx context.Context, work func(*sql.Tx) error) error {
	tx, err := l.db.BeginTx(ctx, nil)
	if err != nil {
		return err
	}
	if err = work(tx); err == nil {
		err = tx.Commit()
	}
	if err != nil {
		_ = tx.Rollback() // After most errors SQLite has done so itself.
		l.names, l.numbers = nil, nil
	}
	return err
}

// explain names the file, and the cause in an operator's words.
func (l *Ledger) explain(err error) error {
	if err == nil {
		return nil
	}
	if failure, ok := errors.AsType[*sqlite.Error](err); ok {
		causes := map[int]error{
			codes.SQLITE_BUSY: ErrLocked, codes.SQLITE_CORRUPT: ErrDamaged, codes.SQLITE_FULL: ErrFull,
			codes.SQLITE_NOTADB:             fmt.Errorf("%w, or %w", ErrDamaged, ErrNotLedger),
			codes.SQLITE_READONLY:           errors.New("it is read-only"),
			codes.SQLITE_READONLY_DIRECTORY: errors.New("its folder is not writable, which its journal needs"),
			codes.SQLITE_READONLY_DBMOVED:   errors.New("it has been moved or deleted"),
			codes.SQLITE_READONLY_ROLLBACK:  errors.New("a write was interrupted: start the exporter, or report as a user who may write to it"),
		}
		if cause := cmp.Or(causes[failure.Code()], causes[failure.Code()&0xff]); cause != nil {
			err = fmt.Errorf("%w: %w", cause, err)
		}
	}
	return fmt.Errorf("ledger %s: %w", l.name, err)
}
