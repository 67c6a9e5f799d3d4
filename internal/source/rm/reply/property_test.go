package reply_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/jsonstream"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reconcile"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

func snapshotOf(replies reconcile.Replies) *cluster.Snapshot {
	snapshot, _, _ := reconcile.Cluster(replies, reconcile.Memory{})
	return snapshot
}

func decodeInto(replies *reconcile.Replies, source string, body io.Reader) (err error) {
	switch source {
	case "info":
		_, err = reply.DecodeInfo(body)
	case "scheduler":
		replies.Scheduler, err = new(reply.Memo).DecodeScheduler(body)
	case "jmx":
		replies.MBeans, err = new(reply.Memo).DecodeMBeans(body, true)
	case "labels":
		replies.Labels, err = reply.DecodeLabels(body)
	case "nodes":
		replies.Nodes, err = reply.DecodeNodes(body)
	case "apps":
		replies.Applications, err = reply.DecodeApplications(body, true)
	}
	return err
}

func recorded(t testing.TB, recording, source string) []byte {
	body, err := os.ReadFile(filepath.Join(replay.Dir(recording), source+".json"))
	if err != nil {
		t.Fatal(err)
	}
	return body
}

// respell writes a JSON value again in one of the many ways that mean the same from a ResourceManager.
func respell(out *strings.Builder, value any, random *rand.Rand) {
	out.WriteString([]string{"", "", " ", "\r\n\t"}[random.IntN(4)])
	switch value := value.(type) {
	case map[string]any:
		keys := slices.Sorted(maps.Keys(value))
		random.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		out.WriteString("{")
		for _, key := range keys {
			if random.IntN(10) == 0 {
				out.WriteString(`"vendor":` + []string{`NaN`, `{"entry":-INF,"entry":[Infinity]}`, `null`, `"INF"`}[random.IntN(4)] + ",")
			}
			members := []any{value[key]}
			if list, ok := value[key].([]any); ok && random.IntN(2) == 0 {
				members = list
			}
			for _, member := range members {
				name, _ := json.Marshal(key)
				out.WriteString(string(name) + ":")
				respell(out, member, random)
				out.WriteString(",")
			}
		}
		out.WriteString(`"last":[]}`)
	case []any:
		out.WriteString("[")
		for _, element := range value {
			respell(out, element, random)
			out.WriteString(",")
		}
		out.WriteString("null]")
	default:
		text, _ := json.Marshal(value)
		if value != nil && text[0] != '"' && random.IntN(2) == 0 {
			text = []byte(`"` + string(text) + `"`)
		}
		out.Write(text)
	}
}

func TestEverySpellingOfAReplyReadsTheSame(t *testing.T) {
	for _, recording := range []string{"gpu-2.10.2", "gpu-3.5.0", "moved-3.4.2", "weights-3.4.2", "fair-3.4.2", "fifo-3.4.2", "am_limit-3.4.2"} {
		read := func(rewrite func([]byte) []byte) *cluster.Snapshot {
			var replies reconcile.Replies
			for _, source := range replay.Sources() {
				if err := decodeInto(&replies, source, bytes.NewReader(rewrite(recorded(t, recording, source)))); err != nil {
					t.Fatalf("%s %s: %v", recording, source, err)
				}
			}
			return snapshotOf(replies)
		}
		want := read(func(body []byte) []byte { return body })
		for seed := range uint64(6) {
			got := read(func(body []byte) []byte {
				var document any
				decoder := json.NewDecoder(bytes.NewReader(body))
				decoder.UseNumber()
				if err := decoder.Decode(&document); err != nil {
					t.Fatal(err)
				}
				// Nothing tells an empty list of labels from another object, once unknown members are added.
				if len(document.(map[string]any)) == 0 {
					return body
				}
				var out strings.Builder
				respell(&out, document, rand.New(rand.NewPCG(seed, 2)))
				return []byte(out.String())
			})
			if !reflect.DeepEqual(got, want) {
				t.Fatalf("%s, seed %d:\n%.2000s", recording, seed, cmp.Diff(want, got))
			}
		}
	}
}

func TestManyQueuesTimesManyResourcesIsOverTheLimit(t *testing.T) {
	var resources strings.Builder
	for i := range 250 {
		fmt.Fprintf(&resources, `{"name":"r%d"},`, i)
	}
	body := `{"scheduler":{"schedulerInfo":{"resourcesUsed":{"resourceInformations":[` + resources.String() + `null]},"queues":[` + strings.Repeat(`{"queueName":"q"},`, 20000) + `null]}}}`
	if _, err := new(reply.Memo).DecodeScheduler(strings.NewReader(body)); !errors.Is(err, jsonstream.ErrLimit) {
		t.Errorf("got %v", err)
	}
}

func TestNoPartOfAReplyYieldsValues(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	for _, source := range replay.Sources() {
		whole := bytes.TrimSpace(recorded(t, "gpu-3.4.2", source))
		for i := range 60 {
			length := random.IntN(len(whole))
			if i < 10 {
				length = len(whole) - 1 - i
			}
			var replies reconcile.Replies
			if err := decodeInto(&replies, source, bytes.NewReader(whole[:length])); err == nil || !reflect.ValueOf(replies).IsZero() {
				t.Fatalf("%s cut at %d of %d: %v, %+v", source, length, len(whole), err, replies)
			}
		}
	}
}
