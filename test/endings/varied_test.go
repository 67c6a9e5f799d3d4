package endings

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/search"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// aliceJob is the application of end-am-physical-memory.
const aliceJob = "application_1798679121568_0001"

// setMembers replaces the first member of each name in the reply about one application. The values are texts.
func setMembers(manager *replay.RM, members map[string]string) {
	body := string(manager.Body("app"))
	for name, value := range members {
		quoted, _ := json.Marshal(value)
		old := regexp.MustCompile(`"` + name + `":"(?:[^"\\]|\\.)*"`).FindString(body)
		body = strings.Replace(body, old, fmt.Sprintf("%q:%s", name, quoted), 1)
	}
	manager.SetBody("app", body)
}

func exitedWith(code int, text string) string {
	return fmt.Sprintf("Application %s failed 2 times due to AM Container for appattempt_1798679121568_0001_000002 exited with  exitCode: %d\n"+
		"Failing this attempt.Diagnostics: %s. Failing the application.", aliceJob, code, text)
}

func TestOtherEndingsGetTheirAnswers(t *testing.T) {
	const stderr = "Exception from container-launch.\nLast 4096 bytes of stderr :\n"
	for _, c := range []struct {
		state, finalStatus, diagnostics string
		public, private                 []string
	}{
		{"FAILED", "FAILED", exitedWith(1, stderr+"Error: Could not find or load main class com.secret.Main"), []string{"a missing class"}, nil},
		{"FAILED", "FAILED", exitedWith(13, stderr+"java.lang.NoClassDefFoundError: secret\nCaused by: java.lang.UnsupportedClassVersionError: secret"),
			[]string{"Java is too old", "!SparkContext"}, nil},
		{"FAILED", "FAILED", exitedWith(134, stderr), []string{"Cause: exit_code", "the process crashed"}, nil},
		{"FAILED", "FAILED", exitedWith(154, "Container exited with a non-zero exit code 154"), []string{"a node's", "NodeManager restarted"}, nil},
		{"FAILED", "FAILED", exitedWith(-1000, "Download and unpack failed\n\tat a\nCaused by: File does not exist: /secret.jar\n"),
			[]string{"the job's", "as it does not exist"}, []string{"(File does not exist: /secret.jar)"}},
		{"FINISHED", "FAILED", "User application exited with status 3", []string{"Exit code: 3"}, nil},
		{"FINISHED", "KILLED", "", []string{"was killed. The job itself reported", "Cause: unknown"}, nil},
		{"FINISHED", "KILLED", "Kill job job_1_1 received from alice@EXAMPLE.COM (auth:TOKEN) at 10.0.0.1", []string{"Its owner killed it."}, nil},
		{"KILLED", "KILLED", "Application " + aliceJob + " was killed by user secret at 10.0.0.1", []string{"other than its owner"}, []string{"it (secret)."}},
	} {
		manager, page := startRM(t, "end-am-physical-memory"), "/application/"+aliceJob+"?format=text"
		setMembers(manager, map[string]string{"state": c.state, "finalStatus": c.finalStatus, "diagnostics": c.diagnostics})
		expect(t, open(t, manager, false).get(page), append(c.public, "!secret", "!alice", "so it needs --web.show-names")...)
		expect(t, open(t, manager, true).get(page), append(c.private, c.public...)...)
	}
}

func TestARejectionInOtherWordsGetsNoLogs(t *testing.T) {
	manager := startRM(t, "end-rejected-unknown-queue")
	setMembers(manager, map[string]string{"diagnostics": "java.net.UnknownHostException: ns2", "queue": "secret"})
	expect(t, open(t, manager, false).get("/application/application_1798678924895_0006?format=text"),
		"Cause: unknown", "most likely it was rejected at submission", "!yarn logs", "!secret", "!Submitted to")
}

func TestACancelledJobIsNotCountedAsFailed(t *testing.T) {
	manager := startRM(t, "end-am-physical-memory")
	s := open(t, manager, false)
	s.get("/metrics")
	setMembers(manager, map[string]string{"state": "FINISHED", "finalStatus": "KILLED", "diagnostics": ""})
	manager.Edit(t, "app", `"finishedTime":1798679140983`, fmt.Sprintf(`"finishedTime":%d`, time.Now().UnixMilli()+1))
	manager.SetBody("apps", `{"apps":{"app":[`+strings.TrimSuffix(strings.TrimPrefix(string(manager.Body("app")), `{"app":`), "}")+"]}}")
	harness.Eventually(t, func() error {
		if line := `failures_total{cause="unknown",kind="killed",leaf="true",queue="root.etl"} 1`; !strings.Contains(s.get("/metrics"), line) {
			return fmt.Errorf("no %s", line)
		}
		return nil
	})
}

