//go:build integration

package accounting

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/accounting/ledger"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
	"github.com/yarnexporter/yarn_exporter/test/lab/realcluster"
)

var realBill = flag.Bool("real-bill", false, "run a dozen real jobs, which takes minutes, and check their bill")

const billPoll = 3 * time.Second

// An hour costs 3,600 times what a second does.
const billPolicy = `version: 1
currency: EUR
prices:
  - {resource: yarn.io/gpu, partition: a100, per_hour: 28800}
  - {resource: yarn.io/gpu, per_hour: 3600}
  - {resource: memory, per_hour: 360}
queues:
  root.default: {team: default}
  root.train: {team: train}
`

// startTwoPartitions has 2 GPUs on each. Workers without a label may borrow a100, and their masters may not.
func startTwoPartitions(t *testing.T) *realcluster.Cluster {
	const prefix = "yarn.scheduler.capacity."
	queues := lab.Properties{
		prefix + "resource-calculator":         "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator",
		prefix + "maximum-am-resource-percent": "1", prefix + "root.queues": "default,train",
		prefix + "root.accessible-node-labels.a100.capacity": "100",
	}
	for _, leaf := range []string{prefix + "root.default.", prefix + "root.train."} {
		queues[leaf+"capacity"], queues[leaf+"accessible-node-labels.a100.capacity"], queues[leaf+"user-limit-factor"] = "50", "50", "2"
	}
	yarn, err := realcluster.Start(t.Context(), realcluster.Options{
		Nodes: []realcluster.Node{{GPUs: 2}, {GPUs: 2}}, Lifetime: 20 * time.Minute,
		YarnSite: lab.Properties{"yarn.node-labels.enabled": "true"}, Files: map[string][]byte{"capacity-scheduler.xml": queues.XML()},
	})
	harness.Must(t, err)
	t.Cleanup(yarn.Close)
	_, err = yarn.Yarn(t.Context(), "rmadmin", "-addToClusterNodeLabels", "a100(exclusive=false)")
	harness.Must(t, err)
	_, err = yarn.Yarn(t.Context(), "rmadmin", "-replaceLabelsOnNode", yarn.NodeManagers[1].NodeID+"=a100")
	harness.Must(t, err)
	return yarn
}

// loggedJob is what the logs say of a job, with none of the exporter's code.
type loggedJob struct {
	queue            string
	gpus             float64
	cost             float64
	wait             time.Duration
	masterOn, workOn []string
}

// loggedAt is the time of the first line that matches a pattern.
func loggedAt(t *testing.T, log, pattern string) time.Time {
	t.Helper()
	match := regexp.MustCompile(`(?m)^(\d{4}-\S+ \S+) .*` + pattern).FindStringSubmatch(log)
	if match == nil {
		t.Fatalf("no line matches %s", pattern)
	}
	at, err := time.ParseInLocation("2006-01-02 15:04:05", match[1], time.Local)
	harness.Must(t, err)
	return at
}

// readLogs prices each container that has left a log on a node, from its allocation to its end.
func (j *loggedJob) readLogs(t *testing.T, yarn *realcluster.Cluster, id string) {
	manager := yarn.ResourceManagers[0].Log()
	var asked time.Time
	var workers [][2]time.Time
	for i, node := range yarn.NodeManagers {
		partition, gpuPrice := []string{"_default", a100}[i], []float64{1, 8}[i]
		folders, err := filepath.Glob(filepath.Join(node.Dir, "logs", id, "container_*"))
		harness.Must(t, err)
		for _, folder := range folders {
			container := filepath.Base(folder)
			allocated := loggedAt(t, manager, container+" Container Transitioned from \\w+ to ALLOCATED")
			ended := loggedAt(t, manager, container+" Container Transitioned from \\w+ to (COMPLETED|KILLED|RELEASED)")
			seconds := ended.Sub(allocated).Seconds()
			if strings.HasSuffix(container, "_000001") {
				asked = loggedAt(t, harness.ReadFile(t, filepath.Join(folder, "AppMaster.stderr")), "Requested container ask")
				j.cost, j.masterOn = j.cost+seconds*0.1*realcluster.AMMemoryMB/1024, append(j.masterOn, partition)
			} else {
				j.cost, j.workOn = j.cost+seconds*(0.1+j.gpus*gpuPrice), append(j.workOn, partition)
				workers = append(workers, [2]time.Time{allocated, ended})
			}
		}
	}
	attempt := strings.Replace(id, "application", "appattempt", 1) + "_000001"
	j.wait = loggedAt(t, manager, attempt+" State change from ALLOCATED to LAUNCHED").Sub(loggedAt(t, manager, id+" State change from NEW to"))
	// It asks for all its workers at once, so it waits again if one ends before the next begins.
	slices.SortFunc(workers, func(a, b [2]time.Time) int { return a[0].Compare(b[0]) })
	for _, worker := range workers {
		j.wait, asked = j.wait+max(worker[0].Sub(asked), 0), worker[1]
	}
}

