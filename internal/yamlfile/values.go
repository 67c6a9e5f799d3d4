package yamlfile

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/common/model"
	"go.yaml.in/yaml/v3"
)

// MaxTime is the longest time that a file can give. It keeps sums of times from overflowing.
const MaxTime = 10 * 365 * 24 * time.Hour

// Reader turns YAML nodes into values. It keeps the first error, and gives zero values for what is absent or wrong.
type Reader struct {
	Path string
	Err  error
}

// Fail notes an error at a node, unless there is one already.
func (r *Reader) Fail(at *yaml.Node, format string, arguments ...any) {
	if r.Err == nil {
		r.Err = Position{r.Path, at.Line}.Wrap(fmt.Errorf(format, arguments...))
	}
}

// CheckVersion fails unless the file's version, if it gives one, is the one that this release reads.
// A later version may have keys that this one does not know, so its number is the first thing to object to.
func (r *Reader) CheckVersion(root *yaml.Node, what, version string) {
	for key, value := range r.Pairs(root, what) {
		if key.Value == "version" && value.Value != version {
			r.Fail(value, "version is %q, and this release reads version %s", value.Value, version)
		}
	}
}

// Object is a YAML mapping with known keys.
type Object struct {
	*Reader
	Node   *yaml.Node
	what   string
	Values map[string]*yaml.Node
}

func isNull(node *yaml.Node) bool { return node.ShortTag() == "!!null" }

// Pairs yields a mapping's keys and values, until there is an error.
func (r *Reader) Pairs(node *yaml.Node, what string) iter.Seq2[*yaml.Node, *yaml.Node] {
	return func(yield func(key, value *yaml.Node) bool) {
		if node.Kind != yaml.MappingNode {
			r.Fail(node, "%s must be a mapping of keys to values", what)
		}
		seen := map[string]bool{}
		for i := 0; i < len(node.Content) && r.Err == nil; i += 2 {
			key := node.Content[i]
			if seen[key.Value] {
				r.Fail(key, "%s has %q twice", what, key.Value)
			}
			seen[key.Value] = true
			if !yield(key, node.Content[i+1]) {
				return
			}
		}
	}
}

// Object reads a mapping that may have only the given keys. Errors call it what.
func (r *Reader) Object(node *yaml.Node, what string, keys ...string) Object {
	o := Object{Reader: r, Node: node, what: what, Values: map[string]*yaml.Node{}}
	for key, value := range r.Pairs(node, what) {
		if !slices.Contains(keys, key.Value) {
			r.Fail(key, "unknown key %q in %s: use %s", key.Value, what, strings.Join(keys, ", "))
		}
		o.Values[key.Value] = value
	}
	return o
}

// Has reports whether the key is given.
func (o Object) Has(key string) bool { return o.Values[key] != nil }

// At is where to report a fault in a key's value.
func (o Object) At(key string) *yaml.Node {
	if o.Has(key) {
		return o.Values[key]
	}
	return o.Node
}

// Require fails unless all the keys are given.
func (o Object) Require(keys ...string) Object {
	for _, key := range keys {
		if !o.Has(key) {
			o.Fail(o.Node, "%s needs %q", o.what, key)
		}
	}
	return o
}

// Text reads a value that is not empty.
func (o Object) Text(key, fallback string) string {
	node := o.Values[key]
	if node == nil {
		return fallback
	}
	if node.Kind != yaml.ScalarNode || isNull(node) || strings.TrimSpace(node.Value) == "" {
		o.Fail(node, "%q needs a single value", key)
	}
	return strings.TrimSpace(node.Value)
}

// Count reads a whole number from 1 to the limit.
func (o Object) Count(key string, fallback, limit int) int {
	if !o.Has(key) {
		return fallback
	}
	text := o.Text(key, "")
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > limit {
		o.Fail(o.At(key), "%q is %q: use a whole number from 1 to %d", key, text, limit)
		return fallback
	}
	return count
}

// Flag reads true or false.
func (o Object) Flag(key string, fallback bool) bool {
	text := o.Text(key, strconv.FormatBool(fallback))
	value, err := strconv.ParseBool(text)
	if err != nil {
		o.Fail(o.At(key), "%q is %q: use true or false", key, text)
	}
	return value
}

// Time reads a duration in Prometheus's notation.
func (o Object) Time(key string, fallback time.Duration) time.Duration {
	if !o.Has(key) {
		return fallback
	}
	text := o.Text(key, "")
	value, err := model.ParseDuration(text)
	if err != nil || time.Duration(value) > MaxTime {
		o.Fail(o.At(key), "%q is %q: use a time of up to 10y, such as 500ms, 90s, 1h30m or 7d", key, text)
	}
	return time.Duration(value)
}

// Span is a time that cannot be 0 if it is given.
func (o Object) Span(key string) time.Duration {
	value := o.Time(key, 0)
	if o.Has(key) && value == 0 {
		o.Fail(o.At(key), "%q must be longer than 0", key)
	}
	return value
}

// List yields a list's items. An empty value is an empty list.
func (o Object) List(key string) iter.Seq[*yaml.Node] {
	return func(yield func(*yaml.Node) bool) {
		node := o.Values[key]
		if node == nil || isNull(node) {
			return
		}
		if node.Kind != yaml.SequenceNode {
			o.Fail(node, "%q must be a list", key)
		}
		for _, item := range node.Content {
			if o.Err != nil || !yield(item) {
				return
			}
		}
	}
}

// Mapping yields the keys and values of a mapping whose keys are the user's own. An empty value is an empty mapping.
func (o Object) Mapping(key string) iter.Seq2[*yaml.Node, *yaml.Node] {
	if node := o.Values[key]; node != nil && !isNull(node) {
		return o.Pairs(node, strconv.Quote(key))
	}
	return func(func(_, _ *yaml.Node) bool) {}
}
