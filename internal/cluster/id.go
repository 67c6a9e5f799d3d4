package cluster

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ApplicationID is application_EPOCH_NUMBER as its two numbers. Ledgers store it in this form.
type ApplicationID [2]int64

// ParseApplicationID returns the zero ID and false for any other text.
func ParseApplicationID(text string) (ApplicationID, bool) {
	numbers, prefixed := strings.CutPrefix(text, "application_")
	first, second, _ := strings.Cut(numbers, "_")
	epoch, epochErr := strconv.ParseUint(first, 10, 63)
	number, numberErr := strconv.ParseUint(second, 10, 31)
	if !prefixed || epochErr != nil || numberErr != nil {
		return ApplicationID{}, false
	}
	return ApplicationID{int64(epoch), int64(number)}, true
}

// embeddedID is an ID in a line of text or in an address, but not in the path of a queue.
// The other kinds have their application's numbers in them.
var embeddedID = regexp.MustCompile(`(?:^|[^\w.-]|%2[Ff])(?:application_(\d+)|` +
	`(?:appattempt|container(?:_e\d+)?|job|task|attempt|dag|vertex)_(0|\d{10,}))_(\d+)(?:$|[^0-9A-Za-z-])`)

// FindApplicationID returns the application that a text names: by its ID, by that of an attempt, a container, a job or
// a task, or by an address with one of those.
func FindApplicationID(text string) (string, bool) {
	found := embeddedID.FindStringSubmatch(text)
	if found == nil {
		return "", false
	}
	id, ok := ParseApplicationID("application_" + found[1] + found[2] + "_" + found[3])
	return id.String(), ok
}

// Epoch is when the ResourceManager that issued the ID became active, in milliseconds since 1970.
func (id ApplicationID) Epoch() int64 { return id[0] }

// Number counts from 1 in each epoch.
func (id ApplicationID) Number() int64 { return id[1] }

// Compare puts IDs in the order in which they were issued.
func (id ApplicationID) Compare(other ApplicationID) int { return slices.Compare(id[:], other[:]) }

func (id ApplicationID) String() string { return fmt.Sprintf("application_%d_%04d", id[0], id[1]) }

// CompareApplicationIDs is Compare for texts, whose number outgrows its four digits.
func CompareApplicationIDs(a, b string) int {
	idA, _ := ParseApplicationID(a)
	idB, _ := ParseApplicationID(b)
	return cmp.Or(idA.Compare(idB), cmp.Compare(a, b))
}

// AttemptID names an application's attempt, of which the first is 1.
func AttemptID(application string, attempt int64) string {
	return fmt.Sprintf("appattempt_%s_%06d", strings.TrimPrefix(application, "application_"), attempt)
}
