package reply

import (
	"bytes"

	"github.com/yarnexporter/yarn_exporter/internal/source/hadoophttp/jsonstream"
)

// A user names the queue of a rejected application, and any queue that is created on submission.
const (
	maxQueuePath  = 16 << 10
	maxQueueDepth = 512
)

func atPathLimit(length, depth int) bool { return length >= maxQueuePath || depth >= maxQueueDepth }

// queuePath reads an application's queue.
func (d *decoder) queuePath() string { return d.Keep(shortenPath(d.Bytes())) }

// shortenPath cuts each long part on its own, so that a path still starts with its parent's, and ends the path at the limit.
func shortenPath(path []byte) []byte {
	if len(path) < maxQueueDepth {
		return path
	}
	var short []byte
	depth := 0
	for part := range bytes.SplitSeq(path, []byte(".")) {
		short = append(short, jsonstream.PathPart(part)...)
		if atPathLimit(len(short), depth) {
			return short
		}
		short, depth = append(short, '.'), depth+1
	}
	return short[:len(short)-1]
}
