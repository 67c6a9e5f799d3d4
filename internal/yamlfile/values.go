package yamlfile

import (
	"errors"
	"strconv"
	"time"

	"github.com/prometheus/common/model"
)

// MaxTime is the longest time that a file can give. It keeps sums of times from overflowing.
const MaxTime = 10 * 365 * 24 * time.Hour

// Time is a duration in Prometheus's notation.
type Time struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
func (t *Time) UnmarshalText(text []byte) error {
	value, err := model.ParseDuration(string(text))
	if t.Duration = time.Duration(value); err != nil || t.Duration > MaxTime {
		return errors.New("use a time of up to 10y, such as 500ms, 90s, 1h30m or 7d")
	}
	return nil
}

// Span is a Time that cannot be 0.
type Span Time

// UnmarshalText implements encoding.TextUnmarshaler.
func (s *Span) UnmarshalText(text []byte) error {
	err := (*Time)(s).UnmarshalText(text)
	if err == nil && s.Duration == 0 {
		return errors.New("use a time that is longer than 0")
	}
	return err
}

// Flag is true or false, in quotes or not.
type Flag bool

// UnmarshalText implements encoding.TextUnmarshaler.
func (f *Flag) UnmarshalText(text []byte) error {
	value, err := strconv.ParseBool(string(text))
	if *f = Flag(value); err != nil {
		return errors.New("use true or false")
	}
	return nil
}

// Version is the value of the key "version", which Read checks before all else.
type Version struct{}

// UnmarshalText implements encoding.TextUnmarshaler.
func (*Version) UnmarshalText([]byte) error { return nil }

// MarshalYAML writes the version that this release reads.
func (Version) MarshalYAML() (any, error) { return strconv.Atoi(version) }
