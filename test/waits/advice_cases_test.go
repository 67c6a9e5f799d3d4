//go:build integration

package waits

import (
	"slices"
)

func stuckAtMaximums() []stuck {
	return []stuck{
		{
			name: "ownMaximumAndThenTheUserLimit", settings: percentages(keys{"root.team.a.maximum-capacity": "25", "root.team.a.user-limit-factor": "3"}),
			nodes: roomy, waiter: asks("team.a", 10, size{4, 1}), want: "queue_max", remedy: "settings", binds: "root.team.a.user-limit-factor",
		},
		{
			name: "aParentsSettingBinds", settings: percentages(merged(noLimits, keys{"root.team.maximum-capacity": "40"})),
			nodes: roomy, waiter: asks("team.a", 10, size{4, 1}), want: "queue_max ancestor_max", remedy: "settings",
			binds: "root.team.maximum-capacity", spares: "root.team.a.maximum-capacity",
		},
		{
			name: "aSiblingFillsTheParent", settings: weights(merged(noLimits, keys{"root.team.maximum-capacity": "50"})), nodes: roomy,
			first: []placedJob{asks("team.b", 12, size{4, 1})}, waiter: asks("team.a", 2, size{4, 1}), want: "ancestor_max", remedy: "settings",
		},
		{
			name: "anOlderApplicationWouldTakeTheRoom", settings: percentages(merged(noLimits, keys{"root.team.a.maximum-capacity": "25"})), nodes: roomy,
			first: []placedJob{asks("team.a", 20, size{4, 1})}, waiter: asks("team.a", 1, size{4, 1}), want: "queue_max", remedy: "time",
		},
		{
			name: "maximumRoundsToNoGPU", settings: percentages(keys{"root.team.maximum-capacity": "40", "root.team.a.maximum-capacity": "30"}),
			nodes: roomy, waiter: asks("team.a", 2, size{1, 1, 1}), want: "zero_max", remedy: "settings", binds: "root.team.a.maximum-capacity",
		},
		{
			name: "amountsLeaveGPUsOut", settings: absolute(keys{"root.team.maximum-capacity": "[memory=32768,vcores=32]", "root.team.a.maximum-capacity": "[memory=8192,vcores=8]"}),
			nodes: roomy, waiter: asks("team.a", 3, size{4, 1, 2}), want: "zero_max", remedy: "settings", binds: "root.team.maximum-capacity",
		},
		{
			name: "aContainerOverTheMaximumInAmounts", settings: absolute(keys{"root.team.a.maximum-capacity": "[memory=8192,vcores=8]"}),
			nodes: roomy, waiter: asks("team.a", 1, size{12, 1}), want: "queue_max", remedy: "request", alternative: 1,
			binds: "root.team.a.maximum-capacity", spares: "root.team.maximum-capacity",
		},
		{
			name: "aContainerOverTheMaximum", settings: percentages(keys{"root.team.a.maximum-capacity": "25"}),
			nodes: roomy, waiter: asks("team.a", 1, size{20, 1}), want: "queue_max", remedy: "request", only: keys{},
		},
	}
}

