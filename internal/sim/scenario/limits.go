package scenario

import (
	"fmt"
	"math"

	"github.com/yarnexporter/yarn_exporter/internal/yamlfile"
)

// The limits keep a slip of the finger from filling memory or overflowing a sum.
const (
	maxLabels     = 10_000
	maxNodes      = 100_000
	maxCount      = 100_000
	maxContainers = 1_000_000
	maxAmount     = 1 << 42
	// maxRepeatedBytes limits the names that a count or a recurrence repeats.
	maxRepeatedBytes = 1024
	// maxPlayed is several minutes of work.
	maxPlayed = 100_000_000

	// MaxRequests and MaxRunning limit the requests and the containers that exist at one time.
	MaxRequests = 1_000_000
	MaxRunning  = 2_000_000
	// MaxPending is the most that Hadoop counts in one request.
	MaxPending = math.MaxInt32
)

// format has room for a capture of maxNodes nodes with MaxRunning containers of 100,000 applications.
func format() yamlfile.Format {
	return yamlfile.Format{Name: "scenario", MaxBytes: 256 << 20, MaxWords: 8_000_000}
}

// CheckLength refuses a scenario that would take too long to play to its end. It can still be played in real time.
func (s *Scenario) CheckLength() error {
	played := 0.0
	for _, step := range s.Steps {
		times := float64(max(step.Count, 1))
		if step.Every != 0 {
			end := s.Duration
			if step.Until != 0 {
				end = min(end, step.Until)
			}
			times *= float64((end-step.At)/step.Every + 1)
		}
		if played += times * float64(weight(step.Action)); played > maxPlayed {
			return step.Position.Wrap(fmt.Errorf("with its counts and repeats, this step takes the scenario past the "+
				"limit of %d requests and changes of nodes", maxPlayed))
		}
	}
	return nil
}

func weight(action Action) int {
	switch action := action.(type) {
	case Submit:
		return max(len(action.Requests), 1)
	case Mark:
		return len(action.Nodes)
	case Relabel:
		return len(action.Nodes)
	}
	return 1
}

// checkSize refuses a state whose text Read would refuse as too large.
func (s *State) checkSize(text []byte) error {
	containers := 0
	for _, app := range s.Applications {
		for _, set := range app.Containers {
			containers += len(set.Running) + len(set.Reserved)
		}
	}
	if len(s.Labels) > maxLabels || len(s.Nodes) > maxNodes || containers > MaxRunning {
		return fmt.Errorf("%d labels, %d nodes and %d containers, where the limits are %d, %d and %d",
			len(s.Labels), len(s.Nodes), containers, maxLabels, maxNodes, MaxRunning)
	}
	return format().CheckSize(text)
}
