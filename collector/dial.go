package collector

import "github.com/yarnexporter/yarn_exporter/internal/rm"

// Dial returns the default collectors for a ResourceManager, or for the members of one HA set.
// It makes no request until it is collected, and needs no closing.
func Dial(urls ...string) (*Collector, error) {
	provider, err := rm.New(rm.Config{URLs: urls, MaxDutyCycle: rm.DefaultMaxDutyCycle})
	if err != nil {
		return nil, err
	}
	return New(provider, Options{})
}