func stuckOnLabels() []stuck {
	cpu, waiter := []size{{64, 64}}, asks("team.a", 3, size{2, 1, 1})
	shutOut := func(name string, settings keys, binds string) stuck {
		return stuck{name: name, settings: settings, nodes: cpu, labelled: roomy, waiter: waiter.labelled(), want: "zero_max", remedy: "settings", binds: binds}
	}
	// This comes first, since root never forgets a label.
	cases := []stuck{shutOut("nobodyHasTheLabel", percentages(nil), "root"+onX+"capacity")}
	cases = append(cases, shutOut("onlyTheLeafHasTheLabel", percentages(capacities("x", "", "100", "100", "")), "root.team"+onX+"capacity"))
	// Nothing that Hadoop publishes here tells the two queue modes apart.
	for _, legacy := range []string{"true", "false"} {
		amounts := absolute(capacities("x", "[memory=8192,vcores=8]", "[memory=8192,vcores=8]", "", "[memory=8192,vcores=8]"))
		amounts["legacy-queue-mode.enabled"] = legacy
		cases = append(cases, shutOut("noAmountsOnTheLabelWithLegacyMode="+legacy, amounts, "root.team"+onX+"capacity"))
	}
	for _, withGuarantee := range []stuck{
		shutOut("anotherQueueHasAllOfTheLabel", percentages(capacities("x", "", "100", "", "")), "root.other"+onX+"capacity"),
		shutOut("aSiblingHasAllOfTheParents", percentages(capacities("x", "30", "70", "", "100")), "root.team.b"+onX+"capacity"),
		shutOut("noWeightOnTheLabel", weights(capacities("x", "", "3w", "", "")), "root.team"+onX+"capacity"),
		shutOut("explicitZeros", percentages(merged(capacities("x", "0", "100", "0", "0"),
			keys{"root.team" + onX + "maximum-capacity": "0", "root.team.a" + onX + "maximum-capacity": "0"})), "root.other"+onX+"capacity"),
	} {
		// The first cure takes nobody's guarantee.
		maximumAlone := withGuarantee
		maximumAlone.binds, maximumAlone.spares = "root.team.a"+onX+"maximum-capacity", "root.other"+onX+"capacity"
		withGuarantee.name, withGuarantee.alternative = withGuarantee.name+"WithAGuarantee", 1
		cases = append(cases, maximumAlone, withGuarantee)
	}
	return append(cases, []stuck{
		{
			name: "aMaximumOfZeroBesideACapacity", settings: percentages(merged(capacities("x", "50", "50", "100", ""), keys{"root.team.a" + onX + "maximum-capacity": "0"})),
			nodes: cpu, labelled: roomy, waiter: waiter.labelled(), want: "zero_max", remedy: "settings",
			only: keys{"root.team.a" + onX + "maximum-capacity": "38"}, // 3 of 8 GPUs are 37.5%.
		},
		{
			name: "aGPULabelWithoutAGPU", settings: percentages(capacities("x", "", "100", "", "")), nodes: cpu, labelled: roomy,
			waiter: asks("team.a", 2, size{2, 1}).labelled(), want: "zero_max", remedy: "request", only: keys{},
		},
		{
			name: "theDefaultPartitionsNodeIsDown", settings: percentages(merged(capacities("x", "50", "50", "100", ""), noLimits)), nodes: []size{{2, 2}}, labelled: roomy,
			waiter: asks("team.a", 2, size{2, 1}), lost: 1, want: "resource_absent", remedy: "nodes",
		},
		{
			name: "aParentsMaximumOnTheLabel", settings: weights(merged(capacities("x", "1w", "3w", "1w", "1w"), noLimits, keys{"root.team" + onX + "maximum-capacity": "25"})),
			nodes: cpu, labelled: roomy, waiter: waiter.labelled(), want: "queue_max ancestor_max", remedy: "settings",
			binds: "root.team" + onX + "maximum-capacity", spares: "root.team.maximum-capacity",
		},
		{
			name: "forgottenLabel", settings: percentages(capacities("x", "50", "50", "100", "")), nodes: cpu, labelled: roomy,
			waiter: waiter, want: "resource_absent", remedy: "request", spares: "root.team.a" + onX + "capacity",
		},
		{
			name: "forgottenLabelThatTheQueueHasNoneOf", settings: weights(capacities("x", "", "2w", "", "")), nodes: cpu, labelled: roomy,
			waiter: waiter, want: "resource_absent", remedy: "request", binds: "root.team" + onX + "maximum-capacity",
		},
		{
			name:     "forgottenLabelThatTheQueueMayNotUse",
			settings: percentages(merged(capacities("x", "", "100", "", ""), keys{"root.team.accessible-node-labels": " "})),
			nodes:    cpu, labelled: roomy, waiter: waiter, want: "resource_absent", remedy: "request", binds: "root.team.accessible-node-labels",
		},
	}...)
}

