package outcome

import (
	"regexp"
	"strconv"
	"strings"
)

// Ending is what the states and the diagnostics of an ended application show.
type Ending struct {
	Cause Cause
	// Variant tells apart endings of one cause that need different advice. It can be empty.
	Variant Variant
	// ExitCode is that of the last ApplicationMaster's container, if Exited.
	ExitCode int
	Exited   bool
	// Attempt is the number of the last attempt, or 0 if the text has none.
	Attempt int
	// Message is the diagnostics without Hadoop's wrapping.
	Message string
}

var (
	// failedAttempt is from RMAppImpl.getAppAttemptFailedDiagnostics.
	failedAttempt = regexp.MustCompile(`^(?:Application application_\w+ failed \d+ times(?: in previous \d+ milliseconds)?` +
		`(?: \(global limit =\d+; local limit is =\d+\))?|Unmanaged application application_\w+ failed) due to `)
	// exitedMaster is from RMAppAttemptImpl.getAMContainerCrashedDiagnostics.
	exitedMaster  = regexp.MustCompile(`^AM Container for appattempt_\w+ exited with +exitCode: (-?\d{1,10})\s*`)
	attemptNumber = regexp.MustCompile(`^[A-Za-z ]+ appattempt_\d+_\d+_(\d{1,9})\b`)
	// pointer is what Hadoop puts after the node's text, or before it up to 2.7.
	pointer = regexp.MustCompile(`For more detailed output, check (?:the )?application tracking page: ?\S* ?Then,? ` +
		`click on links to logs of each attempt\.\s*`)
	// usersPart is where the node's text goes on with the container's own output or command line.
	usersPart = regexp.MustCompile(`Last \d+ bytes of |Dump of the process-tree|Shell (?:error )?output: |Exception message: `)
	// noDirectory is LinuxContainerExecutor's report of container-executor's own failure, which comes before any log.
	noDirectory = regexp.MustCompile(`^.*Exception from container-launch\.\nContainer id: \w+\nExit code: \d+\n` +
		`(?:Exception message: Launch container failed\nShell error output|Exception message): (?:Could not|Can't) create `)
	// memoryLine is from ContainersMonitorImpl.formatErrorMessage.
	memoryLine = regexp.MustCompile(`(?im)^(?:\[[\d :.-]+\] ?)?Container \[pid=\w+,containerID=\w+\] is running ` +
		`(?:-?\d+B )?beyond (?:the ')?(physical|virtual)'? memory limit`)
)

const recovered = "Attempt recovered after RM restart"

// Read takes Hadoop's state and final status in lower case. The cause is empty if the application has not ended.
//
// Hadoop calls every node lost that it stops using. Only the list of nodes can turn NodeLost into NodeUnhealthy.
func Read(state, finalStatus, diagnostics string) Ending {
	text := strings.TrimSpace(strings.TrimPrefix(diagnostics, recovered))
	switch {
	case state != "finished" && state != "failed" && state != "killed":
		return Ending{Message: text}
	case finalStatus == "succeeded" || finalStatus == "ended":
		return Ending{Cause: Succeeded, Message: text}
	case state == "killed":
		return match(kills, text, Unknown)
	case state == "finished" && finalStatus == "failed":
		return match(lastWords, text, ReportedFailure)
	case state == "finished" && finalStatus == "killed":
		return match(lastWordsOfKilled, text, Unknown)
	case state == "finished":
		return Ending{Cause: Unknown, Message: text}
	}
	if wrapper := failedAttempt.FindString(text); wrapper != "" {
		return readAttempt(strings.TrimSuffix(text[len(wrapper):], ". Failing the application."))
	}
	return match(rejections, text, Unknown)
}

// ReadAttempt reads the diagnostics of one failed attempt, which its HTML page has.
func ReadAttempt(diagnostics string) Ending { return readAttempt(strings.TrimSpace(diagnostics)) }

func readAttempt(text string) Ending {
	text = strings.TrimPrefix(text, recovered)
	ending := match(attemptFailures, text, Unknown)
	if exited := exitedMaster.FindStringSubmatch(text); exited != nil {
		code, _ := strconv.Atoi(exited[1])
		message := pointer.ReplaceAllString(text[len(exited[0]):], "")
		message = strings.TrimPrefix(strings.TrimPrefix(message, "Failing this attempt."), "Diagnostics:")
		ending = readExit(code, strings.TrimSpace(message))
		ending.ExitCode, ending.Exited = code, true
	}
	if number := attemptNumber.FindStringSubmatch(text); number != nil {
		ending.Attempt, _ = strconv.Atoi(number[1])
	}
	return ending
}

// readExit goes by the codes of ContainerExitStatus and of the shell. The text of a memory kill also says "Exit code is 143".
func readExit(code int, message string) Ending {
	ending, nodesPart := Ending{Cause: ExitCode, Message: message}, usersPart.Split(message, 2)[0]
	switch code {
	case 0:
		ending.Cause = NotUnregistered
	case 127:
		ending.Cause = CommandNotFound
	case 137, 143:
		ending.Cause = Signal
		if line := memoryLine.FindStringSubmatch(nodesPart); line != nil {
			ending.Cause = PhysicalMemory
			if strings.EqualFold(line[1], "virtual") {
				ending.Cause = VirtualMemory
			}
		}
	case 154:
		// A NodeManager gives this code to a container that it cannot find again. One that it launched has exited so itself.
		if !strings.Contains(nodesPart, "Exception from container-launch") {
			ending.Variant = NotRecovered
		}
	case 35, 36, 37:
		if noDirectory.MatchString(message) {
			ending.Variant = NoDirectories
		}
	case -1:
		ending.Cause = LaunchFailed
	case -100:
		return match(aborts, message, Unknown)
	case -101:
		ending.Cause, ending.Variant = NodeUnhealthy, DisksFailed
	case -102:
		ending.Cause = Preempted
	case -103:
		ending.Cause = VirtualMemory
	case -104:
		ending.Cause = PhysicalMemory
	case -105, -107:
		ending.Cause = Unknown
	case -106:
		ending.Cause, ending.Variant = Unknown, Ordered
	case -108:
		ending.Cause, ending.Variant = Preempted, Opportunistic
	case -109:
		ending.Cause, ending.Variant = Unknown, ExcessLogs
	case -1000:
		return match(localizations, message, Localization)
	}
	return ending
}

// match returns the ending of the first sign that the text has.
func match(signs []sign, text string, otherwise Cause) Ending {
	for _, s := range signs {
		if s.text.MatchString(text) {
			return Ending{Cause: s.cause, Variant: s.variant, Message: text}
		}
	}
	return Ending{Cause: otherwise, Message: text}
}
