package ledger

import (
	"context"
	"database/sql"
	"fmt"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// querier is a file, or a transaction on it.
type querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// eachRow scans every row of a query into the same places, and calls take after each.
func eachRow(ctx context.Context, from querier, query string, args, places []any, take func() error) error {
	rows, err := from.QueryContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(places...); err != nil {
			return err
		}
		if err := take(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// readNames appends the names that a list lacks. Names are never changed or deleted.
func readNames(ctx context.Context, from querier, names []string) ([]string, error) {
	var id int
	var name string
	const query = "SELECT id, name FROM names WHERE id >= ? ORDER BY id"
	err := eachRow(ctx, from, query, []any{len(names)}, []any{&id, &name}, func() error {
		if id != len(names) {
			return fmt.Errorf("%w: name %d is missing", ErrDamaged, len(names))
		}
		names = append(names, name)
		return nil
	})
	return names, err
}

// readTypes returns a file's types in the order of their positions. In format 1 the order means nothing.
func readTypes(ctx context.Context, from querier, format int) (types resource.Types, err error) {
	query := "SELECT name, unit FROM resources ORDER BY position"
	if format == 1 {
		query = "SELECT name, unit FROM resources"
	}
	var kind resource.Type
	err = eachRow(ctx, from, query, nil, []any{&kind.Name, &kind.Unit}, func() error {
		types = append(types, kind)
		return nil
	})
	return types, err
}

// positionsIn returns the position of each of a file's types among the caller's, or -1.
func positionsIn(types, stored resource.Types) []int {
	positions := make([]int, len(stored))
	for i, kind := range stored {
		position, known := types.Index(kind.Name)
		if !known {
			position = -1
		}
		positions[i] = position
	}
	return positions
}
