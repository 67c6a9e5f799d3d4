package cluster

import (
	"slices"
	"testing"
)

func TestParseApplicationID(t *testing.T) {
	if id, ok := ParseApplicationID("application_1700000000000_42"); !ok || id.String() != "application_1700000000000_0042" {
		t.Errorf("got %v, %v", id, ok)
	}
	for _, text := range []string{
		"", "1_2", "application_1", "application_1_", "application_-1_2", "application_1_+2", "application_1_2_3",
		"application_1_2147483648", "job_1_2", "application_1_2 ",
	} {
		if id, ok := ParseApplicationID(text); ok || id != (ApplicationID{}) {
			t.Errorf("%q reads as %v", text, id)
		}
	}
}

func TestIDsSortAsTheyWereIssued(t *testing.T) {
	issued := []string{"application_999_10000", "application_1000_0002", "application_1000_9999", "application_1000_10000", "application_1001_0001"}
	if sorted := slices.SortedFunc(slices.Values(slices.Sorted(slices.Values(issued))), CompareApplicationIDs); !slices.Equal(sorted, issued) {
		t.Errorf("got %v", sorted)
	}
}

func TestFindApplicationID(t *testing.T) {
	const id = "application_1700000000000_0042"
	for text, want := range map[string]string{
		"(" + id + ")": id, "[job_1700000000000_0042]": id, "<" + id + ">": id, "`" + id + "`": id, "id:" + id: id,
		"https://sso/login?next=%2Fcluster%2Fapp%2F" + id + "%2F": id, "root." + id: "", "team-" + id: "", id + "x": "",
	} {
		if got, _ := FindApplicationID(text); got != want {
			t.Errorf("%q gives %q", text, got)
		}
	}
}
