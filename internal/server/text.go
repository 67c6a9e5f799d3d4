package server

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"

	dto "github.com/prometheus/client_model/go"
)

// writeText writes the collector's gauges and counters in the text format, byte for byte as expfmt does.
// expfmt checks each name again for every sample, which made it a fifth of a large scrape. Ours are constants that tests check.
func writeText(to io.Writer, families []*dto.MetricFamily) error {
	buffered := bufio.NewWriterSize(to, 64<<10)
	help, label := strings.NewReplacer(`\`, `\\`, "\n", `\n`), strings.NewReplacer(`\`, `\\`, "\n", `\n`, `"`, `\"`)
	// Samples share their label pairs, so each is spelled once.
	spelled := map[*dto.LabelPair]string{}
	var line []byte
	for _, family := range families {
		name := family.GetName()
		fmt.Fprintf(buffered, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", name, help.Replace(family.GetHelp()), strings.ToLower(family.GetType().String()))
		for _, sample := range family.GetMetric() {
			line = append(line[:0], name...)
			separator := byte('{')
			for _, pair := range sample.GetLabel() {
				text, ok := spelled[pair]
				if !ok {
					text = pair.GetName() + `="` + label.Replace(pair.GetValue()) + `"`
					spelled[pair] = text
				}
				line, separator = append(append(line, separator), text...), ','
			}
			if separator == ',' {
				line = append(line, '}')
			}
			line = appendValue(append(line, ' '), sample.GetGauge().GetValue()+sample.GetCounter().GetValue())
			if _, err := buffered.Write(append(line, '\n')); err != nil {
				return err
			}
		}
	}
	return buffered.Flush()
}

func appendValue(line []byte, value float64) []byte {
	// Most values are small whole numbers, which the general case spells the same but more slowly.
	if math.Abs(value) < 1e5 && value == math.Trunc(value) {
		return strconv.AppendInt(line, int64(value), 10)
	}
	return strconv.AppendFloat(line, value, 'g', -1, 64)
}
