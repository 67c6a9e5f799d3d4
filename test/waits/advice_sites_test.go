//go:build integration

package waits

// stuckAndHidden lets the exporter view no application, so it has only their sums and diagnostics.
func stuckAndHidden() []stuck {
	am, nodes := withAM("team.a", size{4, 1}), []size{{64, 2}}
	closed := func(more keys) keys { return closed(percentages(more)) }
	return []stuck{
		{name: "amLimit", settings: closed(nil), nodes: nodes, first: []placedJob{am}, waiter: am, want: "am_limit", remedy: "settings"},
		{name: "userLimit", settings: closed(nil), nodes: nodes, waiter: asks("team.a", 6, size{4, 1}), want: "user_limit", remedy: "settings"},
		{
			name: "maximum", settings: closed(merged(noLimits, keys{"root.team.a.maximum-capacity": "25"})), nodes: nodes,
			waiter: asks("team.a", 6, size{4, 1}), want: "queue_max", remedy: "settings",
		},
		{
			name: "appLimit", settings: closed(keys{"root.team.a.max-parallel-apps": "1"}), nodes: nodes,
			first: []placedJob{asks("team.a", 1, size{1, 1})}, waiter: am, want: "app_limit", remedy: "settings",
		},
		{
			name: "theYoungerOfTwoUnmanagedAtTheAMLimit", settings: closed(nil), nodes: nodes,
			first: []placedJob{asks("team.a", 1, size{1, 1}).labelled()}, waiter: asks("team.a", 1, size{1, 1}), want: "am_limit", remedy: "settings",
		},
		{
			name: "unmanagedAtTheAppLimit", settings: closed(keys{"root.team.a.max-parallel-apps": "1"}), nodes: nodes,
			first: []placedJob{am}, waiter: asks("team.a", 1, size{1, 1}), want: "app_limit", remedy: "settings",
		},
	}
}

func stuckUnderFair() []stuck {
	am := withAM("team.a", size{4, 1})
	oneAtATime := func(key string) stuck {
		return stuck{name: key, settings: keys{key: "1"}, nodes: roomy, first: []placedJob{am}, waiter: am, want: "app_limit", remedy: "settings", binds: key}
	}
	return append(stuckForRoom(keys{}),
		// Fair refuses a request for what a queue may have none of, so the maximum falls to 0 afterwards.
		stuck{
			name: "closedQueue", settings: keys{"root.team.a.maxResources": "4096 mb, 4 vcores"}, then: keys{"root.team.a.maxResources": "0 mb, 0 vcores"},
			nodes: roomy, waiter: asks("team.a", 3, size{4, 1}), want: "zero_max", remedy: "settings", binds: "root.team.a.maxResources",
		},
		stuck{
			name: "defaultLimitOnApplications", settings: keys{"allocations.queueMaxAppsDefault": "1"}, nodes: roomy,
			first: []placedJob{am}, waiter: am, want: "app_limit", remedy: "settings", binds: "root.team.maxRunningApps",
		},
		stuck{
			name: "createdQueue", settings: keys{"root.team.maxChildResources": "8192 mb, 8 vcores"}, nodes: roomy,
			waiter: asks("team.created", 3, size{4, 1}), want: "queue_max", remedy: "settings", binds: "root.team.created.maxResources",
		},
		stuck{
			name: "hiddenAtTheAMLimit", settings: keys{fairACL: " ", "root.team.a.maxAMShare": "0.1"}, nodes: roomy,
			first: []placedJob{am}, waiter: am, want: "am_limit", remedy: "settings",
		},
		stuck{
			name: "hiddenAtTheLimitOnApplications", settings: keys{fairACL: " ", "root.team.a.maxRunningApps": "1"}, nodes: roomy,
			first: []placedJob{am}, waiter: am, want: "app_limit", remedy: "settings",
		},
		stuck{
			name: "hiddenAtTheMaximum", settings: keys{fairACL: " ", "root.team.a.maxResources": "8192 mb, 8 vcores"}, nodes: roomy,
			waiter: asks("team.a", 6, size{4, 1}), want: "queue_max", remedy: "settings",
		},
		stuck{
			name: "placeTakenByWorkThatCannotStart", settings: keys{"root.team.maxRunningApps": "1"}, nodes: roomy,
			first: []placedJob{asks("team.b", 1, size{1, 1}).on(-1)}, waiter: asks("team.a", 1, size{1, 1}), want: "app_limit", remedy: "settings",
		},
		stuck{
			name: "noAMShareAndTheUsersLimit", settings: keys{"root.team.a.maxAMShare": "-1", "user.user.maxRunningApps": "1"}, nodes: roomy,
			first: []placedJob{withAM("other", size{4, 1})}, waiter: am, want: "app_limit", remedy: "settings", only: keys{"user.user.maxRunningApps": "2"},
		},
		stuck{
			name: "unmanagedAtTheUsersLimit", settings: keys{"user.user.maxRunningApps": "1"}, nodes: roomy, first: []placedJob{am},
			waiter: asks("team.a", 2, size{1, 1}), want: "unknown", remedy: "unknown", alternative: 1, only: keys{"user.user.maxRunningApps": "2"},
		},
		// The AM is over half of the leaf's steady share of 16 GiB, but not of the 32 GiB that it gets beside one busy queue.
		stuck{
			name: "anAMShareThatWillNotBind", settings: keys{"user.user.maxRunningApps": "1"}, nodes: roomy,
			first: []placedJob{withAM("other", size{4, 1})}, waiter: withAM("team.a", size{12, 1}),
			want: "app_limit", remedy: "settings", only: keys{"user.user.maxRunningApps": "2"},
		},
		stuck{
			name: "placeTakenAndTheAMOverItsShare", settings: keys{"root.team.maxRunningApps": "1"}, nodes: []size{{8, 8}},
			first: []placedJob{asks("team.b", 1, size{1, 1})}, waiter: withAM("team.a", size{6, 1}),
			want: "app_limit", remedy: "settings", binds: "root.team.a.maxAMShare",
		},
		oneAtATime("root.team.a.maxRunningApps"), oneAtATime("root.team.maxRunningApps"), oneAtATime("user.user.maxRunningApps"),
		stuck{
			name: "ownMaximum", settings: keys{"root.team.a.maxResources": "memory-mb=65536, vcores=64, yarn.io/gpu=3"}, nodes: roomy,
			waiter: asks("team.a", 3, size{1, 1, 2}), want: "queue_max", remedy: "settings",
			only: keys{"root.team.a.maxResources": "memory-mb=65536, vcores=64, yarn.io/gpu=6"},
		},
		stuck{
			name: "parentsMaximum", settings: keys{"root.team.maxResources": "50% memory, 10% cpu"}, nodes: roomy,
			first: []placedJob{asks("team.b", 1, size{1, 5})}, waiter: asks("team.a", 2, size{1, 2}),
			want: "ancestor_max", remedy: "settings", binds: "root.team.maxResources", spares: "root.team.a.maxResources",
		},
		stuck{
			name: "amLimit", settings: keys{"root.team.a.maxAMShare": "0.1"}, nodes: roomy, first: []placedJob{am}, waiter: am,
			want: "am_limit", remedy: "settings", binds: "root.team.a.maxAMShare",
		},
		stuck{
			name: "fullIsNoAMLimit", settings: keys{}, nodes: []size{{64, 8}}, first: []placedJob{asks("other", 8, size{1, 1})}, waiter: am,
			want: "partition_full", remedy: "time",
		},
	)
}

