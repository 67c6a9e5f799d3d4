package story

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
	"github.com/yarnexporter/yarn_exporter/internal/diagnose/outcome"
)

// Outcome is how an application ended, and what to do about it.
type Outcome struct {
	Cause outcome.Cause `json:"cause"`
	Kind  outcome.Kind  `json:"kind"`
	// Owner is whose trouble it is.
	Owner    outcome.Owner `json:"owner,omitempty"`
	Summary  string        `json:"summary"`
	Advice   string        `json:"advice"`
	ExitCode *int          `json:"exit_code,omitempty"`
	// Node had the last ApplicationMaster. NodeState and HealthReport are as they are now.
	Node         string            `json:"node,omitempty"`
	NodeState    cluster.NodeState `json:"node_state,omitempty"`
	HealthReport string            `json:"health_report,omitempty"`
	LogsURL      string            `json:"logs_url,omitempty"`
	LogsCommand  string            `json:"logs_command,omitempty"`
	// LogsNote says why the command may find nothing.
	LogsNote string `json:"logs_note,omitempty"`
}

// Outcome is nil until the application has ended.
func (j *Job) Outcome() *Outcome {
	if !j.Account.Ended() {
		return nil
	}
	ending := j.ending()
	o := j.describe(ending, j.Account.AMNode)
	o.Kind = o.Cause.KindIn(j.State, j.Account.FinalStatus)
	if o.Kind == outcome.KindRejected {
		return o
	}
	if o.Cause == outcome.Unknown && ending.Variant == "" {
		j.describeUnknown(o)
	}
	switch last := j.lastAttempt(); {
	case last < 2 || o.Cause == outcome.Succeeded:
	case o.Kind == outcome.KindKilled:
		o.Advice += fmt.Sprintf(" Attempt %d had already failed, so look at that too.", last-1)
	default:
		o.Advice += fmt.Sprintf(" This is the cause of attempt %d. That of an earlier one can differ.", last)
	}
	j.addLogs(o)
	return o
}

// ending takes the cause that was told when the application ended, and the details from its diagnostics.
func (j *Job) ending() outcome.Ending {
	ending := outcome.Read(j.State, j.Account.FinalStatus, j.Account.Diagnostics)
	cause := cmp.Or(j.Account.Cause, ending.Cause)
	// The node may have recovered since, or have become unhealthy only after the ledger's reading.
	if cause == outcome.NodeLost && j.Recorded != nil && j.Recorded.Cause == outcome.NodeUnhealthy {
		cause = outcome.NodeUnhealthy
	}
	if cause != ending.Cause {
		ending.Cause, ending.Variant = cause, ""
	}
	return ending
}

// describe puts the ending of the application, or of one attempt, into words.
func (j *Job) describe(ending outcome.Ending, nodeID string) *Outcome {
	node := j.Snapshot.Node(nodeID)
	if ending.Cause == outcome.NodeLost && node != nil && node.State == cluster.NodeUnhealthy {
		ending.Cause = outcome.NodeUnhealthy
	}
	row := ending.Row()
	o := &Outcome{Cause: row.Cause, Kind: row.Kind, Owner: row.Owner, Summary: row.Summary, Advice: row.Advice, Node: nodeID}
	if ending.Exited {
		o.ExitCode = &ending.ExitCode
	}
	if node != nil {
		o.NodeState = node.State
	}
	if o.NodeState == cluster.NodeUnhealthy {
		o.HealthReport = HealthReport(node)
	}
	switch row.Cause {
	case outcome.ExitCode, outcome.Signal, outcome.CommandNotFound:
		j.describeExit(o, ending)
	case outcome.PhysicalMemory, outcome.VirtualMemory:
		j.describeMemory(o, ending)
	case outcome.NodeLost, outcome.NodeUnhealthy:
		describeNode(o, node)
	case outcome.Localization:
		if ending.Variant != outcome.UnknownUser {
			j.quote(o, rootCause.FindStringSubmatch(ending.Message))
		}
	case outcome.ReportedFailure:
		describeLastWords(o, ending)
	case outcome.KilledByUser:
		j.describeKill(o, ending)
	default:
		j.describeQueue(o, ending)
	}
	return o
}

var (
	// rootCause is the last exception of a chain, or else the first line.
	rootCause = regexp.MustCompile(`^(?:(?s:.*)\nCaused by: |\[[\d :.-]+\] ?)?(.+)`)
	// killer leaves out a principal's host and realm, which MapReduce gives.
	killer    = regexp.MustCompile(`^(?:Application \w+ was killed by user (\S+)|Kill [Jj]ob (?:\w+ )?received from ([^\s/@]+))`)
	ownNumber = regexp.MustCompile(`^(?:Max number of executor failures \(|User application exited with (?:status )?)(-?\d{1,9})\b`)
	javaFrame = regexp.MustCompile(`(?m)(?:^\t(?:at |\.\.\. \d+ more).*\n?)+`)
)

