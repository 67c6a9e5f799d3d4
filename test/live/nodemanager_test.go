//go:build integration

package live

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/yarnexporter/yarn_exporter/collector"
	"github.com/yarnexporter/yarn_exporter/test/harness"
	"github.com/yarnexporter/yarn_exporter/test/lab"
	"github.com/yarnexporter/yarn_exporter/test/lab/gpunode"
	"github.com/yarnexporter/yarn_exporter/test/lab/realcluster"
)

const (
	gpusAtWork   = "yarn_queue_utilized_resources partition=_default resource=yarn.io/gpu queue="
	gpusMeasured = "yarn_queue_measured_resources partition=_default resource=yarn.io/gpu queue="
)

// startGPUCluster has one node with four GPUs, whose web port wants SPNEGO. It returns the exporter's settings too.
func startGPUCluster(t *testing.T, version string) (*realcluster.Cluster, collector.Config) {
	k := startKDC(t)
	runTool(t, k.environment, "kadmin.local", "addprinc", "-randkey", "HTTP/127.0.0.2")
	k.rotate("HTTP/127.0.0.2", "nm.keytab", "aes256-cts-hmac-sha1-96")
	k.rotate("exporter/localhost", "exporter.keytab", "aes256-cts-hmac-sha1-96")
	// No process is on the idle two, which tells their 0 from that of MIG mode.
	node := gpunode.Node("2 97\n3 0 4\n0 55\n1 0 4")
	maps.Copy(node.YarnSite, lab.Properties{
		"hadoop.http.authentication.type":               "kerberos",
		"hadoop.http.authentication.kerberos.principal": "HTTP/127.0.0.2@LAB",
		"hadoop.http.authentication.kerberos.keytab":    k.path("nm.keytab"),
	})
	cluster, err := realcluster.Start(t.Context(), realcluster.Options{
		Version: version, Nodes: []realcluster.Node{node},
		Env: []string{"JDK_JAVA_OPTIONS=-Djava.security.krb5.conf=" + k.path("krb5.conf.d/lab")},
	})
	harness.Must(t, err)
	t.Cleanup(cluster.Close)
	t.Cleanup(func() {
		if log := cluster.NodeManagers[0].Log(); t.Failed() {
			t.Log(log[max(0, len(log)-6000):])
		}
	})
	return cluster, collector.Config{
		URLs: []string{cluster.URL()}, MaxDutyCycle: 1,
		// The node's keytab lacks this principal, so it answers only if it is asked under its own.
		Kerberos:   collector.Kerberos{Keytab: k.path("exporter.keytab"), Krb5Conf: k.path("krb5.conf"), SPN: "HTTP/localhost"},
		Collectors: map[string]bool{"gpu-usage": true, "per-user": true},
	}
}

func TestGPUUsageOnARealNodeManager(t *testing.T) {
	for _, version := range []string{"3.4.2", "3.5.0"} {
		t.Run(version, func(t *testing.T) {
			t.Parallel()
			cluster, cfg := startGPUCluster(t, version)
			testGPUReadings(t, cluster, cfg, version)
			testGPUFailures(t, cluster.NodeManagers[0], cfg)
		})
	}
}

func testGPUReadings(t *testing.T, cluster *realcluster.Cluster, cfg collector.Config, version string) {
	cfg.GPUUsage.Interval = time.Second
	yarn, err := collector.Open(cfg)
	harness.Must(t, err)
	defer yarn.Close()
	await := func(want harness.Expected) (got harness.Series) {
		t.Helper()
		harness.Eventually(t, func() error {
			time.Sleep(300 * time.Millisecond) // Each try costs the ResourceManager a whole scrape.
			got = harness.FromFamilies(yarn.Families(t.Context()))
			return got.Check(want)
		})
		return got
	}
	// Each job's container runs until its file is gone.
	run := func(user, queue string) (file string) {
		file = filepath.Join(cluster.Dir, user)
		_, err := cluster.Submit(t.Context(), realcluster.Job{User: user, Queue: queue, GPUs: 2,
			Command: fmt.Sprintf("touch %s; while [ -e %[1]s ]; do sleep 0.2; done", file)})
		harness.Must(t, err)
		harness.Eventually(t, func() error {
			_, err := os.Stat(file)
			return err
		})
		return file
	}
	run("alice", "train")
	bob := run("bob", "default")

	got := await(harness.Expected{gpusAtWork + "root": 1.52, gpusMeasured + "root": 4, "yarn_gpu_utilization_ratio uuid=GPU-0": .55})
	if version == "3.5.0" {
		got.ExpectAbsent(t, gpusAtWork+"root.train", gpusAtWork+"root.default", "yarn_gpu_assignment_info")
	} else {
		got.Expect(t, harness.Expected{
			gpusAtWork + "root.train": .97, gpusMeasured + "root.train": 2, gpusAtWork + "root.default": .55,
			"yarn_user_utilized_resources user=alice":                         .97,
			"yarn_gpu_assignment_info uuid=GPU-0 user=bob queue=root.default": 1,
		})
	}

	harness.Must(t, gpunode.Set(cluster.NodeManagers[0], "2 40\n3 40\n0 40\n1 40"))
	await(harness.Expected{gpusAtWork + "root.train": .8, gpusAtWork + "root.default": .8})
	harness.Must(t, os.Remove(bob))
	await(harness.Expected{gpusAtWork + "root": .8, gpusMeasured + "root": 2}).ExpectAbsent(t, gpusAtWork+"root.default", "yarn_gpu_assignment_info user=bob")

	// Every device has now worked, so none of these zeros is in doubt.
	harness.Must(t, gpunode.Set(cluster.NodeManagers[0], "2 0\n3 0\n0 0\n1 0"))
	got = await(harness.Expected{gpusAtWork + "root.train": 0, "yarn_queue_possible_mig_resources queue=root.train": 0})
	// An ApplicationMaster's JVM takes some tens of MiB, and less than its container has.
	if used := got.Select("yarn_partition_utilized_resources resource=memory").Sum(); used < 10<<20 || used > 2*realcluster.AMMemoryMB<<20 {
		t.Errorf("the containers use %v bytes", used)
	}
}

// testGPUFailures opens an exporter for each poll, since one would back off for minutes.
func testGPUFailures(t *testing.T, node *realcluster.Daemon, cfg collector.Config) {
	cfg.GPUUsage.Wait = true
	poll := func(readings gpunode.Readings, state string) harness.Series {
		t.Helper()
		harness.Must(t, gpunode.Set(node, readings))
		yarn, err := collector.Open(cfg)
		harness.Must(t, err)
		defer yarn.Close()
		got := harness.FromFamilies(yarn.Families(t.Context()))
		got.Expect(t, harness.Expected{"yarn_gpu_nodes state=" + state: 1})
		if state != "answering" {
			got.ExpectAbsent(t, "yarn_gpu_utilization_ratio", gpusAtWork+"root", gpusMeasured+"root")
		}
		return got
	}
	const mig = "2 N/A\n3 N/A\n0 N/A\n1 N/A"
	poll(gpunode.Hang, "failing")
	inMIGMode := poll(mig, "answering")
	inMIGMode.Expect(t, harness.Expected{"yarn_queue_possible_mig_resources queue=root.train": 2})
	inMIGMode.ExpectAbsent(t, gpusAtWork+"root.train", gpusMeasured+"root.train")

	withKerberos := cfg.Kerberos
	cfg.Kerberos = collector.Kerberos{}
	poll(mig, "failing")
	cfg.Kerberos = withKerberos

	for range 9 {
		poll(gpunode.Fail, "failing")
	}
	poll(mig, "given_up")
}
