// Command backfill turns one scrape into days of Prometheus's blocks. promtool would have to parse billions of lines for that.
// It is a module of its own, so that the exporter does not depend on Prometheus's storage.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/prometheus/model/labels"
	"github.com/prometheus/prometheus/storage"
	"github.com/prometheus/prometheus/tsdb/chunkenc"
	"github.com/prometheus/prometheus/tsdb/chunks"
	"github.com/prometheus/prometheus/tsdb/index"
)

const (
	day, interval   = int64(24 * time.Hour / time.Millisecond), int64(30 * time.Second / time.Millisecond)
	samplesPerChunk = 120
)

// sample is one line of the scrape, as test/harness parses it.
type sample struct {
	Name   string
	Labels map[string]string
	Value  float64
}

type series struct {
	labels labels.Labels
	// scraped is the value in the scrape, and value the latest one written.
	scraped, value float64
	counts, moves  bool
}

func main() {
	days, end := flag.Int64("days", 8, "days to write, a block each"), flag.Int64("end", 0, "Unix time of the end")
	flag.Parse()
	var scrape []sample
	if err := json.NewDecoder(os.Stdin).Decode(&scrape); err != nil {
		log.Fatal(err)
	}
	all, random := toSeries(scrape), rand.New(rand.NewPCG(1, 1))
	for left := *days; left > 0; left-- {
		if err := writeBlock(filepath.Join(flag.Arg(0), fmt.Sprintf("%026d", left)), all, *end*1000-left*day, random); err != nil {
			log.Fatal(err)
		}
	}
}

func toSeries(scrape []sample) (all []series) {
	for _, s := range scrape {
		s.Labels[labels.MetricName] = s.Name
		has := func(part string) bool { return strings.Contains(s.Name, part) }
		all = append(all, series{
			labels: labels.FromMap(s.Labels), scraped: s.Value, value: s.Value,
			counts: has("_total") || has("_bucket"), moves: has("_allocated_") || has("_pending_"),
		})
	}
	slices.SortFunc(all, func(a, b series) int { return labels.Compare(a.labels, b.labels) })
	return all
}

// next leaves a 0 as it is. A counter gains what it had in the scrape, and usage changes every five minutes on average.
func (s *series) next(random *rand.Rand) float64 {
	switch {
	case s.scraped == 0:
	case s.counts:
		s.value += s.scraped
	case s.moves && random.IntN(10) == 0:
		s.value = s.scraped * float64(random.IntN(3))
	}
	return s.value
}

func (s *series) day(start int64, random *rand.Rand) (metas []chunks.Meta, err error) {
	for at := start + interval - 1; at < start+day; {
		meta := chunks.Meta{MinTime: at, Chunk: chunkenc.NewXORChunk()}
		appender, err := meta.Chunk.Appender()
		if err != nil {
			return nil, err
		}
		for range samplesPerChunk {
			appender.Append(at, s.next(random))
			meta.MaxTime, at = at, at+interval
		}
		metas = append(metas, meta)
	}
	return metas, nil
}

func writeBlock(dir string, all []series, start int64, random *rand.Rand) (err error) {
	chunkWriter, err := chunks.NewWriter(filepath.Join(dir, "chunks"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, chunkWriter.Close()) }()
	indexWriter, err := index.NewWriter(context.Background(), filepath.Join(dir, "index"))
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, indexWriter.Close()) }()
	for _, symbol := range symbols(all) {
		if err := indexWriter.AddSymbol(symbol); err != nil {
			return err
		}
	}
	for i := range all {
		metas, err := all[i].day(start, random)
		if err := errors.Join(err, chunkWriter.WriteChunks(metas...), indexWriter.AddSeries(storage.SeriesRef(i), all[i].labels, metas...)); err != nil {
			return err
		}
	}
	meta := fmt.Sprintf(`{"version": 1, "ulid": %q, "minTime": %d, "maxTime": %d, "compaction": {"level": 1}}`, filepath.Base(dir), start, start+day)
	return os.WriteFile(filepath.Join(dir, "meta.json"), []byte(meta), 0o644)
}

func symbols(all []series) (symbols []string) {
	for _, s := range all {
		s.labels.Range(func(label labels.Label) { symbols = append(symbols, label.Name, label.Value) })
	}
	slices.Sort(symbols)
	return slices.Compact(symbols)
}
