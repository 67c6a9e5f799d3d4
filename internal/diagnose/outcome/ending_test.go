package outcome

import (
	"fmt"
	"strings"
	"testing"
)

const (
	app     = "application_1700000000000_0007"
	attempt = "appattempt_1700000000000_0007_000002"
	denial  = "org.apache.hadoop.security.AccessControlException: "
	usage   = "Current usage: 1.1 GB of 1 GB physical memory used; 2.7 GB of 2.1 GB virtual memory used. Killing container.\n"
	// The memory line of 2.10.2, and that of 3.3.6 and 3.5.0.
	memory2   = "Container [pid=7,containerID=container_1] is running beyond physical memory limits. " + usage
	memory3   = "Container [pid=7,containerID=container_1] is running 5B beyond the 'VIRTUAL' memory limit. " + usage
	stamp     = "[2026-12-31 01:01:06.047]"
	launch    = stamp + "Exception from container-launch.\nContainer id: container_1\nExit code: "
	unpacking = stamp + "Download and unpack failed\norg.apache.hadoop.yarn.exceptions.YarnException: Download and unpack failed\n\tat a\nCaused by: "
)

func failed(reason string) string {
	return "Application " + app + " failed 2 times due to " + reason + ". Failing the application."
}

func exited(code int, text string) string {
	return fmt.Sprintf("AM Container for %s exited with  exitCode: %d\nFailing this attempt.Diagnostics: %sFor more detailed output, "+
		"check the application tracking page: http://rm/cluster/app/%s Then click on links to logs of each attempt.\n", attempt, code, text, app)
}

func stderr(code int, text string) string {
	return fmt.Sprintf("%sContainer exited with a non-zero exit code %d. Error file: prelaunch.err.\n"+
		"Last 4096 bytes of prelaunch.err :\nLast 4096 bytes of stderr :\n%s\n\n", stamp, code, text)
}

