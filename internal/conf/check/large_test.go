package check_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/conf/check"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

// labelledQueues has equal queues with access to every label. Each label belongs to one of them.
func labelledQueues(queues, labels int) string {
	var settings strings.Builder
	names := make([]string, queues)
	for i := range names {
		names[i] = fmt.Sprint("q", i)
		fmt.Fprintf(&settings, "root.q%d.capacity=%v ", i, 100/float64(queues))
	}
	for i := range labels {
		fmt.Fprintf(&settings, "root.q%d.accessible-node-labels.l%d.capacity=100 ", i%queues, i)
	}
	return settings.String() + "root.queues=" + strings.Join(names, ",")
}

func TestOneCauseIsOneFinding(t *testing.T) {
	report := check.Review(inspect(t, mapped+labelledQueues(100, 20)), nil)
	// On each of 20 labels, 99 queues have access and no share.
	if len(report.Findings) != 1 || report.Findings[0].Cases != 20*99 {
		t.Fatalf("got %+v", report.Findings)
	}
	var text strings.Builder
	if err := report.WriteText(&text, false); err != nil || !strings.Contains(text.String(), "also: root.q2 on partition l0; ") ||
		!strings.Contains(text.String(), "; and 1971 more\n") {
		t.Errorf("got %s and %v", text.String(), err)
	}
}

func TestARuleListsOnlySoManyCauses(t *testing.T) {
	var settings strings.Builder
	for i := range 60 {
		fmt.Fprintf(&settings, "root.gone%d.capacity=1 root.gone%[1]d.state=RUNNING ", i)
	}
	report := check.Review(inspect(t, twoQueues+mapped+settings.String()), nil)
	if report.Warnings != 60 || len(report.Findings) != 50 || report.LeftOut["unknown-queue"] != 10 {
		t.Errorf("got %d warnings, %d listed and %v left out", report.Warnings, len(report.Findings), report.LeftOut)
	}
}

func BenchmarkReview(b *testing.B) {
	for _, labels := range []int{200, 1000} {
		b.Run(fmt.Sprintf("1000 queues, %d labels", labels), func(b *testing.B) {
			files := directory(labelledQueues(1000, labels))
			for b.Loop() {
				config, err := check.Inspect(hadoopconf.FS(files))
				if err != nil || check.Review(config, nil).Errors > 0 {
					b.Fatal("refused:", err)
				}
			}
		})
	}
}
