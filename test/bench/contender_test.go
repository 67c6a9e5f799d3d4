//go:build integration

package bench

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
)

// contender is an exporter to measure. In its shell command, {url}, {host} and {port} stand for the ResourceManager, and {listen} for its own address.
type contender struct{ name, command string }

var peers []contender

func TestMain(m *testing.M) {
	flag.Func("peer", "another exporter to measure, as NAME=COMMAND; can be repeated", func(value string) error {
		name, command, _ := strings.Cut(value, "=")
		peers = append(peers, contender{name, command})
		return nil
	})
	baseline := flag.String("serve-baseline", "", "internal: be the baseline exporter, on this address, for the URL that follows")
	flag.Parse()
	if *baseline != "" {
		log.Fatal(http.ListenAndServe(*baseline, baselineExporter(flag.Arg(0))))
	}
	os.Exit(m.Run())
}

// baselineExporter does the least that an exporter built the usual way does: encoding/json on /scheduler alone.
func baselineExporter(url string) http.HandlerFunc {
	type queue struct {
		QueueName     string
		UsedCapacity  float64
		ResourcesUsed struct{ Memory, VCores int64 }
		Queues        struct{ Queue []queue }
	}
	return func(w http.ResponseWriter, _ *http.Request) {
		response, err := http.Get(url + "/ws/v1/cluster/scheduler")
		if err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		defer response.Body.Close()
		var reply struct{ Scheduler struct{ SchedulerInfo queue } }
		if err := json.NewDecoder(response.Body).Decode(&reply); err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
			return
		}
		fmt.Fprintf(w, "top_level_queues %d\n", len(reply.Scheduler.SchedulerInfo.Queues.Queue))
	}
}

func ours(binary, flags string) contender {
	return contender{"yarn_exporter", "'" + binary + "' --yarn.url={url} --web.listen-address={listen} " + flags}
}

func baseline() contender {
	return contender{"encoding_json", "'" + os.Args[0] + "' -serve-baseline={listen} {url}"}
}

func (c contender) start(tb testing.TB, url string) *harness.Process {
	address := harness.FreeAddress(tb)
	host, port, _ := strings.Cut(strings.TrimPrefix(url, "http://"), ":")
	command := strings.NewReplacer("{url}", url, "{host}", host, "{port}", port, "{listen}", address).Replace(c.command)
	// With exec, the process that is measured is the exporter and not a shell.
	process := harness.Start(tb, exec.Command("sh", "-c", "exec env "+command))
	process.URL = "http://" + address
	harness.WaitForListener(tb, address)
	return process
}

// download asks as Prometheus does. It returns the body as it came, so that the client's own work stays small.
func download(ctx context.Context, url string, compressed bool, to io.Writer) (size int64, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return 0, err
	}
	request.Header.Set("X-Prometheus-Scrape-Timeout-Seconds", "60")
	request.Header.Set("Accept", "application/json, text/plain")
	request.Header.Set("Accept-Encoding", map[bool]string{true: "gzip", false: "identity"}[compressed])
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return 0, fmt.Errorf("%s answered %s", url, response.Status)
	}
	return io.Copy(to, response.Body)
}

func scrape(tb testing.TB, exporter *harness.Process) []byte {
	var body bytes.Buffer
	if _, err := download(tb.Context(), exporter.URL+"/metrics", true, &body); err != nil {
		tb.Error(err)
	}
	return body.Bytes()
}

func parse(tb testing.TB, body []byte) harness.Series {
	if reader, err := gzip.NewReader(bytes.NewReader(body)); err == nil {
		if body, err = io.ReadAll(reader); err != nil {
			tb.Fatal(err)
		}
	}
	series, err := harness.Parse(string(body))
	if err != nil {
		tb.Fatal(err)
	}
	return series
}

// cpuTime is a process's user and system time, in steps of 10 ms.
func cpuTime(tb testing.TB, pid int) time.Duration {
	stat := procFile(tb, pid, "stat")
	fields := strings.Fields(stat[strings.LastIndexByte(stat, ')'):])
	user, _ := strconv.Atoi(fields[12])
	system, _ := strconv.Atoi(fields[13])
	return time.Duration(user+system) * 10 * time.Millisecond
}

// mebibytes reads VmRSS or VmHWM.
func mebibytes(tb testing.TB, pid int, field string) float64 {
	_, rest, _ := strings.Cut(procFile(tb, pid, "status"), field+":")
	kibibytes, _ := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	return kibibytes / 1024
}

func procFile(tb testing.TB, pid int, name string) string {
	content, err := os.ReadFile(fmt.Sprintf("/proc/%d/%s", pid, name))
	if err != nil {
		tb.Fatal(err)
	}
	return string(content)
}