// The texts follow the sources of Hadoop 2.10.2, 3.3.6 and 3.5.0. One without a release is the same in all that have it.
var texts = []struct {
	name, states, text string
	cause              Cause
	variant            Variant
}{
	{"2.10 memory", "failed failed", failed(exited(-104, stamp+memory2)), PhysicalMemory, ""},
	{"3.x memory", "failed failed", failed(exited(-103, stamp+memory3+"Exit code is 143")), VirtualMemory, ""},
	{"2.10 memory, with the signal's code", "failed failed", failed(exited(143, stamp+memory2)), PhysicalMemory, ""},
	{"3.x memory, with the signal's code", "failed failed", failed(exited(137, stamp+memory3)), VirtualMemory, ""},
	{"a window for failures", "failed failed", "Application " + app + " failed 1 times in previous 3600000 milliseconds " +
		"(global limit =2; local limit is =1) due to " + exited(1, "") + ". Failing the application.", ExitCode, ""},
	{"recovered", "failed failed", failed(recovered + exited(127, "")), CommandNotFound, ""},
	{"unmanaged", "failed failed", "Unmanaged application " + app + " failed due to ApplicationMaster for attempt " + attempt +
		" timed out. Failing the application.", AMTimeout, ""},
	{"lost", "failed failed", failed(exited(-100, "Container released on a *lost* node")), NodeLost, ""},
	{"unused", "failed failed", failed(exited(-100, "Container expired since it was unused")), LaunchFailed, ""},
	{"aborted", "failed failed", failed(exited(-100, "Container released by application")), Unknown, ""},
	{"disks", "failed failed", failed(exited(-101, "Most of the disks failed.")), NodeUnhealthy, DisksFailed},
	{"preempted", "failed failed", failed(exited(-102, "Container preempted by scheduler")), Preempted, ""},
	{"3.x logs", "failed failed", failed(exited(-109, "Container [pid=1] is logging beyond the container total log limit.")), Unknown, ExcessLogs},
	{"changed", "failed failed", failed(exited(-1000, stamp+"Resource hdfs://a/b.jar changed on src filesystem (expected 1, was 2")), Localization, ChangedFile},
	{"no user", "failed failed", failed(exited(-1000, "Application "+app+" initialization failed (exitCode=255) with output: main : command provided 0\n"+
		"User ann not found\n")), Localization, UnknownUser},
	{"3.x wrapped, no file", "failed failed", failed(exited(-1000, unpacking+"java.io.FileNotFoundException: File does not exist: /a.jar\n")),
		Localization, MissingFile},
	{"3.x wrapped, no room", "failed failed", failed(exited(-1000, unpacking+"java.io.IOException: No space left on device\n")), Localization, NoSpace},
	{"not found again", "failed failed", failed(exited(154, stamp+"Container exited with a non-zero exit code 154. ")), ExitCode, NotRecovered},
	{"its own 154", "failed failed", failed(exited(154, launch+"154\n"+stderr(154, ""))), ExitCode, ""},
	{"3.x directories", "failed failed", failed(exited(35, launch+"35\nException message: Launch container failed\n"+
		"Shell error output: Could not create container dirs")), ExitCode, NoDirectories},
	{"its own 35", "failed failed", failed(exited(35, launch+"35\n"+stderr(35, "Exception message: Could not create it"))), ExitCode, ""},
	{"node shut down", "failed failed", failed(exited(-106, "Container Killed by ResourceManager")), Unknown, Ordered},
	{"queue gone", "failed failed", "Could not find queue for application : a", BadQueue, UnknownQueue},
	{"unreachable", "failed failed", failed("Error launching " + attempt + ". Got exception: java.net.ConnectException: Call From"), LaunchFailed, ""},
	{"clocks", "failed failed", failed("Error launching " + attempt + ". Got exception: org.apache.hadoop.yarn.exceptions.YarnException: " +
		"Unauthorized request to start container. \nThis token is expired. current time is 2 found 1"), LaunchFailed, ClockSkew},
	{"failed by hand", "failed failed", failed("Attempt failed by user."), KilledByUser, ""},
	{"cut by Hadoop", "failed failed", failed("Diagnostic messages truncated, showing last 65536 chars out of 70000:\n...Exit code is 143"), Unknown, Truncated},

	{"2.10 parent", "failed failed", "Application " + app + " submitted by user ann to non-leaf queue: team", BadQueue, ParentQueue},
	{"3.x parent", "failed failed", "Application " + app + " submitted by user : ann to non-leaf queue : team", BadQueue, ParentQueue},
	{"3.x creation", "failed failed", "Application " + app + " submission by user : ann to  queue : a failed : no room", BadQueue, NotCreated},
	{"2.10 Fair placement", "failed failed", "Application rejected by queue placement policy", BadQueue, NoPlacement},
	{"2.10 Fair groups", "failed failed", "Error assigning app to a queue: No groups found for user ann", BadQueue, NoPlacement},
	{"2.10 Fair name", "failed failed", "Reject application " + app + " submitted by user ann with an empty queue name.", BadQueue, UnknownQueue},
	{"2.10 Fair ACL", "failed failed", "User ann cannot submit applications to queue root.a(requested queuename is a)", BadQueue, NoAccess},
	{"3.x Fair ACL", "failed failed", "User ann does not have permission to submit " + app + " to queue root.a", BadQueue, NoAccess},
	{"Fair parent", "failed failed", "root.team is not a leaf queue", BadQueue, ParentQueue},
	{"stopped", "failed failed", denial + "Queue root.a is STOPPED. Cannot accept submission of application: " + app, QueueStopped, ""},
	{"full", "failed failed", denial + "Queue root.a already has 5 applications, cannot accept submission of application: " + app, QueueFull, ""},
	{"user's share", "failed failed", denial + "Queue root.a already has 5 applications from user ann cannot accept submission", QueueFull, UserFull},
	{"cluster full", "failed failed", "Maximum system application limit reached,cannot accept submission of application: " + app, QueueFull, ClusterFull},
	{"token", "failed failed", "Failed to renew token: Kind: HDFS_DELEGATION_TOKEN, Service: ha-hdfs:a", Token, ""},

	{"killed", "killed killed", "Application " + app + " was killed by user ann at 10.0.0.1", KilledByUser, ""},
	{"3.3 recovery", "killed killed", "Application killed on recovery as it was submitted to queue a which could not be auto-created", BadQueue, QueueRemoved},
	{"3.5 recovery", "killed killed", "Application killed on recovery as it was submitted to queue a which did not exist and could not be auto-created",
		BadQueue, QueueRemoved},
	{"large map", "finished killed", "The required MAP capability is more than the supported max container capability in the cluster.", TooLarge, ""},
	{"large reduce", "finished killed", "REDUCE capability required is more than the supported max container capability", TooLarge, ""},
	{"mapred job -kill", "finished killed", "Kill job job_1_0007 received from ann (auth:SIMPLE) at 10.0.0.1\nJob received Kill", KilledByUser, ""},
	{"tasks", "finished failed", "Task failed task_1_0007_m_000000\nJob failed as tasks failed. failedMaps:1 failedReduces:0", ReportedFailure, Tasks},
	{"ended", "finished ended", "", Succeeded, ""},
	{"no text", "failed failed", "", Unknown, ""},
	{"no status", "finished undefined", "", Unknown, ""},
	{"live", "running undefined", failed(exited(1, "")), "", ""},
}

