package reply

import (
	"encoding/xml"
	"io"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// DecodeStore reads what /conf says of the one key that names the store.
func DecodeStore(body io.Reader) (store cluster.Store, err error) {
	_, err = newDecoder(body).decodeMember("property", func(d *decoder) {
		for key := range d.Object() {
			if string(key) == "value" {
				store = cluster.Store(d.Text())
			}
		}
	})
	if err != nil {
		return "", err
	}
	return store, nil
}

// DecodeStoreVersion reads the XML of /scheduler-conf/version. A store's version starts at 1, and each change adds 1.
func DecodeStoreVersion(body io.Reader) (int64, error) {
	var info struct {
		Version int64 `xml:"versionID"`
	}
	err := xml.NewDecoder(io.LimitReader(body, 1<<10)).Decode(&info)
	return info.Version, err
}
