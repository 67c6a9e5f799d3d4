package reply_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/internal/source/rm/reply"
	"github.com/yarnexporter/yarn_exporter/test/harness"
)

func TestNoFieldOfAnApplicationFailsAReply(t *testing.T) {
	long := "start " + strings.Repeat("x", 9<<20) + " end"
	for _, field := range []string{"name", "user", "queue", "diagnostics", "applicationType", "applicationTags", "trackingUrl", "appNodeLabelExpression"} {
		info := fmt.Sprintf(`{"id":"a1","state":"RUNNING","%s":"%s","memorySeconds":7}`, field, long)
		list := `{"apps":{"app":[` + info + `,{"id":"a2","state":"RUNNING"}]}}`
		live, err := reply.DecodeApplications(strings.NewReader(list), true)
		harness.Must(t, err)
		first := live.Applications[0]
		if kept := first.Name + first.User + first.Queue + first.Type + first.Label; len(kept) > 1024 ||
			len(live.Applications) != 2 || first.Account.Seconds.BuiltIn[0] != 7 {
			t.Errorf("%s: got %.300v", field, live.Applications)
		}
		if requests, err := reply.DecodeRequests(strings.NewReader(list), 1<<20); err != nil || len(requests.Applications) != 2 {
			t.Errorf("%s: the requests give %v", field, err)
		}
	}
}

func TestDiagnosticsKeepTheirStartAndEnd(t *testing.T) {
	one, err := reply.DecodeApplication(strings.NewReader(
		`{"app":{"id":"a1","diagnostics":"exitCode: 13` + strings.Repeat(`\n\tat Main.run`, 1<<20) + `OutOfMemoryError"}}`))
	harness.Must(t, err)
	got := one.Applications[0].Diagnostics.Text
	if !strings.HasPrefix(got, "exitCode: 13\n") || !strings.HasSuffix(got, "runOutOfMemoryError") ||
		strings.Count(got, "[... cut ...]") != 1 || len(got) > 8<<10 {
		t.Errorf("got %q", got)
	}
}

func TestAPageIsReadPastWhatAUserWrote(t *testing.T) {
	long := strings.Repeat("x", 5<<20)
	page, err := reply.DecodeApplicationPage(strings.NewReader(`<td>` + long + `</td><a href="` + long + `">History</a>` +
		strings.Repeat("<div>"+long[:1000]+"</div>", 5000) + `<th>Total Resource Preempted:</th><td>&lt;memory:1024, vCores:2&gt;</td>`))
	if err != nil || page.Preempted[1] != 2 {
		t.Errorf("got %+v, %v", page, err)
	}
}
