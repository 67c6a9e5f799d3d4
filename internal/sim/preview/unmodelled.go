package preview

import (
	"fmt"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

// NotModelled has a sentence for each setting that the scheduler ignores, however many queues have it.
func NotModelled(keys []hadoopconf.Property) (sentences []string) {
	setting := func(p hadoopconf.Property) string {
		if strings.HasPrefix(p.Key, capacity.Prefix+"root.") {
			return p.Key[strings.LastIndexByte(p.Key, '.'):]
		}
		return p.Key
	}
	counts := map[string]int{}
	for _, p := range keys {
		counts[setting(p)]++
	}
	for _, p := range keys {
		count := counts[setting(p)]
		if count == 0 {
			continue
		}
		delete(counts, setting(p))
		sentence := fmt.Sprintf("Not modelled: %s (%s:%d)", p.Key, p.File, p.Line)
		if count > 1 {
			sentence += fmt.Sprintf(", and %d more ending in %s", count-1, setting(p))
		}
		sentences = append(sentences, sentence+".")
	}
	return sentences
}
