//nolint:gochecknoglobals // The tables are of patterns, which are compiled once and never changed.
package outcome

import (
	"regexp"
	"strings"
)

// Variant is one of the ways in which a cause comes about.
type Variant string

// The variants, in the order of their signs.
const (
	UnknownQueue     Variant = "unknown_queue"
	AmbiguousQueue   Variant = "ambiguous_queue"
	ParentQueue      Variant = "parent_queue"
	NoPlacement      Variant = "no_placement"
	NoAccess         Variant = "no_access"
	NotCreated       Variant = "not_created"
	NoResource       Variant = "no_resource"
	Reservation      Variant = "reservation"
	UserFull         Variant = "user_full"
	ClusterFull      Variant = "cluster_full"
	ReservationEnded Variant = "reservation_ended"
	QueueRemoved     Variant = "queue_removed"
	ClockSkew        Variant = "clock_skew"
	Truncated        Variant = "truncated"
	NoSpace          Variant = "no_space"
	MissingFile      Variant = "missing_file"
	ChangedFile      Variant = "changed_file"
	UnknownUser      Variant = "unknown_user"
	ForbiddenFile    Variant = "forbidden_file"
	Executors        Variant = "executors"
	Tasks            Variant = "tasks"
	OwnException     Variant = "own_exception"
	OwnExit          Variant = "own_exit"
	DisksFailed      Variant = "disks_failed"
	Opportunistic    Variant = "opportunistic"
	ExcessLogs       Variant = "excess_logs"
	Ordered          Variant = "ordered"
	NotRecovered     Variant = "not_recovered"
	NoDirectories    Variant = "no_directories"
)

// sign is a text that shows a cause.
type sign struct {
	cause   Cause
	variant Variant
	text    *regexp.Regexp
}

// begins matches at the start of a text, where no user's words can come first.
func begins(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`^(?:` + strings.ReplaceAll(pattern, "ID", `application_\w+`) + `)`)
}

// exception matches in the lines that say what went wrong, and not in the stacks below them.
func exception(pattern string) *regexp.Regexp {
	return regexp.MustCompile(`(?:^|\nCaused by: ).*(?:` + pattern + `)`)
}

const (
	denied      = `(?:org\.apache\.hadoop\.security\.AccessControlException: )?`
	submittedBy = `Application ID (?:submitted|submission) by user .*? to +`
)

// rejections are from the schedulers' addApplication, the queues' submitApplication and DelegationTokenRenewer.
// A submitter chooses the name of an unknown queue, so the texts that end with one come first.
var rejections = []sign{
	{BadQueue, UnknownQueue, begins(submittedBy + `unknown queue`)},
	{BadQueue, AmbiguousQueue, begins(submittedBy + `ambiguous queue`)},
	{BadQueue, ParentQueue, begins(submittedBy + `non-leaf queue|` + denied + `Cannot submit application to non-leaf queue`)},
	{BadQueue, NotCreated, begins(submittedBy + `(?:specified )?queue : |Auto created Leaf queue `)},
	{BadQueue, UnknownQueue, begins(`Reject application ID submitted by user .* with an (?:empty|illegal) queue name|Illegal (?:queue|node) name|` +
		`Could not find queue for application : `)},
	{BadQueue, NoPlacement, begins(`Reject application ID submitted by user .* rejected by placement rules|` +
		`Application rejected by queue placement policy|Error assigning app to (?:a )?queue|Unable to match app `)},
	{BadQueue, ParentQueue, begins(`.* is not a leaf queue$`)},
	{BadQueue, NoAccess, begins(denied + `User .* (?:does not have permission to submit ID|cannot submit applications) to queue`)},
	{BadQueue, NoResource, begins(`Cannot submit application ID to queue .* because it has zero amount of resource`)},
	{BadQueue, Reservation, begins(`Application:? ID submitted to a reservation `)},
	{QueueStopped, "", begins(denied + `Queue .* is STOPPED\. Cannot accept submission`)},
	{QueueFull, UserFull, begins(denied + `Queue .* already has \d+ applications from user `)},
	{QueueFull, "", begins(denied + `Queue .* already has \d+ applications`)},
	{QueueFull, ClusterFull, begins(`Maximum system application limit reached`)},
	{Token, "", begins(`(?:java\.io\.IOException: )?Failed to renew token`)},
}

