package cluster

import "testing"

func TestSummariesIncludeChildrenAndRootHasTheUnplaced(t *testing.T) {
	running := ApplicationKind{State: ApplicationRunning, Type: "spark"}
	snapshot := &Snapshot{Root: testTree(), Applications: Some([]Application{})}
	for _, queue := range []string{"root.a.x", "root.a.x", "root.a.y", "root.ab.x", ""} {
		snapshot.Applications.Value = append(snapshot.Applications.Value, Application{Queue: queue, State: running.State, Type: running.Type})
	}
	summaries := snapshot.AppSummaries()
	for path, want := range map[string]int{"root.a.x": 2, "root.a": 3, "root.ab": 1, "root.childless": 0, "root": 5} {
		if got, complete := summaries.Of(snapshot.Root.Find(path)); !complete || got.ByKind[running] != want {
			t.Errorf("%s has %+v, complete %t, want %d", path, got, complete, want)
		}
	}
	leaf := snapshot.Root.Find("root.a.x")
	for counted, want := range map[int64]bool{4: true, 5: false} {
		leaf.ActiveApplications = Some(counted)
		if _, complete := summaries.Of(leaf); complete != want {
			t.Errorf("with 2 of %d applications listed, complete is %t", counted, complete)
		}
	}
}
