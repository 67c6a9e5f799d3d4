package status

import (
	"maps"
	"net/url"
	"slices"
	"strings"
)

// address is a page's query string, from which it makes the links to its other views.
type address struct {
	page string
	url.Values
}

// newAddress drops the fields that a form sends empty.
func newAddress(page string, query url.Values) address {
	a := address{page, url.Values{}}
	for name, values := range query {
		for _, value := range values {
			if value = strings.TrimSpace(value); value != "" {
				a.Add(name, shorten(value, maxFilter))
			}
		}
	}
	return a
}

// with takes pairs of a name and a value. An empty value removes the name.
func (a address) with(pairs ...string) string {
	query := maps.Clone(a.Values)
	for pair := range slices.Chunk(pairs, 2) {
		if query.Set(pair[0], pair[1]); pair[1] == "" {
			query.Del(pair[0])
		}
	}
	return strings.TrimSuffix(a.page+"?"+query.Encode(), "?")
}

// without lists the other parameters, which a form passes on in hidden fields.
func (a address) without(names ...string) (kept [][2]string) {
	for _, name := range slices.Sorted(maps.Keys(a.Values)) {
		for _, value := range a.Values[name] {
			if !slices.Contains(names, name) {
				kept = append(kept, [2]string{name, value})
			}
		}
	}
	return kept
}
