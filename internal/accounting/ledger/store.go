package ledger

import (
	"context"
	"database/sql"
	"maps"
	"slices"
	"strings"

	"github.com/klauspost/compress/zlib"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const (
	// A record keeps at most maxRuns. Past that, partRuns of them move to earlier_usage.
	maxRuns  = 64
	partRuns = maxRuns - recentRuns
	// blockSize is how many numbers a row of blocks stands for.
	blockSize = 100
)

// store changes a file within one transaction. Its first error ends the work, and every later call does nothing.
type store struct {
	ctx        context.Context
	tx         *sql.Tx
	err        error
	statements map[string]*sql.Stmt
	// types are those of all amounts that go in and out.
	types      resource.Types
	encoder    encoder
	compressor *zlib.Writer
	ledger     *Ledger
	// lives has the first and the last moment of each block's saved applications.
	lives map[key][2]int64
}

// change does some work in a transaction. Amounts are by the given types, and then by the file's others.
func (l *Ledger) change(ctx context.Context, types resource.Types, work func(*store)) error {
	return l.explain(l.transact(ctx, func(tx *sql.Tx) error { return l.changeWithin(ctx, tx, types, work) }))
}

func (l *Ledger) changeWithin(ctx context.Context, tx *sql.Tx, types resource.Types, work func(*store)) error {
	// A context that can end would cost a goroutine for each statement. The transaction watches it.
	s := &store{ctx: context.WithoutCancel(ctx), tx: tx, ledger: l, statements: map[string]*sql.Stmt{}, lives: map[key][2]int64{}}
	s.loadNames()
	s.loadTypes(types)
	work(s)
	for block, life := range s.lives {
		s.exec(`INSERT INTO blocks VALUES (?, ?, ?, ?)
ON CONFLICT DO UPDATE SET first = min(first, excluded.first), last = max(last, excluded.last)`,
			block.issued, block.number, life[0], life[1])
	}
	return s.err
}

func (s *store) loadNames() {
	l := s.ledger
	known := len(l.names)
	l.names, s.err = readNames(s.ctx, s.tx, l.names)
	if l.numbers == nil {
		l.numbers = map[string]int64{}
	}
	for id := known; id < len(l.names); id++ {
		l.numbers[l.names[id]] = int64(id)
	}
	s.encoder.name = func(name string) int64 {
		id, known := l.numbers[name]
		if !known {
			id = int64(len(l.names))
			l.names, l.numbers[name] = append(l.names, name), id
			s.exec("INSERT INTO names VALUES (?, ?)", id, name)
		}
		return id
	}
}

func (s *store) loadTypes(types resource.Types) {
	if s.err != nil {
		return
	}
	var stored resource.Types
	stored, s.err = readTypes(s.ctx, s.tx, Version)
	all := withTypes(stored, types)
	for position := len(stored); position < len(all); position++ {
		s.exec("INSERT INTO resources VALUES (?, ?, ?)", all[position].Name, string(all[position].Unit), position)
	}
	s.types = withTypes(types, all)
	s.encoder.positions = positionsIn(s.types, all)
}

func (s *store) statement(query string) *sql.Stmt {
	if s.err == nil && s.statements[query] == nil {
		s.statements[query], s.err = s.tx.PrepareContext(s.ctx, query)
	}
	return s.statements[query]
}

func (s *store) exec(query string, args ...any) {
	if statement := s.statement(query); s.err == nil {
		_, s.err = statement.ExecContext(s.ctx, args...)
	}
}

// QueryContext implements querier, and prepares each query once.
func (s *store) QueryContext(_ context.Context, query string, args ...any) (*sql.Rows, error) {
	statement := s.statement(query)
	if s.err != nil {
		return nil, s.err
	}
	return statement.QueryContext(s.ctx, args...)
}

// load returns those of some applications that the file has, with their details. The keys are in order, and of one ResourceManager.
// Unless they are wanted whole, their earlier usage stays in the file.
func (s *store) load(keys []key, whole bool) (found []*Application) {
	s.encoder.array(func() {
		for _, own := range keys {
			s.encoder.numbers(own.number)
		}
	})
	p := page{issued: keys[0].issued, only: s.encoder.take(), names: true, details: true, inlineOnly: !whole}
	var raw *rawPage
	if raw, s.err = p.fetch(s.ctx, s); s.err == nil {
		found, s.err = raw.cursor(decoder{names: s.ledger.names, positions: s.encoder.positions, width: len(s.types)}, false).all()
	}
	return found
}

// add has each stored application absorb what a batch has of it. In order, the rows fill their pages.
func (s *store) add(more map[key]*Application) {
	for keys := slices.SortedFunc(maps.Keys(more), key.compare); len(keys) > 0; {
		count := 1
		for count < min(len(keys), blockSize) && keys[count].issued == keys[0].issued {
			count++
		}
		stored := s.load(keys[:count], false)
		for _, own := range keys[:count] {
			var a *Application
			if len(stored) > 0 && stored[0].key == own {
				a, stored = stored[0], stored[1:]
			} else {
				a = &Application{key: own}
			}
			a.absorb(more[own])
			s.save(a)
		}
		keys = keys[count:]
	}
}

// loadWhere returns the whole applications whose rows meet a condition on one time, in the blocks that do.
func (s *store) loadWhere(condition string, at int64) (found []*Application) {
	var keys []key
	var own key
	query := "SELECT r.issued, r.number FROM (SELECT * FROM blocks WHERE " + condition + `) b
CROSS JOIN records r ON r.issued = b.issued AND r.number BETWEEN b.hundred * 100 AND b.hundred * 100 + 99 WHERE r.` + condition
	s.err = eachRow(s.ctx, s, query, []any{at}, []any{&own.issued, &own.number}, func() error {
		keys = append(keys, own)
		return nil
	})
	for _, own := range keys {
		found = append(found, s.load([]key{own}, true)...)
	}
	return found
}

// replace saves an application that was loaded whole.
func (s *store) replace(a *Application) {
	s.exec("DELETE FROM earlier_usage WHERE issued = ? AND number = ?", a.key.issued, a.key.number)
	s.exec("DELETE FROM records WHERE issued = ? AND number = ?", a.key.issued, a.key.number)
	s.save(a)
}

func (s *store) save(a *Application) {
	first, last := a.life()
	if first == 0 {
		// A hidden application that has used nothing has no time at all.
		first, last = a.epoch, a.epoch
	}
	for ; len(a.Usage) > maxRuns; a.parts++ {
		s.encoder.runs(a.Usage[:partRuns], a.earlierOrigin())
		s.exec("INSERT INTO earlier_usage VALUES (?, ?, ?, ?)", a.key.issued, a.key.number, a.parts, s.encoder.take())
		a.Usage = slices.Clone(a.Usage[partRuns:])
	}
	s.exec(`INSERT INTO records VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET first = min(first, excluded.first),
last = max(last, excluded.last), record = excluded.record, name = excluded.name, tags = excluded.tags, details = excluded.details`,
		a.key.issued, a.key.number, first, last, s.encoder.record(a), a.Name, strings.Join(a.Tags, ","), s.encoder.details(a))
	if a.Diagnostics != "" {
		s.exec("REPLACE INTO endings VALUES (?, ?, ?, ?, ?)", a.key.issued, a.key.number, s.compress(a.Diagnostics), a.AMNode, a.AMLogsURL)
	}
	block := key{a.key.issued, a.key.number / blockSize}
	if life, known := s.lives[block]; known {
		first, last = min(first, life[0]), max(last, life[1])
	}
	s.lives[block] = [2]int64{first, last}
}
