package reply

import (
	"io"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// DecodeSwitch reads the reply to /conf?name=KEY, for a setting that is true or false.
func DecodeSwitch(body io.Reader) (value cluster.Optional[bool], err error) {
	_, err = decodeMember(body, "property", func(d *decoder) {
		for key := range d.Object() {
			if string(key) == "value" {
				value = d.flag()
			}
		}
	})
	return value, err
}