func TestTheLinkToTheResourceManagerWorksFromAnotherMachine(t *testing.T) {
	for _, separateProxy := range []bool{false, true} {
		manager := startRM(t, "end-am-physical-memory")
		want := strings.Replace(manager.URL, "127.0.0.1", "rm.invalid", 1)
		tracking := want
		if separateProxy {
			tracking, want = "http://proxy.invalid:1", manager.URL
		}
		setMembers(manager, map[string]string{"trackingUrl": tracking + "/proxy/" + aliceJob + "/"})
		if got := open(t, manager, false).answer("/application/" + aliceJob).Outcome.LogsURL; got != want+"/cluster/app/"+aliceJob {
			t.Errorf("with the tracking URL %s the link is %s", tracking, got)
		}
	}
}

// Two applications wait in root.etl, and the one that is asked about came second.
func TestPriorityDecidesWhoIsAheadInAFIFOQueue(t *testing.T) {
	for ordering, want := range map[string]string{
		"fifo": "No waiting application is ahead of it in root.etl, by priority and", "fair": "by order of submission: 1 waiting application",
	} {
		manager := startRM(t, "stuck-all-nodes-unhealthy")
		manager.Edit(t, "app", `"priority":0,"startedTime"`, `"priority":5,"startedTime"`)
		manager.SetBody("scheduler", strings.ReplaceAll(string(manager.Body("scheduler")), `"orderingPolicyInfo":"fifo"`, `"orderingPolicyInfo":"`+ordering+`"`))
		expect(t, open(t, manager, false).get("/application/application_1798679121568_0021?format=text"), want)
	}
}

// The application waited 15 s, and failed on 2025-03-10. The first format has no times of day.
func TestTheFirstLedgerFormatGivesNoMadeUpTimes(t *testing.T) {
	file := harness.WriteFile(t, t.TempDir(), "ledger.db", harness.ReadFile(t, "../accounting/testdata/format1.db"))
	searcher := search.Searcher{Ledgers: []string{file}}
	answer, err := explain.New(nil, explain.Options{Searcher: searcher}).Recorded(t.Context(), "application_1741564740000_9999")
	harness.Must(t, err)
	var text strings.Builder
	harness.Must(t, answer.WriteText(&text))
	expect(t, text.String(), "failed. The ledger does not have its cause.", "Waited 15 s", "FAILED, on 2025-03-10.", "yarn logs", "!  2025-03-")
	found, err := searcher.Find(t.Context(), &cluster.Snapshot{}, search.Filter{State: "failed"})
	if err != nil || len(found.Applications) != 1 || !found.Applications[0].Ended.IsZero() || !found.Applications[0].Submitted.IsZero() {
		t.Errorf("got %+v, %v", found, err)
	}
}

func TestReleasesWithoutMasterNodeIDStillNameTheNode(t *testing.T) {
	for host, want := range map[string][]string{
		"MOCK":           {"Cause: node_unhealthy", "Node: localhost:20002, now UNHEALTHY", "/data/nm-local-dir"},
		"127.0.0.1:8042": {"Cause: node_lost", "Node: 127.0.0.1:34553, now LOST"},
		"gone:8042":      {"Cause: node_lost", "Node: gone\n"},
	} {
		manager := startRM(t, "end-am-node-unhealthy")
		manager.Edit(t, "app", `"masterNodeId":"localhost:20002",`, "")
		own := strings.TrimPrefix(manager.URL, "http://") // The unhealthy node is the first.
		manager.SetBody("nodes", strings.Replace(string(manager.Body("nodes")), `"nodeHTTPAddress":""`, `"nodeHTTPAddress":"`+own+`"`, 1))
		manager.Edit(t, "app", "http://localhost:1/node", "http://"+strings.Replace(host, "MOCK", own, 1)+"/node")
		expect(t, open(t, manager, false).get("/application/application_1798678924895_0005?format=text"), want...)
	}
}

func TestAMisspeltQueueGetsItsNearMatches(t *testing.T) {
	for name, want := range map[string]string{"elt": "root.etl, root.team.etl.", "root.adhok": "root.adhoc.", "SHORT": "root.short."} {
		manager := startRM(t, "end-rejected-unknown-queue")
		setMembers(manager, map[string]string{"queue": name})
		expect(t, open(t, manager, false).get("/application/application_1798678924895_0006?format=text"), "Nearest to the name: "+want, "!"+name)
	}
}
