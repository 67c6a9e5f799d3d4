package history

import (
	"math/rand/v2"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// habit is one kind of job that the built-in cluster's users submit.
type habit struct {
	name, queue, kind, project string
	users                      []string
	eachWorkday, eachFreeDay   int
	// The time of day in UTC, the run time and the number of containers each lie between two bounds.
	at, runs   [2]time.Duration
	containers [2]int
	// These are of one container.
	gibibytes, vcores, gpus int64
	// failing is the share of the jobs that end badly.
	failing float64
}

// habits make root.research.train too small for its work, and leave most of root.prod.serve's guarantee unused.
func habits() []habit {
	type between = [2]time.Duration
	const hour, minute = time.Hour, time.Minute
	return []habit{
		{
			name: "nightly-load", queue: "root.prod.etl", kind: "MAPREDUCE", project: "warehouse", users: []string{"etl"},
			eachWorkday: 3, eachFreeDay: 3, at: between{0, 3 * hour}, runs: between{2 * hour, 5 * hour},
			containers: [2]int{8, 16}, gibibytes: 16, vcores: 4, failing: 0.08,
		},
		{
			name: "report", queue: "root.prod.etl", kind: "SPARK", project: "finance", users: []string{"hive"},
			eachWorkday: 3, eachFreeDay: 1, at: between{6 * hour, 18 * hour}, runs: between{30 * minute, 4 * hour},
			containers: [2]int{6, 20}, gibibytes: 16, vcores: 4, failing: 0.08,
		},
		{
			name: "inference", queue: "root.prod.serve", kind: "yarn-service", project: "search", users: []string{"serving"},
			eachWorkday: 1, eachFreeDay: 1, at: between{5 * hour, 6 * hour}, runs: between{16 * hour, 18 * hour},
			containers: [2]int{2, 4}, gibibytes: 32, vcores: 8, gpus: 2,
		},
		{
			name: "traffic-peak", queue: "root.prod.serve", kind: "yarn-service", project: "search", users: []string{"serving"},
			eachWorkday: 1, at: between{12 * hour, 18 * hour}, runs: between{20 * minute, 50 * minute},
			containers: [2]int{3, 4}, gibibytes: 32, vcores: 8, gpus: 2,
		},
		{
			name: "pretrain", queue: "root.research.train", kind: "SPARK", project: "ranking", users: []string{"ml", "ml-ci"},
			eachWorkday: 5, eachFreeDay: 1, at: between{7 * hour, 16 * hour}, runs: between{2 * hour, 7 * hour},
			containers: [2]int{2, 5}, gibibytes: 64, vcores: 16, gpus: 4, failing: 0.15,
		},
		{
			name: "notebook", queue: "root.research.notebooks", kind: "SPARK", project: "forecast", users: []string{"analyst", "intern"},
			eachWorkday: 3, at: between{7 * hour, 15 * hour}, runs: between{hour, 6 * hour},
			containers: [2]int{1, 1}, gibibytes: 32, vcores: 8, gpus: 2, failing: 0.1,
		},
		{
			name: "experiment", queue: "root.sandbox", kind: "SPARK", project: "forecast", users: []string{"guest"},
			eachWorkday: 1, at: between{9 * hour, 17 * hour}, runs: between{20 * minute, 2 * hour},
			containers: [2]int{1, 4}, gibibytes: 8, vcores: 2, failing: 0.3,
		},
	}
}

func (h *habit) job(random *rand.Rand, name string) job {
	within := func(bounds [2]time.Duration) time.Duration {
		return (bounds[0] + time.Duration(random.Int64N(int64(bounds[1]-bounds[0])))).Truncate(time.Second)
	}
	size := func(gibibytes, vcores int64) scenario.Amounts {
		return scenario.Amounts{"memory": {Value: gibibytes * 1024}, "vcores": {Value: vcores}}
	}
	request := scenario.Containers{
		Count: h.containers[0] + random.IntN(h.containers[1]-h.containers[0]+1), Resources: size(h.gibibytes, h.vcores), Runs: within(h.runs),
	}
	if h.gpus > 0 {
		request.Label, request.Resources[cluster.GPUResource] = "a100", scenario.Amount{Value: h.gpus}
	}
	j := job{at: within(h.at), tags: []string{"project=" + h.project}}
	if random.Float64() < h.failing {
		all := failures()
		j.failure, request.Runs = &all[random.IntN(len(all))], (request.Runs / 3).Truncate(time.Second)
	}
	j.Submit = scenario.Submit{
		Application: name, Queue: h.queue, User: h.users[random.IntN(len(h.users))], Type: h.kind,
		AM: size(2, 1), Requests: []scenario.Containers{request},
	}
	return j
}

// failure is a bad end in Hadoop's words. In its text, ID stands for the two numbers of the application's id.
type failure struct{ state, finalStatus, text string }

func failures() []failure {
	const exited = "Application application_ID failed 1 times due to AM Container for appattempt_ID_000001 exited with  exitCode: "
	const then, last = "\nFailing this attempt.Diagnostics: ", ". Failing the application."
	return []failure{
		{"failed", "failed", exited + "-104" + then + "Container [pid=4242,containerID=container_ID_01_000001] is running 214748365B " +
			"beyond the 'PHYSICAL' memory limit. Current usage: 2.2 GB of 2 GB physical memory used; " +
			"3.9 GB of 4.2 GB virtual memory used. Killing container" + last},
		{"failed", "failed", exited + "1" + then + "Exception from container-launch.\nExit code: 1" + last},
		{"failed", "failed", exited + "-1000" + then + "File does not exist: hdfs://cluster/jobs/job.jar" + last},
		{"failed", "failed", exited + "-100" + then + "Container released on a *lost* node" + last},
		{"finished", "failed", "User class threw exception: java.lang.IllegalArgumentException: the input is empty"},
		{"killed", "killed", "Application application_ID was killed by user admin"},
	}
}

func (f *failure) diagnostics(id string) string {
	return strings.ReplaceAll(f.text, "_ID", strings.TrimPrefix(id, "application"))
}
