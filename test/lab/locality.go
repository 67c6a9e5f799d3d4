package lab

import (
	"context"
	"net/url"
	"strconv"

	"github.com/yarnexporter/yarn_exporter/internal/sim/scenario"
)

// RequestOn asks for containers that may start only at one location: a host, or a rack such as /default-rack.
// All scripted nodes are on one host. With yarn.scheduler.include-port-in-node-name, a node's id names it.
func (r *RM) RequestOn(ctx context.Context, application, location string, containers scenario.Containers) error {
	return r.send(ctx, "request", url.Values{
		"application": {application}, "count": {strconv.Itoa(containers.Count)}, "label": {containers.Label},
		"runs": {"0"}, "location": {location},
	}, containers.Resources)
}
