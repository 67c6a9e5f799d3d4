package rm

import (
	"context"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
)

const (
	// defaultListExpiry is Hadoop's default for yarn.apps.cache.expire.
	defaultListExpiry = 30 * time.Second
	// listMargin allows for the time in which Hadoop builds a list, since it expires counting from the end of that.
	listMargin = 15 * time.Second
	// maxListKeys is the default size of Hadoop's cache, which has dropped a key by the time so many others follow.
	maxListKeys = 1000
	// leastLimit is more applications than any list has.
	leastLimit = 1_000_000_000
)

// listKeys keeps lists of applications from coming out of Hadoop's cache (yarn.apps.cache.enable), whose key is the
// query. It varies the query's limit, which changes nothing else. Hadoop keeps an expired list in memory until its key
// is asked for again, so each limit is used again as soon as its list has expired.
type listKeys struct {
	// first is random, since another exporter's lists are in the same cache.
	first int

	mutex sync.Mutex
	// expiry is 0 until the ResourceManager has been asked for it.
	expiry time.Duration
	// usedAt has for each query when each limit was last sent.
	usedAt map[string][]time.Time
}

func newListKeys() *listKeys {
	return &listKeys{first: leastLimit + rand.IntN(leastLimit), usedAt: map[string][]time.Time{}}
}

// uncached returns the target of a list of applications, with a limit for which Hadoop has no list.
func (k *listKeys) uncached(ctx context.Context, client *hadoophttp.Client, target string) string {
	if k.needsExpiry(target) {
		ctx, cancel := context.WithTimeout(ctx, sideRequestTimeout)
		defer cancel()
		// A release without the cache answers 404. Where /conf is for administrators, the default has to do.
		expiry, _ := hadoophttp.GetJSON(ctx, client, "/conf?name=yarn.apps.cache.expire", reply.DecodeDuration)
		k.mutex.Lock()
		k.expiry = max(expiry, defaultListExpiry)
		k.mutex.Unlock()
	}
	return target + "&limit=" + strconv.Itoa(k.first+k.take(target, time.Now()))
}

// needsExpiry spares a short command the request: the expiry matters only once a limit could be used again.
func (k *listKeys) needsExpiry(target string) bool {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	usedAt := k.usedAt[target]
	return k.expiry == 0 && len(usedAt) > 0 && time.Since(usedAt[0]) > defaultListExpiry
}

func (k *listKeys) take(target string, now time.Time) int {
	k.mutex.Lock()
	defer k.mutex.Unlock()
	usedAt := k.usedAt[target]
	key := slices.IndexFunc(usedAt, func(at time.Time) bool { return k.expiry > 0 && now.Sub(at) > k.expiry+listMargin })
	switch {
	case key >= 0:
	case len(usedAt) > maxListKeys:
		key = slices.Index(usedAt, slices.MinFunc(usedAt, time.Time.Compare))
	default:
		key, usedAt = len(usedAt), append(usedAt, now)
	}
	usedAt[key], k.usedAt[target] = now, usedAt
	return key
}
