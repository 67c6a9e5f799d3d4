package ledger

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
)

// Backup writes a sound copy of a ledger, also of one that is in use, to a file that does not exist yet.
// The copy gets its name only once it is whole.
func Backup(ctx context.Context, path, target string) error {
	if _, err := os.Lstat(target); err == nil {
		return fmt.Errorf("%s: %w", target, os.ErrExist)
	}
	if err := inspect(path); err != nil {
		return err
	}
	l, err := open(ctx, path, "mode=rw", (*Ledger).checkFormat)
	if err != nil {
		return err
	}
	defer l.Close()
	partial, err := os.CreateTemp(filepath.Dir(target), filepath.Base(target)+".*.partial")
	if err != nil {
		return err
	}
	defer os.Remove(partial.Name())
	// SQLite would take a relative name that starts with "file:" for a URI.
	name, err := filepath.Abs(partial.Name())
	if err == nil {
		_, err = l.db.ExecContext(ctx, "VACUUM INTO ?", name)
	}
	if err = errors.Join(err, partial.Chmod(fileMode), partial.Sync(), partial.Close()); err != nil {
		return fmt.Errorf("copy to %s: %w", target, l.explain(err))
	}
	return os.Rename(name, target)
}
