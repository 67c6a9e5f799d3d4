package explain

import (
	"fmt"
	"html"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
)

// command returns the shell command that makes some settings in a mutable configuration store.
func (v *leafView) command(settings []Setting) string {
	var queues, global []string
	byQueue := map[string][]string{}
	for _, s := range settings {
		// yarn schedulerconf splits its argument at these, and from Hadoop 3.4 on has an escape for the comma alone.
		if text := s.Key + s.Value; strings.ContainsAny(text, `=;:\`) || strings.Contains(text, ",") && !v.publishesAppLimits() {
			return v.curlCommand(settings)
		}
		escaped := strings.NewReplacer(",", `\,`).Replace
		if s.path == "" {
			global = append(global, escaped(s.Key+"="+s.Value))
			continue
		}
		queues = appendNew(queues, s.path)
		byQueue[s.path] = append(byQueue[s.path], escaped(strings.TrimPrefix(s.Key, capacity.Prefix+s.path+".")+"="+s.Value))
	}
	for i, path := range queues {
		queues[i] = path + ":" + strings.Join(byQueue[path], ",")
	}
	command := "yarn schedulerconf"
	if len(queues) > 0 {
		command += " -update " + shellQuoted(strings.Join(queues, ";"))
	}
	if len(global) > 0 {
		command += " -global " + shellQuoted(strings.Join(global, ","))
	}
	return command
}

// curlCommand sends what yarn schedulerconf would, for settings that it cannot take, such as amounts.
func (v *leafView) curlCommand(settings []Setting) string {
	var body strings.Builder
	for _, s := range settings {
		fmt.Fprintf(&body, "<entry><key>%s</key><value>%s</value></entry>", html.EscapeString(s.Key), html.EscapeString(s.Value))
	}
	var address string
	for _, manager := range v.ResourceManagers {
		if manager.Active {
			address = manager.Scheme + "://" + manager.Address
		}
	}
	return "curl --negotiate -u : -X PUT -H 'Content-Type: application/xml' -d " +
		shellQuoted("<sched-conf><global-updates>"+body.String()+"</global-updates></sched-conf>") + " " +
		shellQuoted(address+"/ws/v1/cluster/scheduler-conf?user.name=") + `"$(id -un)"`
}

func shellQuoted(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }
