package reply_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/resource"
	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestAnAccountReadsInBothShapesOfMap(t *testing.T) {
	for version, want := range map[string][2]int64{"3.4.2": {148, 18}, "3.5.0": {158, 20}} {
		one := harness.ReadFile(t, "testdata/accounts/preempted-"+version+".json")
		listed, err := reply.DecodeApplications(strings.NewReader(`{"apps":`+one+`}`), false)
		harness.Must(t, err)
		got := listed.Applications[0].Account
		if !slices.Contains(got.Seconds.Custom, reply.NamedAmount{Name: "yarn.io/gpu", Amount: want[0]}) ||
			!slices.Contains(got.PreemptedSeconds.Custom, reply.NamedAmount{Name: "yarn.io/gpu", Amount: want[1]}) ||
			got.Preempted != [2]int64{8192, 8} {
			t.Errorf("%s: got %+v", version, got)
		}
	}
}

func TestThePageGivesThePreemptedAmounts(t *testing.T) {
	for _, version := range []string{"2.10.2", "3.5.0"} {
		recorded := harness.ReadFile(t, "testdata/accounts/page-"+version+".html")
		// An application's name comes first on the page, and can say anything.
		named := "<table><tr><th>Name:</th><td>Total Resource Preempted:</td><td>&lt;memory:1, vCores:1&gt;</td>" + recorded
		page, err := reply.DecodeApplicationPage(strings.NewReader(named))
		harness.Must(t, err)
		position, _ := page.Types.Index("yarn.io/gpu")
		if page.Preempted[resource.Memory] != 16384 || page.Preempted[resource.VCores] != 8 || page.Preempted[position] != 4 {
			t.Errorf("%s: got %+v", version, page)
		}
	}
	cell := func(text string) *strings.Reader {
		return strings.NewReader("<th>Total Resource Preempted:</th><td>" + text + "</td>")
	}
	page, err := reply.DecodeApplicationPage(cell("&lt;memory:1, vCores:2, example.com/scratch.ssd: 200Gi&gt;"))
	if err != nil || page.Types[2] != (resource.Type{Name: "example.com/scratch.ssd", Unit: "Gi"}) || page.Preempted[2] != 200 {
		t.Errorf("got %+v, %v", page, err)
	}
	for _, bad := range []string{"N/A", "&lt;memory:1&gt;", "&lt;memory:1, vCores:2, yarn.io/gpu: 4", "&lt;memory:1, vCores:2, a: 4x&gt;"} {
		if _, err := reply.DecodeApplicationPage(cell(bad)); err == nil {
			t.Errorf("%q is accepted", bad)
		}
	}
	if _, err := reply.DecodeApplicationPage(strings.NewReader("<html>Log in")); !errors.Is(err, reply.ErrNoPreemption) {
		t.Errorf("a login page gives %v", err)
	}
}
