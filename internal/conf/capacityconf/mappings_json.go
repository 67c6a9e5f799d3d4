package capacityconf

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
)

// jsonObject keeps its members' names as written, since Jackson minds their case.
type jsonObject map[string]json.RawMessage

// checkJSONMappings follows CapacitySchedulerConfiguration.parseJSONMappingRules.
func (c *Config) checkJSONMappings(r reader, byName queuesByName) {
	inline, file := r.Read(capacity.Prefix+"mapping-rule-json"), r.Read(capacity.Prefix+"mapping-rule-json-file")
	if inline.IsSet() {
		r.warnOfNoEffect(file, "The rules in "+inline.Key+" go first.")
		c.checkJSONRules(r, inline, strings.NewReader(inline.Value), byName)
		return
	}
	if !file.IsSet() {
		return
	}
	// A relative path starts at the ResourceManager's working directory, which is not known here.
	name, content, err := r.ReadNamed(hadoopconf.Trim(file.Value))
	switch {
	case errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission):
		r.Warn(file, "missing-file", "The file cannot be read here. The ResourceManager does not start without it.",
			fmt.Sprintf("Copy it to %s to have it checked.", r.Path(path.Base(hadoopconf.Trim(file.Value)))))
		r.Skip("The mapping rules in " + hadoopconf.Trim(file.Value) + ".")
	case err != nil:
		r.Refuse(file, "bad-mapping", fmt.Sprintf("The rules cannot be read: %v.", err), "Name a JSON file.")
	default:
		if name != hadoopconf.Trim(file.Value) {
			r.Skip(fmt.Sprintf("That the ResourceManager finds %s at %s.", name, hadoopconf.Trim(file.Value)))
		}
		text := transform.NewReader(bytes.NewReader(content), unicode.BOMOverride(transform.Nop))
		c.checkJSONRules(r, file, text, byName)
	}
}

// checkJSONRules follows MappingRuleCreator.getMappingRules. Like Jackson, it does not look past the first value.
func (c *Config) checkJSONRules(r reader, at hadoopconf.Property, text io.Reader, byName queuesByName) {
	const fix = `Write {"rules": [{"type": "user", "matches": "*", "policy": "user", "parentQueue": "root.users"}]}.`
	var top jsonObject
	if err := json.NewDecoder(text).Decode(&top); err != nil || top == nil {
		message := "The rules are not a JSON object."
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			message = fmt.Sprintf("The rules are not JSON: %v, at byte %d.", syntax, syntax.Offset)
		}
		r.Refuse(at, "bad-mapping", message, fix)
		return
	}
	if top["rules"] == nil {
		r.Warn(at, "no-effect", `The object has no "rules", so nothing is mapped.`, fix)
		return
	}
	var rules []jsonObject
	if err := json.Unmarshal(top["rules"], &rules); err != nil || rules == nil {
		r.Refuse(at, "bad-mapping", `"rules" is not a list of objects.`, fix)
		return
	}
	members := []string{"type", "matches", "policy", "parentQueue", "customPlacement", "value", "fallbackResult", "create"}
	for i, rule := range rules {
		target, err := rule.target()
		if err != nil {
			r.Refuse(at, "bad-mapping", fmt.Sprintf("Rule %d: %v.", i+1, err), "Correct the rule, or remove it.")
		} else if fault := c.targetFault(target, byName); fault != "" {
			r.Refuse(at, "bad-mapping", fmt.Sprintf("Rule %d places applications at %q, and so %s.", i+1, target, fault),
				"Name a leaf, or a parent as parentQueue, by its full path.")
		}
		for _, name := range slices.Sorted(maps.Keys(rule)) {
			if !slices.Contains(members, name) {
				r.Warn(at, "unknown-key", fmt.Sprintf("Rule %d has %q, which Hadoop ignores.", i+1, name),
					"Use only "+strings.Join(members, ", ")+".")
			}
		}
	}
}

// text returns a member as Jackson reads a string, which a number or a boolean may stand for. It is nil if absent.
func (o jsonObject) text(name string) (*string, error) {
	raw := o[name]
	switch {
	case raw == nil || string(raw) == "null":
		return nil, nil
	case raw[0] == '{' || raw[0] == '[':
		return nil, fmt.Errorf("%q is not a string", name)
	case raw[0] != '"':
		return new(string(raw)), nil
	}
	var text *string
	err := json.Unmarshal(raw, &text)
	return text, err
}

// choice returns a member that must be one of some words, which are apart by spaces, or "" if it is absent.
func (o jsonObject) choice(name, choices string) (string, error) {
	text, err := o.text(name)
	if text == nil {
		return "", err
	}
	if !slices.Contains(strings.Fields(choices), *text) {
		return "", fmt.Errorf("%q is %q, and not one of %s", name, *text, strings.Join(strings.Fields(choices), ", "))
	}
	return *text, nil
}

// target validates a rule, and returns the path at which it places applications.
func (o jsonObject) target() (string, error) {
	kind, kindErr := o.choice("type", "user group application")
	policy, policyErr := o.choice("policy", `specified reject defaultQueue user primaryGroup primaryGroupUser
		secondaryGroup secondaryGroupUser applicationName setDefaultQueue custom`)
	_, fallbackErr := o.choice("fallbackResult", "skip reject placeDefault")
	matches, matchesErr := o.text("matches")
	parent, parentErr := o.text("parentQueue")
	custom, customErr := o.text("customPlacement")
	value, valueErr := o.text("value")
	if err := cmp.Or(kindErr, policyErr, fallbackErr, matchesErr, parentErr, customErr, valueErr); err != nil {
		return "", err
	}
	switch {
	case kind == "" || policy == "" || matches == nil || *matches == "":
		return "", errors.New(`it needs "type", "matches" and "policy"`)
	case !o.isBoolean("create"):
		return "", errors.New(`"create" is neither true nor false`)
	case kind == "group" && *matches == "*":
		return "", errors.New(`"*" matches users, but not groups`)
	case policy == "setDefaultQueue" && value == nil:
		return "", errors.New(`the policy setDefaultQueue needs "value"`)
	case policy == "custom" && custom == nil:
		return "", errors.New(`the policy custom needs "customPlacement"`)
	case policy == "custom":
		return *custom, nil
	}
	variables, takesParent := map[string]string{
		"user": "%user", "applicationName": "%application",
		"primaryGroup": "%primary_group", "primaryGroupUser": "%primary_group.%user",
		"secondaryGroup": "%secondary_group", "secondaryGroupUser": "%secondary_group.%user",
	}[policy]
	if !takesParent || parent == nil {
		// The queue is not known until an application comes.
		return "%specified", nil
	}
	return *parent + "." + variables, nil
}

// isBoolean reports whether Jackson reads a member as a Boolean, or it is absent.
func (o jsonObject) isBoolean(name string) bool {
	text, err := o.text(name)
	if text == nil {
		return err == nil
	}
	return isInt(string(o[name])) ||
		slices.Contains([]string{"", "null", "true", "True", "TRUE", "false", "False", "FALSE"}, hadoopconf.Trim(*text))
}
