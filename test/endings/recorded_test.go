package endings

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/internal/exporter"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm"
	"github.com/yarnexporter/yarn_exporter/internal/web/status"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

// site is an exporter with default settings before a recording.
type site struct {
	*testing.T
	rm      *replay.RM
	handler http.Handler
}

func startRM(t *testing.T, recording string) *replay.RM {
	return replay.Start(t, "../endings/"+recording)
}

func open(t *testing.T, manager *replay.RM, names bool) site {
	e, err := exporter.Open(exporter.Config{RM: rm.Config{URLs: []string{manager.URL}}})
	harness.Must(t, err)
	t.Cleanup(e.Close)
	return site{t, manager, e.Handler(status.Options{ShowUsers: names, ShowApplicationNames: names}, 10)}
}

func (s site) get(target string) string {
	recorder := httptest.NewRecorder()
	s.handler.ServeHTTP(recorder, httptest.NewRequestWithContext(s.Context(), http.MethodGet, target, nil))
	return recorder.Body.String()
}

func (s site) answer(target string) (answer explain.Explanation) {
	s.Helper()
	harness.Must(s, json.Unmarshal([]byte(s.get(target+"?format=json")), &answer))
	return answer
}

func expect(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if unwanted, not := strings.CutPrefix(part, "!"); strings.Contains(text, unwanted) == not {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// The public words are said to everybody, and the private ones only where names are shown. "!" means not.
var cases = []struct {
	recording, id, cause, owner string
	public, private             []string
}{
	{"end-am-exit-0", "1798678821984_0004", "not_unregistered", "job", []string{"Exit code: 0", "The work may be done"}, nil},
	{"end-am-exit-127", "1798678821984_0003", "command_not_found", "node", []string{"JAVA_HOME", "Node: localhost:57267"}, []string{"/no/jdk/bin/java"}},
	{"end-am-exit-13-long-stderr", "1798678821984_0001", "exit_code", "job", []string{"exited with code 13", "Attempt 1 failed"},
		[]string{"ClassNotFoundException: com.example.Nightly", "/containerlogs/container_1798678821984_0001_02_000001/alice"}},
	{"end-am-exit-143", "1798678821984_0006", "signal", "", []string{"SIGTERM", "Nothing shows that YARN's memory check", "localhost:57267, now RUNNING"}, nil},
	{"end-am-node-unhealthy", "1798678924895_0005", "node_unhealthy", "node",
		[]string{"UNHEALTHY", "/data/nm-local-dir : used space above threshold of 90.0%", "max-disk-utilization-per-disk-percentage"}, nil},
	{"end-am-physical-memory", "1798679121568_0001", "physical_memory", "job", []string{"1.0 GB of 1 GB", "overhead", "Exit code: -104"},
		[]string{"com.example.Nightly"}},
	{"end-am-preempted", "1798679015501_0001", "preempted", "queue", []string{"root.low was above its guarantee", "allowed one attempt"}, nil},
	{"end-am-timed-out", "1798678821984_0011", "am_timeout", "",
		[]string{"yarn.am.liveness-monitor.expiry-interval-ms", "Most likely it cannot reach", "Logs: http://"}, nil},
	{"end-finished-failed-executors", "1798678924895_0016", "reported_failure", "job",
		[]string{"after 4 executor failures", "yarn logs -applicationId application_1798678924895_0016"}, nil},
	{"end-first-attempt-has-the-cause", "1798678924895_0018", "exit_code", "job", []string{"code 13", "Attempt 1 failed", "can differ"}, nil},
	{"end-killed-after-disk-full", "1798678924895_0002", "killed_by_user", "job",
		[]string{"Its owner killed it", "Attempt 1 failed on localhost:20001", "That node is UNHEALTHY", "Attempt 2 began, and waited"}, nil},
	{"end-lifetime", "1798678924895_0014", "lifetime", "queue", []string{"root.short's maximum-application-lifetime of 4 s, counted from submission"}, nil},
	{"end-localization-missing-file", "1798678821984_0009", "localization", "job", []string{"does not exist", "!RawLocalFileSystem"}, []string{"gone.jar"}},
	{"end-localization-no-space", "1798679121568_0003", "localization", "node", []string{"yarn.nodemanager.local-dirs", "Node: localhost:20000"}, nil},
	{"end-rejected-ambiguous-queue", "1798678924895_0009", "bad_queue", "job", []string{"etl can be root.etl or root.team.etl."}, nil},
	{"end-rejected-fair-placement", "1798679082772_0001", "bad_queue", "job", []string{"no placement rule", "no queue default", "root.adhoc, root.etl"}, nil},
	{"end-rejected-unknown-queue", "1798678924895_0006", "bad_queue", "job", []string{"no queue default", "The leaves are: root.etl, root.adhoc"}, nil},
	{"spark-and-mapreduce", "1798687406014_0001", "exit_code", "job", []string{"exited with code 255"}, nil},
	{"spark-and-mapreduce", "1798687406014_0003", "too_large", "job", []string{"failed. The job gave up", "root.default has 8 GiB and 16 vcores"},
		[]string{"memory:20000"}},
	{"spark-and-mapreduce", "1798687406014_0004", "reported_failure", "job", []string{"own code exited with code 1"}, nil},
	{"spark-and-mapreduce", "1798687406014_0005", "exit_code", "job",
		[]string{"before it had made a SparkContext", "Attempt 1 failed on 127.0.0.2:", ". Its ApplicationMaster exited with code 13.\n  20"},
		[]string{"SparkUserAppException"}},
	{"refused-acl", "1798678924895_0010", "", "", []string{"refused at submission", "ACLs", "largest container", "client's error", "!another cluster"}, nil},
	{"replay-cloud-user-exit", "1798679121568_0001", "reported_failure", "job", []string{"own code exited with code 1", "DISABLED"},
		[]string{"http://worker.invalid:8042/node/containerlogs/"}},
	{"running-lost-containers-to-preemption", "1798679015501_0001", "", "", []string{"is running", "lost 1 container to preemption, with 4 GiB"}, nil},
	{"running-second-attempt", "1798678924895_0018", "", "", []string{"is running", "on attempt 2", "Attempt 1 failed"}, nil},
	{"stuck-all-nodes-unhealthy", "1798679121568_0021", "", "", []string{
		"The only live node is UNHEALTHY", "/data/nm-local-dir", "!rejoining",
		"yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage", "It has waited", "1 waiting application",
	}, nil},
	{"stuck-new-saving", "1798679015501_0010", "", "", []string{"state store", "2 applications in NEW_SAVING, for up to 12 s"}, nil},
}

func TestEachRecordingGetsItsAnswer(t *testing.T) {
	for _, c := range cases {
		t.Run(c.recording, func(t *testing.T) {
			t.Parallel()
			manager, page := startRM(t, c.recording), "/application/application_"+c.id
			public, private := open(t, manager, false), open(t, manager, true)
			var cause, owner string
			if outcome := public.answer(page).Outcome; outcome != nil {
				cause, owner = string(outcome.Cause), string(outcome.Owner)
			}
			if cause != c.cause || owner != c.owner {
				t.Errorf("got %q, which is the trouble of %q", cause, owner)
			}
			expect(t, public.get(page+"?format=text"), c.public...)
			expect(t, private.get(page+"?format=text"), append(c.private, c.public...)...)
			for _, format := range []string{"html", "json"} {
				shown := public.get(page + "?format=" + format)
				expect(t, shown, c.id, "!alice", "!bob")
				for _, word := range c.private {
					expect(t, shown, "!"+word)
				}
			}
		})
	}
}

func TestTheEndOfStderrIsShownOnce(t *testing.T) {
	manager, page := startRM(t, "end-am-exit-13-long-stderr"), "/application/application_1798678821984_0001?format=text"
	if text := open(t, manager, true).get(page); strings.Count(text, "ClassNotFoundException") != 1 {
		t.Errorf("got:\n%s", text)
	}
	expect(t, open(t, manager, false).get(page), "withheld", "--web.show-names")
}