func submitDozen(t *testing.T, yarn *realcluster.Cluster, gate string) map[string]*loggedJob {
	jobs := map[string]*loggedJob{}
	var mutex sync.Mutex
	var clients sync.WaitGroup
	const atOnce = 4
	for first := range atOnce {
		clients.Go(func() {
			for i := first; i < 12; i += atOnce {
				command := fmt.Sprintf("until [ -e '%s' ]; do sleep 1; done; sleep %d", gate, 15+3*(i%4))
				job := realcluster.Job{Queue: []string{"default", "train"}[i%2], GPUs: 2, Command: command}
				if i%3 == 0 {
					job.GPUs, job.Containers = 1, 2
				}
				if i%4 == 1 {
					job.Arguments = []string{"-node_label_expression", a100}
				}
				id, err := yarn.Submit(t.Context(), job)
				if err != nil {
					t.Error(err)
					return
				}
				mutex.Lock()
				jobs[id] = &loggedJob{queue: job.Queue, gpus: float64(job.GPUs)}
				mutex.Unlock()
			}
		})
	}
	if clients.Wait(); t.Failed() {
		t.FailNow()
	}
	return jobs
}

func TestTheBillOfRealJobsOnTwoPartitions(t *testing.T) {
	if !*realBill {
		t.Skip("make real-bill runs it")
	}
	binary, dir := harness.BuildExporter(t), t.TempDir()
	yarn := startTwoPartitions(t)
	file := filepath.Join(dir, "ledger.db")
	shared := []string{"--accounting.file=" + file, "--queues.policy-file=" + harness.WriteFile(t, dir, "policy.yaml", billPolicy)}
	// On a slow machine, the duty cycle would make a poll longer than the interval.
	flags := append([]string{"--yarn.url=" + yarn.URL(), "--accounting.interval=" + billPoll.String(), "--yarn.max-duty-cycle=1"}, shared...)
	process := harness.StartExporter(t, binary, flags...)
	// No worker ends before all are submitted, so that they wait for each other however slow the clients are.
	gate := filepath.Join(dir, "gate")
	jobs := submitDozen(t, yarn, gate)
	harness.WriteFile(t, dir, "gate", "")
	harness.Eventually(t, func() error {
		if process.Scrape(t).Select(ended+"root final_status=succeeded").Sum() == 0 {
			return errors.New("no job has ended")
		}
		return nil
	})
	process.Stop()
	time.Sleep(billPoll)
	process = harness.StartExporter(t, binary, flags...)
	for id := range jobs {
		_, err := yarn.Await(t.Context(), id, realcluster.Application.Ended)
		harness.Must(t, err)
	}
	harness.Eventually(t, func() error {
		return process.Scrape(t).Check(harness.Expected{"yarn_queue_allocated_containers queue=root": 0})
	})
	harness.Eventually(t, func() error {
		if got, want := reportOnFiles(t, allTime("queue"), file).Total, hadoopsOwn(t, yarn.URL()).seconds; got.Seconds["vcores"] != want["vcores"] {
			return fmt.Errorf("the ledger has %v, and Hadoop %v", got.Seconds, want)
		}
		return nil
	})

	l, err := ledger.Open(t.Context(), file)
	harness.Must(t, err)
	defer l.Close()
	reader, err := ledger.NewReader(t.Context(), []*ledger.Ledger{l})
	harness.Must(t, err)
	costs, longest := map[string]float64{}, time.Duration(0)
	for id, job := range jobs {
		job.readLogs(t, yarn, id)
		costs[job.queue], longest = costs[job.queue]+job.cost, max(longest, job.wait)
		recorded, err := reader.Application(t.Context(), id)
		harness.Must(t, err)
		t.Logf("%s ran on %v and %v, and waited %v. The ledger has %v: %+v", id, job.masterOn, job.workOn, job.wait, recorded.Wait.Value, recorded.Waits)
		if (recorded.Wait.Value - job.wait).Abs() > 2*billPoll {
			t.Errorf("%s: the wait is off by more than two polls", id)
		}
	}
	if longest < 4*billPoll {
		t.Errorf("the longest wait, %v, is too short to show anything", longest)
	}
	yesterday := time.Now().UTC().AddDate(0, 0, -1).Format(time.DateOnly)
	output, err := exec.CommandContext(t.Context(), binary, append([]string{"report", "--by=team", "--format=json", "--from=" + yesterday}, shared...)...).Output()
	harness.Must(t, err)
	var bill struct {
		Rows []struct {
			Team string
			Cost float64
		}
	}
	harness.Must(t, json.Unmarshal(output, &bill))
	if len(bill.Rows) != 2 {
		t.Fatalf("got %s", output)
	}
	for _, row := range bill.Rows {
		if t.Logf("%s is billed %.2f, and the logs give %.2f", row.Team, row.Cost, costs[row.Team]); math.Abs(row.Cost/costs[row.Team]-1) > 0.02 {
			t.Errorf("that is off by more than 2%%: %s", output)
		}
	}
}
