package capacityconf

import "github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"

// reader reads the settings of the scheduler and of its queues.
type reader struct{ hadoopconf.Reader }

func newReader(properties *hadoopconf.Properties, problems *hadoopconf.Problems, asked map[string]bool) reader {
	return reader{hadoopconf.Reader{Properties: properties, Problems: problems, Home: hadoopconf.CapacityFile,
		Asked: asked}}
}

// quiet returns a reader that reports no problem and notes no key.
func quiet(properties *hadoopconf.Properties) reader {
	return newReader(properties, &hadoopconf.Problems{}, nil)
}

// apart returns a reader that collects problems of its own.
func (r reader) apart() reader {
	r.Problems = &hadoopconf.Problems{}
	return r
}

// unnoted returns a reader for the keys that are only validated, and so count as unread.
func (r reader) unnoted() reader {
	r.Asked = nil
	return r
}