// stuckBesidePreemption has root.other holding all of a partition.
func stuckBesidePreemption() []stuck {
	cpu, hog, waiter := []size{{64, 64}}, asks("other", 8, size{8, 8, 1}), asks("team.a", 2, size{8, 8, 1})
	shutOut := stuck{
		name: "aMaximumAlonePreemptsNothing", settings: percentages(merged(capacities("x", "", "100", "", ""), noLimits)), nodes: cpu, labelled: roomy,
		first: []placedJob{hog.labelled()}, waiter: waiter.labelled(), want: "zero_max partition_full", remedy: "settings", spares: "root.other" + onX + "capacity",
	}
	withGuarantee := shutOut
	withGuarantee.name, withGuarantee.alternative, withGuarantee.spares, withGuarantee.preempts = "aGuaranteePreempts", 1, "", "root.other"
	return []stuck{
		shutOut, withGuarantee,
		{
			name: "aLimitHoldsAQueueBelowItsGuarantee", settings: percentages(merged(noLimits, keys{"root.team.a.max-parallel-apps": "0"})), nodes: roomy,
			first: []placedJob{hog}, waiter: asks("team.a", 1, size{4, 4}), want: "app_limit partition_full", remedy: "settings", preempts: "root.other",
		},
		{
			name: "amounts", settings: absolute(keys{"root.team.a.maximum-capacity": "[memory=8192,vcores=8]"}),
			nodes: roomy, waiter: asks("team.a", 3, size{4, 1}), want: "queue_max user_limit", remedy: "settings",
		},
		{
			name:     "aListOfLabels",
			settings: percentages(merged(capacities("x", "", "100", "", ""), keys{"root.team.accessible-node-labels": lenderLabel})),
			nodes:    cpu, labelled: roomy, waiter: waiter, want: "resource_absent", remedy: "request", binds: "root.team.accessible-node-labels",
		},
	}
}
