package reply

// settingsField reads what a queue's entry says of its configuration.
func (d *decoder) settingsField(key []byte, queue *Queue) bool {
	settings := &queue.Settings
	switch string(key) {
	case "maxParallelApps":
		settings.MaxRunningApplications = d.count()
	case "maximumAllocation", "maxContainerAllocation":
		settings.MaximumAllocation = d.vector()
	case "orderingPolicyInfo":
		settings.Ordering = d.lowerCase()
	case "maxApplicationLifetime":
		settings.MaxLifetime = max(d.count().Value, 0)
	case "defaultApplicationLifetime":
		settings.DefaultLifetime = max(d.count().Value, 0)
	case "userLimitFactor":
		settings.UserLimitFactor = d.number()
	case "userLimit":
		settings.MinimumUserLimitPercent = d.number()
	case "defaultNodeLabelExpression":
		settings.DefaultLabel = d.Text()
	case "nodeLabels":
		for range d.List() {
			d.ChargeMemory(bytesPerResource)
			settings.Labels = append(settings.Labels, d.Text())
		}
	default:
		return false
	}
	return true
}

// partitionSettingsField is settingsField for the queue's entry for one partition.
func (d *decoder) partitionSettingsField(key []byte, capacity *Capacity) bool {
	settings := &capacity.Settings
	switch string(key) {
	case "weight":
		settings.Weight = d.number()
	case "maxAMLimitPercentage":
		settings.MaxAMPercent = d.number()
	case "configuredMinResource":
		settings.Amounts = d.vector()
	case "configuredMaxResource":
		settings.MaxAmounts = d.vector()
	case "queueCapacityVectorInfo":
		d.at("configuredCapacityVector", func() { settings.Vector = d.Text() })
	default:
		return false
	}
	return true
}
