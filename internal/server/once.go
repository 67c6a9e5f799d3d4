package server

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/yarnexporter/yarn_exporter/collector"
)

// WriteOnce writes one scrape as text. It fails, after writing, if the ResourceManager was down or a collector failed.
func WriteOnce(ctx context.Context, yarn *collector.Collector, to io.Writer) error {
	families := yarn.Families(ctx)
	var failed []string
	up := false
	for _, family := range families {
		for _, sample := range family.GetMetric() {
			switch ok := sample.GetGauge().GetValue() == 1; family.GetName() {
			case "yarn_up":
				up = ok
			case "yarn_scrape_collector_success":
				if !ok {
					failed = append(failed, sample.GetLabel()[0].GetValue())
				}
			}
		}
	}
	switch err := writeText(to, families); {
	case err != nil:
		return err
	case !up:
		return errors.New("no ResourceManager answered")
	case len(failed) > 0:
		return fmt.Errorf("these collectors failed: %s", strings.Join(failed, ", "))
	}
	return nil
}
