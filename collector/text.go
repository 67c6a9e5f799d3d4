package collector

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
)

// writeText writes the text format, byte for byte as expfmt does. Going through protobuf values and expfmt,
// which checks every name again for each sample, costs several times as much.
func (o output) writeText(to io.Writer) error {
	buffered := bufio.NewWriterSize(to, 64<<10)
	var line []byte
	for _, f := range o {
		fmt.Fprintf(buffered, "# HELP %s %s\n# TYPE %[1]s %[3]s\n", f.name, f.help, strings.ToLower(f.kind.String()))
		for _, s := range f.samples {
			line = append(append(append(line[:0], f.name...), s.labels.text...), ' ')
			line = append(appendValue(line, s.value), '\n')
			if _, err := buffered.Write(line); err != nil {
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
