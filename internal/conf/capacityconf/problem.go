package capacityconf

import (
	"fmt"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

// RefusedError lists the reasons for which Hadoop would refuse a configuration.
type RefusedError []hadoopconf.Problem

func (e RefusedError) Error() string {
	lines := make([]string, len(e))
	for i, p := range e {
		lines[i] = fmt.Sprintf("%s: %s: %s %s", p.Position(), p.Key, p.Message, p.Fix)
	}
	return strings.Join(lines, "\n")
}
