package rules

import (
	"cmp"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// printed is a rule in Prometheus's format.
type printed struct {
	Record      string            `yaml:"record,omitempty"`
	Alert       string            `yaml:"alert,omitempty"`
	Expr        string            `yaml:"expr"`
	For         string            `yaml:"for,omitempty"`
	Labels      map[string]string `yaml:"labels,omitempty"`
	Annotations annotations       `yaml:"annotations,omitempty"`
}

type annotations struct {
	Summary     string `yaml:"summary"`
	Description string `yaml:"description"`
	Reason      string `yaml:"reason,omitempty"`
	Runbook     string `yaml:"runbook_url"`
	Status      string `yaml:"status_url,omitempty"`
	Dashboard   string `yaml:"dashboard_url"`
}

type printedGroup struct {
	Name     string    `yaml:"name"`
	Interval string    `yaml:"interval,omitempty"`
	Rules    []printed `yaml:"rules"`
}

// reason is an annotation: as a label, each change of it would start the "for" again.
const reason = `{{ with printf "yarn_queue_wait_reason_info{cluster=%q, queue=%q, partition=~%q}" $labels.cluster $labels.queue (or $labels.partition ".+") | query }}` +
	`{{ first . | label "reason" }}{{ with first . | label "limiting_resource" }} ({{ . }}){{ end }}{{ else }}none found{{ end }}`

// Print writes a rule file.
func Print(to io.Writer, groups []Group, settings Settings) error {
	list := &yaml.Node{Kind: yaml.SequenceNode}
	for _, group := range groups {
		node, err := settings.encode(group)
		if err != nil {
			return err
		}
		list.Content = append(list.Content, node)
	}
	encoder := yaml.NewEncoder(to)
	encoder.SetIndent(2)
	return cmp.Or(encoder.Encode(&yaml.Node{
		Kind:        yaml.MappingNode,
		HeadComment: "Printed by `yarn_exporter rules`. To change a time, a link or the job's name, give that command a settings file.",
		Content:     []*yaml.Node{{Kind: yaml.ScalarNode, Value: "groups"}, list},
	}), encoder.Close())
}

// encode puts the notes above the group and its rules.
func (s *Settings) encode(group Group) (*yaml.Node, error) {
	enabled := slices.DeleteFunc(slices.Clone(group.Rules), func(r Rule) bool { return !bool(s.override(r.Alert).Enabled.Or(true)) })
	out := printedGroup{Name: group.Name, Interval: group.Interval}
	for _, rule := range enabled {
		out.Rules = append(out.Rules, s.apply(rule))
	}
	node := &yaml.Node{}
	if err := node.Encode(out); err != nil {
		return nil, err
	}
	node.HeadComment = strings.TrimSpace(group.Note)
	for i, rule := range node.Content[len(node.Content)-1].Content {
		rule.HeadComment = strings.TrimSpace(enabled[i].Note)
	}
	return node, nil
}

func (s *Settings) apply(rule Rule) printed {
	out := printed{Record: rule.Record, Alert: rule.Alert, Expr: s.expression(rule.Expr)}
	if rule.Condition != "" {
		out.Labels = map[string]string{"condition": rule.Condition}
	}
	if rule.Alert == "" {
		return out
	}
	own := s.override(rule.Alert)
	out.For = string(own.For.Or(duration(rule.For)))
	out.Labels = map[string]string{"severity": own.Severity.Or(rule.Severity)}
	out.Annotations = s.Links.Value.annotate(rule)
	return out
}

// expression makes the same replacements as the chart's _rules.tpl.
func (s *Settings) expression(expr string) string {
	expr = strings.ReplaceAll(expr, `job="yarn"`, "job="+strconv.Quote(s.Job.Or("yarn")))
	const replicas = "without (instance, pod"
	for _, label := range slices.Backward(s.ReplicaLabels.Value) {
		expr = strings.ReplaceAll(expr, replicas, replicas+", "+string(label.Value))
	}
	for name, alert := range s.Alerts.Value {
		if number := alert.Value.Threshold; number.Given() {
			expr = regexp.MustCompile(`[\d.]+( # threshold of `+name.Value+`)`).ReplaceAllString(expr, strconv.FormatFloat(float64(number.Value), 'g', -1, 64)+"$1")
		}
	}
	return expr
}

func (l links) annotate(rule Rule) annotations {
	base := func(given field[link], shipped link) string {
		return strings.TrimSuffix(string(given.Or(shipped)), "/")
	}
	out := annotations{
		Summary: rule.Summary, Description: rule.Description,
		Runbook: base(l.Runbook, "docs/runbooks") + "/" + rule.Alert + ".md",
	}
	const (
		cluster   = "?var-cluster={{ urlquery $labels.cluster }}"
		partition = "{{ with $labels.partition }}&var-partition={{ urlquery . }}{{ end }}"
	)
	dashboards := base(l.Dashboard, "http://localhost:3000") + "/d/"
	switch rule.About {
	case Health:
		out.Dashboard = dashboards + "yarn-health" + cluster
	case Partition:
		out.Dashboard = dashboards + "yarn-overview" + cluster + partition
	case Wait, Queue, Failures:
		out.Dashboard = dashboards + "yarn-queue" + cluster + `&var-queue={{ urlquery (or $labels.queue "root") }}` + partition
		out.Status = base(l.Status, "http://localhost:9459") + `/{{ with $labels.queue }}queue/{{ urlquery . | reReplaceAll "[+]" "%20" }}{{ end }}`
	}
	if rule.About == Wait {
		out.Reason = reason
	}
	if rule.About == Failures {
		out.Status += "#failures"
	}
	return out
}
