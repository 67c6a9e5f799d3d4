package nodemanager

import "github.com/yarnexporter/yarn_exporter/internal/cluster"

// Unwrap implements cluster.Wrapper.
func (p *Provider) Unwrap() cluster.Provider { return p.inner }