func stuckAtLimits() []stuck {
	am := withAM("team.a", size{4, 1})
	oneAtATime := func(key string) stuck {
		return stuck{
			name: key, settings: percentages(keys{key: "1"}), nodes: roomy, first: []placedJob{am}, waiter: am,
			want: "app_limit", remedy: "settings", binds: key,
		}
	}
	return []stuck{
		oneAtATime("root.team.a.max-parallel-apps"), oneAtATime("root.team.max-parallel-apps"), oneAtATime("user.user.max-parallel-apps"),
		{
			name: "unmanagedAtTheLimitOnApplications", settings: percentages(keys{"root.team.a.max-parallel-apps": "1"}), nodes: roomy,
			first: []placedJob{asks("team.a", 1, size{1, 1})}, waiter: asks("team.a", 1, size{1, 1}), want: "app_limit", remedy: "settings",
		},
		{
			name: "amLimit", settings: percentages(nil), nodes: roomy, first: []placedJob{am}, waiter: am.by("Two"),
			want: "am_limit", remedy: "settings", binds: "root.team.a.maximum-am-resource-percent",
		},
		{
			name: "oneUsersAMLimit", settings: percentages(keys{"maximum-am-resource-percent": "0.5"}), nodes: roomy, first: []placedJob{am}, waiter: am,
			want: "am_limit", remedy: "settings", binds: "root.team.a.user-limit-factor", spares: "root.team.a.maximum-am-resource-percent",
		},
		{
			name: "amLimitOnALabel", settings: weights(merged(capacities("x", "1w", "1w", "1w", "1w"), keys{"root.team.a.default-node-label-expression": "x"})),
			nodes: roomy, labelled: roomy, first: []placedJob{am}, waiter: am, want: "am_limit", remedy: "settings",
			binds: "root.team.a" + onX + "maximum-am-resource-percent",
		},
		{
			name: "amLimitOfAGuaranteeWithoutAVCore", settings: percentages(nil), nodes: []size{{64, 8}}, first: []placedJob{am}, waiter: am.by("Two"),
			want: "am_limit", remedy: "settings", spares: "root.team.b.capacity",
		},
		{name: "userLimit", settings: percentages(nil), nodes: roomy, waiter: asks("team.a", 10, size{4, 1}), want: "user_limit", remedy: "settings"},
		{
			name: "userLimitOnALabel", settings: percentages(capacities("x", "50", "50", "50", "50")), nodes: []size{{256, 256}}, labelled: roomy,
			waiter: asks("team.a", 8, size{1, 1, 1}).labelled(), want: "user_limit", remedy: "settings", binds: "root.team.a.user-limit-factor",
		},
		{
			name: "userLimitBesideAFullLender", settings: percentages(nil), nodes: roomy, lent: []size{{2, 2}},
			waiter: asks("team.a", 10, size{4, 1}), want: "user_limit", remedy: "settings", binds: "root.team.a.user-limit-factor",
		},
		{
			name: "aUserOfLowWeight", settings: percentages(keys{"root.team.a.user-limit-factor": "4", "root.team.a.user-settings.user.weight": "0.25"}),
			nodes: roomy, waiter: asks("team.a", 10, size{4, 1}), want: "user_limit", remedy: "settings",
		},
		{
			name:     "usersShareTheLeaf",
			settings: percentages(merged(noLimits, keys{"root.team.a.minimum-user-limit-percent": "10", "maximum-am-resource-percent": "1"})), nodes: roomy,
			first: []placedJob{asks("team.a", 1, size{1, 1}).by("Two").on(-1)}, waiter: asks("team.a", 10, size{4, 1}),
			want: "user_limit", remedy: "settings", binds: "root.team.a.minimum-user-limit-percent",
		},
	}
}

// stuckInHadoopsArithmetic has waits that the limits' plain meaning does not account for.
func stuckInHadoopsArithmetic() []stuck {
	forgotItsLabel := asks("team.a", 1, size{1, 1, 1})
	return []stuck{
		{
			name: "behindWhatCanNeverStart", settings: percentages(merged(noLimits, keys{"maximum-am-resource-percent": "1"})), nodes: []size{{64, 64}}, labelled: roomy,
			first: []placedJob{forgotItsLabel}, waiter: asks("team.a", 1, size{1, 1}), want: "behind_other_work", remedy: "time",
		},
		{
			name: "aLimitAndWhatCanNeverStart", settings: percentages(nil), nodes: []size{{64, 64}}, labelled: roomy,
			first: []placedJob{forgotItsLabel}, waiter: withAM("team.a", size{8, 1}), want: "am_limit", remedy: "settings",
		},
		{
			name:     "unmanagedOnALabelWithoutAVCoreForItsAM",
			settings: percentages(merged(capacities("x", "50", "50", "50", "50"), noLimits)), nodes: []size{{64, 8}}, labelled: roomy,
			first: []placedJob{withAM("team.a", size{4, 1}).by("Two")}, waiter: asks("team.a", 2, size{4, 1}).labelled(),
			want: "am_limit", remedy: "settings", spares: "root.team.b.capacity",
		},
	}
}