// quote adds a match's first group to the summary, where users' text may be shown.
func (j *Job) quote(o *Outcome, match []string) {
	const most = 200
	if !j.ShowText || match == nil {
		return
	}
	text := fmt.Sprintf("%.*s", most, match[1])
	if text != match[1] {
		text += " " + outcome.CutMark
	}
	o.Summary = fmt.Sprintf("%s (%s).", strings.TrimSuffix(o.Summary, "."), strings.TrimSuffix(text, "."))
}

// Diagnostics is Hadoop's text, less the stacks of Hadoop's own code. Those of the job's code stay.
func (j *Job) Diagnostics() string {
	if cause := j.Account.Cause; cause == outcome.Localization || cause == outcome.LaunchFailed || cause == outcome.Token {
		return javaFrame.ReplaceAllString(j.Account.Diagnostics, "\t[... stack cut ...]\n")
	}
	return j.Account.Diagnostics
}

func describeNode(o *Outcome, node *cluster.Node) {
	switch {
	case o.NodeState == cluster.NodeUnhealthy:
		o.Summary = fmt.Sprintf("The node of its ApplicationMaster is UNHEALTHY: %s.", o.HealthReport)
		o.Advice = NodeAdvice(node) + " Then run the job again."
	case o.Cause == outcome.NodeUnhealthy || o.NodeState == cluster.NodeLost:
	case o.NodeState == cluster.NodeRunning || node == nil:
		o.Summary = "The node of its ApplicationMaster was lost, or unhealthy for a while. Hadoop says the same of both."
	default:
		o.Summary = fmt.Sprintf("The node of its ApplicationMaster left the cluster, and is %s now.", strings.ToUpper(string(node.State)))
	}
}

func describeLastWords(o *Outcome, ending outcome.Ending) {
	switch number := ownNumber.FindStringSubmatch(ending.Message); {
	case number == nil:
	case ending.Variant == outcome.Executors:
		o.Summary = fmt.Sprintf("The job gave up by itself after %s executor failures.", number[1])
	case ending.Variant == outcome.OwnExit:
		code, _ := strconv.Atoi(number[1])
		o.Summary, o.ExitCode = fmt.Sprintf("The job's own code exited with code %d.", code), &code
	}
}

func (j *Job) describeKill(o *Outcome, ending outcome.Ending) {
	match := killer.FindStringSubmatch(ending.Message)
	if match == nil || j.User == "" {
		return
	}
	user := match[1] + match[2]
	if user == j.User {
		o.Summary = "Its owner killed it."
		return
	}
	o.Summary = "A user other than its owner killed it."
	j.quote(o, []string{match[0], user})
}

// describeUnknown says what is known all the same.
func (j *Job) describeUnknown(o *Outcome) {
	switch {
	case j.onlyDays():
		o.Summary = "The ledger does not have its cause."
	case j.State == "finished" && o.Kind == outcome.KindKilled:
		o.Summary = "The job itself reported that it was stopped, and Hadoop does not show by whom."
		o.Advice = "Most likely somebody cancelled it with its own client. Read its logs."
	case j.State == "failed" && j.neverRan() && j.Account.Diagnostics != "":
		o.Summary = "It never had an ApplicationMaster, so most likely it was rejected at submission."
		o.Advice = "Hadoop's diagnostics have the reason. Search the ResourceManager's log for its ID too."
	}
}

// Fact is a line of an outcome. Link is true if its text is an address.
type Fact struct {
	Name, Text string
	Link, Code bool
}

// Facts are what follows the summary, in the order in which it is shown.
func (o *Outcome) Facts() (facts []Fact) {
	add := func(fact Fact) {
		if fact.Text != "" {
			facts = append(facts, fact)
		}
	}
	if o.Cause != outcome.Succeeded {
		trouble := map[outcome.Owner]string{outcome.Job: "the job's", outcome.Queue: "the queue's", outcome.Node: "a node's"}
		add(Fact{Name: "Cause", Text: string(o.Cause), Code: true})
		add(Fact{Name: "Whose trouble", Text: cmp.Or(trouble[o.Owner], "not shown")})
		add(Fact{Name: "What to do", Text: o.Advice})
	}
	if o.ExitCode != nil {
		add(Fact{Name: "Exit code", Text: fmt.Sprint(*o.ExitCode)})
	}
	node := o.Node
	if o.NodeState != "" {
		node += ", now " + strings.ToUpper(string(o.NodeState))
	}
	if o.HealthReport != "" && o.Cause != outcome.NodeUnhealthy {
		node += ": " + o.HealthReport
	}
	add(Fact{Name: "Node", Text: node})
	add(Fact{Name: "Logs", Text: o.LogsURL, Link: true})
	add(Fact{Name: "All logs", Text: o.LogsCommand, Code: true})
	add(Fact{Name: "Note", Text: o.LogsNote})
	return facts
}
