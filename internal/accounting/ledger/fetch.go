package ledger

import (
	"context"
	"slices"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

// fetch reads a page from the ledgers that have some of it. What is left to the cursor needs no file.
func (r *Reader) fetch(ctx context.Context, p page, borrowed bool) (cursor, error) {
	holders, err := r.holders(ctx, p)
	if err != nil {
		return nil, err
	}
	if len(holders) == 1 {
		return holders[0].fetch(ctx, p, r.Types, borrowed)
	}
	// What two ledgers have in common shows only in an application's whole life.
	p.from, p.to, p.details = 0, 0, true
	inputs := make([]mergeInput, len(holders))
	for i, s := range holders {
		inputs[i].spans = s.Spans
		if inputs[i].next, err = s.fetch(ctx, p, r.Types, borrowed); err != nil {
			return nil, err
		}
	}
	return mergeCursors(inputs), nil
}

// holders are the ledgers that may have some of a page. The sidecars of an HA pair share only the pages around a failover.
func (r *Reader) holders(ctx context.Context, p page) (holders []*source, _ error) {
	where, args := p.where()
	for _, s := range r.sources {
		holds := len(r.sources) == 1 || s.Format == 1
		if !holds {
			if err := s.db.QueryRowContext(ctx, "SELECT EXISTS (SELECT * FROM records"+where+")", args...).Scan(&holds); err != nil {
				return nil, s.explain(err)
			}
		}
		if holds {
			holders = append(holders, s)
		}
	}
	return holders, nil
}

func (s *source) fetch(ctx context.Context, p page, types resource.Types, borrowed bool) (cursor, error) {
	if s.Format == 1 {
		applications, err := readFormat1(ctx, s.db, p, types, s.Spans)
		return cursorOf(applications), s.explain(err)
	}
	raw, words, err := p.fetchAtOnce(ctx, s.db, s.words)
	if err != nil {
		return nil, s.explain(err)
	}
	s.words = words
	next := raw.cursor(s.decoder(types), borrowed)
	return func() (*Application, error) {
		a, err := next()
		return a, s.explain(err)
	}, nil
}

func (s *source) decoder(types resource.Types) decoder {
	return decoder{names: s.words, positions: positionsIn(types, s.Types), width: len(types)}
}

func cursorOf(applications []*Application) cursor {
	return func() (a *Application, _ error) {
		if len(applications) > 0 {
			a, applications = applications[0], applications[1:]
		}
		return a, nil
	}
}

// all needs applications that are not borrowed.
func (next cursor) all() (applications []*Application, _ error) {
	for {
		a, err := next()
		if a == nil {
			return applications, err
		}
		applications = append(applications, a)
	}
}

func (next cursor) reversed() (cursor, error) {
	applications, err := next.all()
	slices.Reverse(applications)
	return cursorOf(applications), err
}
