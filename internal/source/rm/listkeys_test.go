package rm

import (
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

func TestALimitIsUsedAgainOnlyOnceItsListHasExpired(t *testing.T) {
	for value, limits := range map[string]int{"30s": 4, "30000": 4, "2m": 10} {
		expiry, err := reply.DecodeDuration(strings.NewReader(`{"property":{"key":"yarn.apps.cache.expire","value":"` + value + `"}}`))
		if err != nil {
			t.Fatal(err)
		}
		keys, now, cachedAt := newListKeys(), time.Now(), map[int]time.Time{}
		keys.expiry = expiry
		for range 100 {
			now = now.Add(15 * time.Second)
			key := keys.take("list", now)
			if now.Sub(cachedAt[key]) <= expiry {
				t.Fatalf("%s: Hadoop still has the list of key %d", value, key)
			}
			cachedAt[key] = now
		}
		if len(cachedAt) != limits {
			t.Errorf("%s: Hadoop keeps %d lists, want %d", value, len(cachedAt), limits)
		}
	}
}
