package collector

import (
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

func TestHiddenApplicationsAreCountedAndLoggedOnce(t *testing.T) {
	for _, filtered := range []bool{false, true} {
		// The recording has three applications.
		server := replay.Start(t, "gpu-3.4.2")
		list := regexp.MustCompile(`"(startedTime|elapsedTime|allocatedMB|runningContainers)":\d+`).ReplaceAllString(string(server.Body("apps")), `"$1":0`)
		if filtered {
			list = `{"apps":{}}`
		}
		server.SetBody("apps", list)
		var log strings.Builder
		yarn := open(t, Config{URLs: []string{server.URL}, Collectors: everything().Collectors, MaxDutyCycle: 1, Logger: slog.New(slog.NewTextHandler(&log, nil))})
		yarn.Families(t.Context())
		got := harness.FromFamilies(yarn.Families(t.Context()))
		got.Expect(t, harness.Expected{"yarn_applications_hidden": 3, "yarn_queue_allocated_resources queue=root" + a100 + gpu: 10})
		if filtered {
			got.ExpectAbsent(t, "yarn_queue_am_limited_applications queue=root", "yarn_user_allocated_resources")
		} else {
			got.Expect(t, harness.Expected{"yarn_user_allocated_resources user=ml" + a100 + gpu: 10})
		}
		if lines := strings.Count(log.String(), "are hidden"); lines != 1 {
			t.Errorf("logged %d times:\n%s", lines, log.String())
		}
	}
}

func TestAnApplicationThatEndsBetweenTwoReadsIsNotHidden(t *testing.T) {
	server := replay.Start(t, "gpu-3.4.2")
	yarn := open(t, Config{URLs: []string{server.URL}, MaxDutyCycle: 1})
	yarn.Families(t.Context())
	server.SetBody("apps", strings.Replace(string(server.Body("apps")), `"state":"RUNNING"`, `"state":"FINISHED"`, 1))
	harness.FromFamilies(yarn.Families(t.Context())).Expect(t, harness.Expected{"yarn_applications_hidden": 0})
}

func TestAFinishingApplicationIsNotHidden(t *testing.T) {
	finishing := regexp.MustCompile(`"state":"(RUNNING|ACCEPTED)"`)
	for name, test := range map[string]struct {
		setting string
		ended   time.Duration
		want    float64
	}{
		"without access control":      {setting: "false", ended: time.Hour},
		"with it":                     {setting: "true", ended: 5 * time.Minute},
		"with the settings not shown": {ended: 5 * time.Minute},
		"but those of others are":     {setting: "true", ended: time.Hour, want: 3},
	} {
		t.Run(name, func(t *testing.T) {
			server := replay.Start(t, "gpu-3.4.2")
			server.SetBody("apps", finishing.ReplaceAllString(string(server.Body("apps")), `"state":"FINISHED"`))
			server.Edit(t, "apps", `"finishedTime":0`, fmt.Sprintf(`"finishedTime":%d`, time.Now().Add(-test.ended).UnixMilli()))
			server.Edit(t, "apps", `"allocatedMB":0`, `"allocatedMB":1024`)
			if test.setting != "" {
				server.SetBody("conf", `{"property":{"key":"any","value":"`+test.setting+`","isFinal":false}}`)
			}
			var log strings.Builder
			yarn := open(t, Config{URLs: []string{server.URL}, MaxDutyCycle: 1, Logger: slog.New(slog.NewTextHandler(&log, nil))})
			for range 3 {
				harness.FromFamilies(yarn.Families(t.Context())).Expect(t, harness.Expected{"yarn_applications_hidden": test.want})
			}
			if logged := strings.Contains(log.String(), "are hidden"); logged != (test.want > 0) {
				t.Errorf("the log is:\n%s", log.String())
			}
			if asked := len(server.Requests("conf")); asked > 2 {
				t.Errorf("asked %d times for two settings", asked)
			}
		})
	}
}
