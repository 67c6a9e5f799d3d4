package reply

import (
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// decodeProperty reads the reply to /conf?name=KEY.
func decodeProperty[V any](body io.Reader, read func(*decoder) V) (value V, err error) {
	_, err = newDecoder(body).decodeMember("property", func(d *decoder) {
		d.at("value", func() { value = read(d) })
	})
	return value, err
}

// DecodeSwitch reads a setting that is true or false.
func DecodeSwitch(body io.Reader) (cluster.Optional[bool], error) {
	return decodeProperty(body, (*decoder).flag)
}

// DecodeDuration reads a setting that is a time. Without a unit it is in milliseconds.
func DecodeDuration(body io.Reader) (time.Duration, error) {
	text, err := decodeProperty(body, (*decoder).lowerCase)
	if err != nil {
		return 0, err
	}
	text = strings.TrimSpace(text)
	if days, ok := strings.CutSuffix(text, "d"); ok {
		duration, err := time.ParseDuration(days + "h")
		return 24 * duration, err
	}
	if _, err := strconv.Atoi(text); err == nil {
		text += "ms"
	}
	return time.ParseDuration(text)
}
