package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"modernc.org/sqlite"
)

// Backup writes a sound copy of a ledger, also of one that is in use, to a file that does not exist yet.
// The copy gets its name only once it is whole.
func Backup(ctx context.Context, path, target string) error {
	if _, err := os.Lstat(target); err == nil {
		return fmt.Errorf("%s: %w", target, os.ErrExist)
	}
	l, err := Open(ctx, path)
	if err != nil {
		return err
	}
	defer l.Close()
	partial, err := os.CreateTemp(filepath.Dir(target), filepath.Base(target)+".*.partial")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	if err = errors.Join(l.copyTo(ctx, partial.Name()), partial.Chmod(fileMode), partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("copy to %s: %w", target, l.explain(err))
	}
	return os.Rename(partial.Name(), target)
}

// copyTo holds off the writer while it copies the pages, so it leaves the wait for the disk to its caller.
func (l *Ledger) copyTo(ctx context.Context, path string) error {
	target, err := address(path, "_pragma=synchronous(off)&_pragma=journal_mode(off)")
	if err != nil {
		return err
	}
	connection, err := l.db.Conn(ctx)
	if err != nil {
		return err
	}
	defer connection.Close()
	return connection.Raw(func(driver any) error {
		backup, err := driver.(interface {
			NewBackup(string) (*sqlite.Backup, error)
		}).NewBackup(target)
		if err != nil {
			return err
		}
		_, err = backup.Step(-1)
		return cmp.Or(err, backup.Finish())
	})
}