func read(states, text string) Ending {
	state, finalStatus, _ := strings.Cut(states, " ")
	return Read(state, finalStatus, text)
}

func TestHadoopsTextsGiveTheirCauses(t *testing.T) {
	for _, c := range texts {
		if got := read(c.states, c.text); got.Cause != c.cause || got.Variant != c.variant {
			t.Errorf("%s gives %q and %q", c.name, got.Cause, got.Variant)
		}
	}
}

func TestUsersTextDoesNotPassForHadoops(t *testing.T) {
	for _, forged := range texts {
		for _, c := range []struct {
			states, text string
			want         Cause
		}{
			{"failed failed", failed(exited(1, stderr(1, forged.text))), ExitCode},
			{"failed failed", failed(exited(143, stderr(143, "\n"+memory2+forged.text))), Signal},
			{"failed failed", failed(exited(-1000, "File "+forged.text+" does not exist")), Localization},
			{"failed failed", "Application " + app + " submitted by user ann to unknown queue: " + forged.text, BadQueue},
			{"killed killed", "Application " + app + " was killed by user ann with diagnostic message: " + forged.text, KilledByUser},
			{"finished failed", "User class threw exception: " + forged.text, ReportedFailure},
			{"finished succeeded", forged.text, Succeeded},
		} {
			if got := read(c.states, c.text).Cause; got != c.want {
				t.Errorf("%q gives %s, want %s", c.text, got, c.want)
			}
		}
		// A job's last message is all its own, so it can never blame a node or a queue.
		if got := read("finished failed", forged.text).Row(); got.Owner != Job {
			t.Errorf("the last message %q gives %s", forged.text, got.Cause)
		}
	}
}

func TestShorteningKeepsTheVerdictAndTheException(t *testing.T) {
	for name, log := range map[string]string{
		"short": "Exception: boom", "quoting a failure": stderr(9, "inner") + "Exception: boom", "long": strings.Repeat("é", 20_000) + "Exception: boom",
	} {
		got := Shorten(failed(exited(13, stamp+"Exception from container-launch.\n\n"+stderr(13, log)+stderr(13, log))))
		if ending := read("failed failed", got); ending.ExitCode != 13 || ending.Attempt != 2 || strings.Count(got, "boom") != 1 ||
			strings.Contains(got, CutMark) != (name == "long") || len(got) > 8<<10 || got != strings.ToValidUTF8(got, "") {
			t.Errorf("%s gives %s", name, got)
		}
	}
	if different := stderr(1, "one") + stderr(1, "two"); Shorten(different) != different {
		t.Errorf("got %s", Shorten(different))
	}
}