// stuckForRoom holds under any scheduler that enforces every resource.
func stuckForRoom(settings keys) []stuck {
	two := []size{{16, 16, 4}, {16, 16, 4}}
	cases := []stuck{
		{name: "noNodeFits", nodes: []size{{8, 8, 4}, {64, 8}}, waiter: asks("team.a", 1, size{16, 1, 1}), want: "no_node_fits", remedy: "request"},
		{name: "full", nodes: two, first: []placedJob{asks("other", 2, size{1, 1, 4})}, waiter: asks("team.a", 1, size{1, 1, 1}), want: "partition_full", remedy: "time"},
		{name: "scattered", nodes: two, first: []placedJob{asks("other", 2, size{1, 1, 3})}, waiter: asks("team.a", 1, size{1, 1, 2}), want: "fragmented", remedy: "request"},
		{name: "busyHost", nodes: two, first: []placedJob{asks("other", 1, size{14, 1}).on(1)}, waiter: asks("team.a", 1, size{4, 1}).on(1), want: "locality", remedy: "request"},
		{name: "absentHost", nodes: two, waiter: asks("team.a", 1, size{4, 1}).on(-1), want: "locality", remedy: "request"},
		{name: "theLastGPUIsGone", nodes: []size{{8, 8, 1}, {8, 8}}, first: []placedJob{asks("other", 1, size{1, 1, 1})}, lost: 1, waiter: asks("team.a", 1, size{1, 1, 1}), want: "resource_absent", remedy: "nodes"},
	}
	for i := range cases {
		cases[i].settings = settings
	}
	return cases
}

// stuckInCreatedQueues adds parents, which no later refresh could take away.
func stuckInCreatedQueues() []stuck {
	const legacy, flexible = "root.legacy.leaf-queue-template.", "root.flexible.auto-queue-creation-v2.template."
	tree := func(more keys) keys {
		return weights(merged(more, keys{
			"root.queues": "team,other,legacy,flexible", "root.legacy.capacity": "1w", "root.flexible.capacity": "1w",
			"root.legacy.auto-create-child-queue.enabled": "true", legacy + "capacity": "50",
			"root.flexible.auto-queue-creation-v2.enabled": "true",
			"queue-mappings": "u:userOne:root.legacy.one,u:userTwo:root.legacy.two", "queue-mappings-override.enable": "true",
		}))
	}
	waiter := func(queue string) placedJob { return asks(queue, 6, size{4, 1}) }
	return []stuck{
		{
			name: "legacyTemplatesMaximum", settings: tree(keys{legacy + "maximum-capacity": "50", "root.legacy.maximum-capacity": "25", legacy + "user-limit-factor": "2"}),
			nodes: roomy, waiter: waiter("legacy.one").by("One"), want: "queue_max", remedy: "settings", binds: legacy + "maximum-capacity",
		},
		{
			name: "flexibleTemplatesMaximum", settings: tree(keys{flexible + "maximum-capacity": "20"}),
			nodes: roomy, waiter: waiter("flexible.one"), want: "queue_max", remedy: "settings", binds: "root.flexible.one.maximum-capacity",
		},
		{
			name: "legacyTemplateLacksTheLabel", settings: tree(capacities("x", "", "1w", "", "")),
			nodes: roomy, labelled: roomy, waiter: asks("legacy.two", 3, size{4, 1, 1}).by("Two").labelled(), want: "zero_max", remedy: "settings",
		},
		{
			name: "flexibleTemplateLacksTheLabel", settings: tree(capacities("x", "", "1w", "", "")),
			nodes: roomy, labelled: roomy, waiter: asks("flexible.two", 3, size{4, 1, 1}).labelled(), want: "zero_max", remedy: "settings",
		},
	}
}

func stuckUnderCapacity() []stuck {
	vectors := stuck{
		name: "capacityVectors", nodes: roomy, waiter: asks("team.a", 10, size{4, 1}), want: "queue_max", remedy: "settings",
		settings: merged(capacities("", "[memory=50%,vcores=2w,yarn.io/gpu=4]", "1w", "25", "1w"), noLimits,
			keys{"legacy-queue-mode.enabled": "false", "root.team.a.maximum-capacity": "[memory=12288,vcores=12,yarn.io/gpu=2]"}),
	}
	return slices.Concat(stuckOnLabels(), stuckAtMaximums(), stuckAtLimits(), stuckInHadoopsArithmetic(),
		stuckForRoom(percentages(noLimits)), []stuck{vectors})
}
