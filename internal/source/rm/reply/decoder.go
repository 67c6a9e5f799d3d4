// Package reply decodes a ResourceManager's replies.
// It keeps what they say, right or wrong: package reconcile judges it.
//
// A decoder returns nothing from a reply that it could not read to the end.
package reply

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/jsonstream"
)

// ErrUnexpected is the cause of the error for JSON that is not the reply asked for.
var ErrUnexpected = errors.New("the reply is JSON of another kind")

// Reply is any decoded reply.
type Reply interface {
	NonFiniteCounts() map[string]int
	Size() int64
}

// Header is what every decoded reply has.
type Header struct {
	// Types are the resources that the reply mentions. They give meaning to its vectors.
	Types resource.Types

	nonFinite map[string]int
	size      int64
}

// NonFiniteCounts counts the infinite and NaN numbers in the reply, by field.
func (h *Header) NonFiniteCounts() map[string]int { return h.nonFinite }

// Size is that of the reply in bytes, uncompressed and without the excess of long strings.
func (h *Header) Size() int64 { return h.size }

// Memo decodes the replies in which most entries stay the same from one to the next, and decodes those entries only once.
// Each node's entry has the time of its last report, and each application's its age, so those would gain nothing.
// Its zero value is ready, and it is safe for concurrent use.
type Memo struct {
	leaves jsonstream.Memo[*Queue]
	mbeans jsonstream.Memo[*QueueMBean]
}

type decoder struct {
	*jsonstream.Reader
	types   resource.Types
	vectors map[string]resource.Vector
	zeros   resource.Vector
	leaves  *jsonstream.Entries[*Queue]
	// text is the diagnostics of the application that is being read.
	text []byte
}

func newDecoder(body io.Reader) *decoder {
	return &decoder{Reader: jsonstream.NewReader(body), types: resource.NewTypes(), vectors: map[string]resource.Vector{}}
}

// decode reads a document, and hands each top-level member to read, which reports whether it is the expected one.
func (d *decoder) decode(expected string, read func(d *decoder, key []byte) bool) (Header, error) {
	found, empty := false, true
	var remote hadoophttp.RemoteError
	for key := range d.Object() {
		empty = false
		if !remote.ReadMember(d.Reader, key) && read(d, key) {
			found = true
		}
	}
	switch err := d.Finish(); {
	case err != nil:
		return Header{}, err
	case found:
	case remote != hadoophttp.RemoteError{}:
		return Header{}, &remote
	case !empty || expected != "":
		return Header{}, fmt.Errorf("%w: it has no %q", ErrUnexpected, cmp.Or(expected, "entries"))
	}
	return Header{Types: d.types, nonFinite: d.NonFinite(), size: d.Size()}, nil
}

// ifWhole returns nothing of a reply that has an error.
func ifWhole[R any](reply *R, err error) (*R, error) {
	if err != nil {
		return nil, err
	}
	return reply, nil
}

// values returns what the pointers point to. A list of large entries is read as pointers, because growing it
// by append makes four times its size in garbage.
func values[T any](pointers []*T) []T {
	list := slices.Grow([]T(nil), len(pointers))
	for _, pointer := range pointers {
		list = append(list, *pointer)
	}
	return list
}

// at reads the value at a path of members' names, if there is one.
func (d *decoder) at(path string, read func()) {
	name, below, goesOn := strings.Cut(path, ".")
	for key := range d.Object() {
		if string(key) == name && goesOn {
			d.at(below, read)
		} else if string(key) == name {
			read()
		}
	}
}

// decodeMember is decode for a document with one expected member.
func (d *decoder) decodeMember(name string, read func(d *decoder)) (Header, error) {
	return d.decode(name, func(d *decoder, key []byte) bool {
		if string(key) != name {
			return false
		}
		read(d)
		return true
	})
}

// decodeList is decode for a document that is a list, as in {"nodes":{"node":[...]}}.
// Anything else must not pass for an empty one.
func decodeList(body io.Reader, name, entry string, read func(d *decoder)) (Header, error) {
	return newDecoder(body).decodeMember(name, func(d *decoder) {
		if !d.RequireList(entry, func() { read(d) }) {
			d.Fail(fmt.Errorf("%w: its %q is not a list", ErrUnexpected, name))
		}
	})
}

func (d *decoder) count() cluster.Optional[int64] {
	value, known := d.Int()
	return cluster.Optional[int64]{Value: value, Known: known}
}

func (d *decoder) number() cluster.Optional[float64] {
	value, known := d.Float()
	return cluster.Optional[float64]{Value: value, Known: known}
}

func (d *decoder) flag() cluster.Optional[bool] {
	value, known := d.Bool()
	return cluster.Optional[bool]{Value: value, Known: known}
}

// lowerCase reads one of Hadoop's enumerations.
func (d *decoder) lowerCase() string { return d.Intern(bytes.ToLower(d.Bytes())) }

func (d *decoder) partition() string { return partitionName(d.Text()) }

func partitionName(label string) string {
	if label == "" || label == "<DEFAULT_PARTITION>" {
		return cluster.DefaultPartition
	}
	return label
}
