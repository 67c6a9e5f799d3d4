package hadoopconf

import (
	"fmt"
	"slices"
	"strings"
)

// ACLsKey switches ACLs on.
const ACLsKey = "yarn.acl.enable"

// AllowsEveryone reports whether an AccessControlList has * for its users or its groups.
func AllowsEveryone(acl string) bool {
	users, groups, _ := strings.Cut(acl, " ")
	return Trim(users) == "*" || Trim(groups) == "*"
}

// CheckACL warns of an AccessControlList that Hadoop reads otherwise than it looks. Hadoop refuses none.
func (p *Problems) CheckACL(acl Property) {
	users, groups, _ := strings.Cut(acl.Value, " ")
	switch {
	case AllowsEveryone(acl.Value):
	case strings.HasSuffix(users, ",") && Trim(groups) != "":
		p.Warn(acl, "bad-acl", fmt.Sprintf("The first space ends the users, so Hadoop takes %q for groups.",
			Trim(groups)), "Write user1,user2 group1,group2, with no space after a comma.")
	case slices.Contains(TrimmedList(users+","+groups), "*"):
		p.Warn(acl, "bad-acl", "Within a list, * is only a name and allows nobody.", "Write * alone, or remove it.")
	}
}
