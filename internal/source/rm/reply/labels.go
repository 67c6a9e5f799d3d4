package reply

import (
	"io"
	"unsafe"

	"github.com/yarnexporter/yarn_exporter/internal/cluster"
)

// Labels is the reply to /ws/v1/cluster/get-node-labels. It does not list the default partition.
type Labels struct {
	Header
	Partitions []cluster.Partition
}

// DecodeLabels reads the reply to /ws/v1/cluster/get-node-labels.
func DecodeLabels(body io.Reader) (*Labels, error) {
	var labels Labels
	add := func(d *decoder, label cluster.Partition) {
		if label.Name != "" {
			d.ChargeMemory(int(unsafe.Sizeof(label)))
			labels.Partitions = append(labels.Partitions, label)
		}
	}
	// With no labels the reply is {} or null, so no member is required.
	header, err := newDecoder(body).decode("", func(d *decoder, key []byte) bool {
		switch string(key) {
		case "nodeLabelInfo":
			for range d.List() {
				add(d, d.label())
			}
		case "nodeLabelsInfo":
			for range d.WrappedList("nodeLabelInfo") {
				add(d, d.label())
			}
		case "nodeLabels":
			// Before 2.8 a label was only a name, and always exclusive.
			for range d.List() {
				add(d, cluster.Partition{Name: d.Text(), Exclusive: cluster.Some(true)})
			}
		default:
			return false
		}
		return true
	})
	labels.Header = header
	return ifWhole(&labels, err)
}

func (d *decoder) label() (label cluster.Partition) {
	for key := range d.Object() {
		switch string(key) {
		case "name":
			label.Name = d.Text()
		case "exclusivity":
			label.Exclusive = d.flag()
		case "partitionInfo":
			// Despite its name, this is the partition's size.
			d.at("resourceAvailable", func() { label.Capacity = d.vector() })
		}
	}
	return label
}
