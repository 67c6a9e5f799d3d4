package waits

import (
	"context"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/explain"
	"github.com/yarnexporter/yarn_exporter/test/replay"
)

func readTestdata(t *testing.T, name string) *cluster.Snapshot {
	t.Helper()
	recording, err := replay.Load("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	server := httptest.NewServer(recording)
	t.Cleanup(server.Close)
	return newProvider(t, server.URL).Snapshot(t.Context(), everything)
}

// These are replies of Hadoop 3.4.2, on which lifting the named obstacle ended the wait.
func TestMisleadingReplies(t *testing.T) {
	for name, want := range map[string][]string{
		// yarn.webapp.filter-entity-list-by-user empties the list of applications.
		"am-limit-apps-hidden": {"root.default on _default: am_limit memory"},
		// root.a holds all 8 vcores, and Fair's diagnostics blame the AM limit.
		"fair-full-says-am-limit": {"root.b on _default: partition_full vcores"},
		// The limit is the queue's in root.a, and the user's in root.b.
		"max-parallel-apps": {"root.a on _default: app_limit", "root.b on _default: app_limit"},
		// The user holds 52 GiB of a guarantee of 48. The AM runs on a non-exclusive label.
		"user-limit-emr": {"root.etl on _default: user_limit memory"},
		// 10% of 8 vcores is none, so the limit falls to one minimum allocation, and more memory does not raise it.
		"user-limit-resource": {"root.a on _default: user_limit vcores"},
	} {
		if diff := cmp.Diff(want, describe(readTestdata(t, name), "")); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// Each leaf has one user and a user-limit-factor of -1. The published limit lags behind the last allocation.
func TestALaggingUserLimitProvesNothing(t *testing.T) {
	waits := describe(readTestdata(t, "false-user-limit"), "")
	if len(waits) == 0 || strings.Contains(strings.Join(waits, "\n"), "user_limit") {
		t.Errorf("got %q", waits)
	}
}

func TestAFullFairClusterHoldsNoApplicationAtTheAMLimit(t *testing.T) {
	applications := readTestdata(t, "fair-full-says-am-limit").Applications.Value
	if len(applications) != 2 || applications[0].HeldByAMLimit || applications[1].HeldByAMLimit {
		t.Errorf("got %+v", applications)
	}
}

func TestTheLimitOnRunningApplicationsIsKnown(t *testing.T) {
	root := readTestdata(t, "max-parallel-apps").Root
	limited, open := root.Find("root.a").Settings, root.Find("root.b").Settings
	if limited.MaxRunningApplications != cluster.Some[int64](1) || open.MaxRunningApplications.Known {
		t.Errorf("got %+v and %+v", limited, open)
	}
}

// Each cure is the setting that ended the wait on the ResourceManager, or follows from the queue's arithmetic.
func TestCuresForMisleadingReplies(t *testing.T) {
	for name, want := range map[string][]string{
		// Two AMs of 2 GiB are a quarter of 16 GiB.
		"am-limit-apps-hidden":    {"root.default.maximum-am-resource-percent = 0.25"},
		"fair-full-says-am-limit": nil,
		"max-parallel-apps":       {"root.a.max-parallel-apps = 2", "user.lim.max-parallel-apps = 2"},
		"user-limit-emr":          {"root.etl.user-limit-factor = 2"},
		// The user holds two minimum allocations.
		"user-limit-resource": {"root.a.user-limit-factor = 2"},
	} {
		answer, err := explain.New(nil, explain.Options{ShowUsers: true}).Queue(t.Context(), readTestdata(t, name), "root")
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, w := range answer.Waits {
			for _, setting := range w.Settings {
				got = append(got, strings.TrimPrefix(setting.String(), capacity.Prefix))
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

// The list is filtered, and so the look-up of an application is all that is known of it.
func TestAnUnlistedApplicationGetsItsQueuesAnswer(t *testing.T) {
	const id = "application_1_0002"
	provider := lookedUp{readTestdata(t, "am-limit-apps-hidden"), cluster.Application{
		ID: id, Queue: "root.default", State: cluster.ApplicationAccepted, Masked: true, Waiting: true,
	}}
	answer, err := explain.New(provider.FindApplication, explain.Options{}).Application(t.Context(), provider.snapshot, id)
	if err != nil || answer.Status != explain.StatusHidden || len(answer.Waits) != 1 ||
		answer.Waits[0].Reason != "am_limit" || len(answer.Waits[0].Settings) == 0 {
		t.Errorf("%v: %+v", err, answer)
	}
}

// lookedUp is a provider of one snapshot, whose every look-up finds one application.
type lookedUp struct {
	snapshot    *cluster.Snapshot
	application cluster.Application
}

func (l lookedUp) Snapshot(context.Context, cluster.Want) *cluster.Snapshot { return l.snapshot }

func (l lookedUp) FindApplication(context.Context, *cluster.Snapshot, string) (cluster.Report, error) {
	return cluster.Report{Application: l.application}, nil
}

func (lookedUp) Retained(context.Context, *cluster.Snapshot) ([]cluster.Account, error) {
	return nil, nil
}