// kills are from ClientRMService, RMAppLifetimeMonitor and the schedulers' recovery.
var kills = []sign{
	{KilledByUser, "", begins(`Application ID was killed by user |Application killed by user`)},
	{Lifetime, "", begins(`Application is killed by ResourceManager as it has exceeded the lifetime period|` +
		`Application killed due to exceeding its lifetime period`)},
	{Lifetime, ReservationEnded, begins(`Application killed due to expiry of reservation queue`)},
	{BadQueue, QueueRemoved, begins(`Application killed on recovery as it was submitted to queue`)},
}

// attemptFailures are those without an exit code, from RMAppAttemptImpl, AMLauncher, ClientRMService and BoundedAppender.
var attemptFailures = []sign{
	{AMTimeout, "", begins(`ApplicationMaster for attempt \w+ timed out`)},
	{LaunchFailed, ClockSkew, begins(`Error launching appattempt_\w+\. Got exception: .*\s*This token is expired`)},
	{LaunchFailed, "", begins(`Error launching appattempt_`)},
	{KilledByUser, "", begins(`Attempt failed by user`)},
	{Unknown, Truncated, begins(`Diagnostic messages truncated`)},
}

// aborts have the exit code -100, and are from SchedulerUtils.
var aborts = []sign{
	{NodeLost, "", begins(`Container released on a \*lost\* node`)},
	{LaunchFailed, "", begins(`Container expired since it was unused`)},
}

// localizations have the exit code -1000. Those that come with a file's name are first, as a user chose it.
var localizations = []sign{
	{Localization, ChangedFile, exception(` changed on src filesystem`)},
	{Localization, MissingFile, exception(`File does not exist: |File .* does not exist|No such file or directory: `)},
	{Localization, ForbiddenFile, exception(`Permission denied: user=|is not publicly accessible`)},
	{Localization, NoSpace, exception(`No space available in any of the local directories|No space left on device|` +
		`Could not find any valid local directory|Not able to initialize (?:user|app|app-log|distributed-cache) directories`)},
	{Localization, UnknownUser, regexp.MustCompile(`(?m)^(?:User \S+ not found|Requested user \S+ is (?:not whitelisted|banned))`)},
}

// tooLarge is from MapReduce's RMContainerAllocator, or is SchedulerUtils' exception as an ApplicationMaster passes it on.
var tooLarge = sign{TooLarge, "", begins(`(?:The required )?(?:MAP|REDUCE) capability (?:required )?is more than the supported max|` +
	`(?:Uncaught exception: )?org\.apache\.hadoop\.yarn\.exceptions\.InvalidResourceRequestException: Invalid resource request` +
	`.*(?:greater than maximum allowed allocation|> max configured)`)}

// lastWords are those of MapReduce and Spark. Whatever else a job says of itself, it has reported a failure.
var lastWords = []sign{
	tooLarge,
	{ReportedFailure, Executors, begins(`Max number of executor failures \(\d+\) reached`)},
	{ReportedFailure, Tasks, begins(`(?:Task failed task_\w+\s+)*Job failed as tasks failed`)},
	{ReportedFailure, OwnException, begins(`User class threw exception`)},
	{ReportedFailure, OwnExit, begins(`User application exited with (?:status )?-?\d+`)},
}

// lastWordsOfKilled are those of a job that was stopped through its ApplicationMaster.
var lastWordsOfKilled = []sign{
	tooLarge,
	{KilledByUser, "", begins(`Kill [Jj]ob (?:job_\w+ )?received from `)},
}
