package check

import (
	"fmt"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/capacity"
	"github.com/yarnexporter/yarn_exporter/internal/conf/capacityconf"
	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/limits"
)

const (
	legacyTemplate   = limits.LeafQueueTemplate + "."
	legacyCreation   = "auto-create-child-queue."
	flexibleCreation = "auto-queue-creation-v2."
)

// checkPlacesOfSettings finds the keys that are spelt right, but that Hadoop does not read where they stand.
func (r *review) checkPlacesOfSettings() {
	for _, key := range [...]string{capacityconf.SchedulerKey, capacityconf.StoreKey, capacityconf.MonitorsKey,
		capacityconf.PoliciesKey, capacityconf.TypesKey, hadoopconf.MinimumMemoryKey, hadoopconf.MinimumVCoresKey} {
		if p := r.config.Lookup(key); p.Value != r.config.Site().Lookup(key).Value {
			r.warn(p, "no-effect", "The scheduler does not take this setting from this file.",
				"Move it to "+hadoopconf.YarnSiteFile+".")
		}
	}
	for _, p := range r.config.Keys(capacity.Prefix + "root.") {
		q, words := r.queueOf(strings.Split(p.Key, ".")[4:])
		r.checkPlace(p, q, strings.Join(words, "."))
	}
}

func (r *review) checkPlace(p hadoopconf.Property, q *capacity.Queue, setting string) {
	switch setting {
	case limits.UserLimitFactor, limits.MinimumUserLimitPercent, "maximum-applications", limits.MaximumAMResourcePercent,
		"default-application-priority", "acl_application_max_priority", "ordering-policy.fair.enable-size-based-weight":
		if q.Leaf {
			return
		}
		fix := "Set it on each leaf."
		switch q.Creation {
		case capacity.LegacyCreation:
			fix = "For auto-created leaves, write " + legacyTemplate + setting + "."
		case capacity.FlexibleCreation:
			fix = "Set it on each leaf. For auto-created ones, write " + flexibleCreation + "leaf-template." + setting + "."
		case capacity.NoCreation:
		}
		r.warnOfKey(cause{"no-effect", setting}, p,
			fmt.Sprintf("%s does nothing on the parent %s, and its children do not inherit it.", setting, q.Path), fix)
	default:
		for start, creation := range map[string]capacity.Creation{
			legacyTemplate: capacity.LegacyCreation, flexibleCreation + "template.": capacity.FlexibleCreation,
			flexibleCreation + "leaf-template.":   capacity.FlexibleCreation,
			flexibleCreation + "parent-template.": capacity.FlexibleCreation,
		} {
			if strings.HasPrefix(setting, start) && q.Creation != creation {
				r.warnOfUnusedTemplate(p, q, creation)
			}
		}
	}
}

func (r *review) warnOfUnusedTemplate(p hadoopconf.Property, q *capacity.Queue, creation capacity.Creation) {
	enabled := flexibleCreation + "enabled"
	if creation == capacity.LegacyCreation {
		enabled = legacyCreation + "enabled"
	}
	r.warnOfKey(cause{"no-effect", q.Path + enabled}, p,
		fmt.Sprintf("%s does not create queues from this template.", q.Path),
		fmt.Sprintf("Set %s%s.%s to true, or remove the template.", capacity.Prefix, q.Path, enabled))
}
