package fair

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

// rule is a <rule> of the placement policy.
type rule struct {
	at   hadoopconf.Property
	name string
	// terminal is true if no application gets past the rule.
	terminal bool
}

// checkPlacement follows QueuePlacementPolicy.fromXml and updateRuleSet.
func (r *review) checkPlacement(placement *hadoopconf.Element) {
	if placement.Empty {
		r.Refuse(at(placement, ""), "bad-placement", "The placement policy is empty.", "Add rules, or remove it.")
		return
	}
	errorsBefore := len(r.Errors)
	var rules []rule
	for _, e := range r.ruleElements(placement) {
		rules = append(rules, r.readRule(e))
	}
	if len(rules) == 0 {
		r.Warn(at(placement, ""), "no-effect", "The placement policy has no <rule>, so it places no application.",
			"Add rules, or remove it.")
		return
	}
	for _, name := range [...]string{"user-as-default-queue", "allow-undeclared-pools"} {
		if p := r.Read(prefix + name); p.IsSet() {
			r.Warn(p, "no-effect", "Hadoop ignores this key, because the allocation file has a <queuePlacementPolicy>.",
				`Use the rules' create="false" and a default rule instead, and remove the key.`)
		}
	}
	if len(r.Errors) > errorsBefore {
		return
	}
	migrating := r.Boolean(r.Read(prefix+"migration.mode"), false) &&
		r.Boolean(r.Read(prefix+"no-terminal-rule.check"), false)
	last := len(rules) - 1
	first := slices.IndexFunc(rules, func(rule rule) bool { return rule.terminal })
	if first >= 0 && first < last && !migrating {
		r.Refuse(rules[first].at, "bad-placement",
			fmt.Sprintf("The rule %s takes every application, so those after it can never be reached.", rules[first].name),
			`Remove the rules after it. A rule that creates queues lets applications pass with create="false".`)
	} else if !rules[last].terminal {
		r.Refuse(rules[last].at, "bad-placement", "An application can get past the last rule without a queue.",
			`End with <rule name="default"/> or <rule name="reject"/>.`)
	}
}

func (r *review) ruleElements(parent *hadoopconf.Element) []*hadoopconf.Element {
	var rules []*hadoopconf.Element
	for _, e := range parent.Children {
		if strings.EqualFold(e.Name, "rule") {
			rules = append(rules, e)
		} else {
			r.warnOfUnknownElement(e, "queuePlacementPolicy", []string{"rule"})
		}
	}
	return rules
}

// readRule reads a rule with the nested one that gives its queue's parent.
func (r *review) readRule(e *hadoopconf.Element) rule {
	own, nested := r.parseRule(e), r.ruleElements(e)
	if len(nested) == 0 {
		if own.name == "nestedUserQueue" {
			r.Refuse(own.at, "bad-placement", "nestedUserQueue needs a rule for the parent queue.",
				`Put one inside it, such as <rule name="primaryGroup"/>.`)
		}
		r.checkDefaultQueue(e, own, false)
		return own
	}
	last := nested[len(nested)-1]
	for _, earlier := range nested[:len(nested)-1] {
		r.warnOfOverride(at(earlier, "queuePlacementPolicy"), last.Line)
	}
	parent := r.parseRule(last)
	switch {
	case slices.Contains([]string{"default", "specified", "reject"}, own.name):
		r.Refuse(own.at, "bad-placement", fmt.Sprintf("The rule %s cannot contain another.", own.name),
			"Close it with /> before the next rule.")
	case parent.name == "reject" || parent.name == "nestedUserQueue" || parent.name == own.name ||
		(parent.name == "user" && own.name == "nestedUserQueue"):
		r.Refuse(parent.at, "bad-placement", fmt.Sprintf("%s cannot give the parent queue for %s.", parent.name, own.name),
			"Nest another kind of rule, such as primaryGroup or default.")
	default:
		r.checkDefaultQueue(last, parent, true)
	}
	own.terminal = own.terminal && parent.terminal
	return own
}

func (r *review) parseRule(e *hadoopconf.Element) rule {
	parsed := rule{at: at(e, "queuePlacementPolicy"), name: e.Attributes["name"]}
	create := strings.ToLower(cmp.Or(e.Attributes["create"], "true"))
	if create != "true" && create != "false" {
		r.Warn(parsed.at, "ignored-value", fmt.Sprintf("Hadoop takes create=%q for false.", e.Attributes["create"]),
			"Write true or false.")
	}
	switch parsed.name {
	case "user", "primaryGroup", "nestedUserQueue", "default":
		parsed.terminal = create == "true"
	case "reject":
		parsed.terminal = true
	case "specified", "secondaryGroupExistingQueue":
	default:
		r.Refuse(parsed.at, "bad-placement", fmt.Sprintf("Hadoop has no rule named %q.", parsed.name),
			"Use specified, user, primaryGroup, secondaryGroupExistingQueue, nestedUserQueue, default or reject.")
	}
	return parsed
}

// checkDefaultQueue finds a default rule whose queue is of the wrong kind.
func (r *review) checkDefaultQueue(e *hadoopconf.Element, own rule, wantParent bool) {
	path := cmp.Or(e.Attributes["queue"], "default")
	if path != "root" && !strings.HasPrefix(path, "root.") {
		path = "root." + path
	}
	switch q := r.byPath[path]; {
	case own.name != "default" || q == nil || q.isParent == wantParent:
	case wantParent:
		r.Warn(own.at, "rejects-submissions", path+" is a leaf, so no queue can be placed under it.",
			`Give the queue type="parent".`)
	default:
		r.Warn(own.at, "rejects-submissions", path+" is a parent, so every application that reaches this rule is rejected.",
			`Name a leaf with queue="...".`)
	}
}
