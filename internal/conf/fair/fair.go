// Package fair reviews the Fair Scheduler's configuration: what a ResourceManager of release 3.4.2 refuses in it,
// and what it accepts but operators regret.
package fair

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/yarnexporter/yarn_exporter/internal/conf/hadoopconf"
	"github.com/yarnexporter/yarn_exporter/internal/resource"
)

const prefix = "yarn.scheduler.fair."

// review holds a configuration while it is read.
type review struct {
	hadoopconf.Reader
	types  resource.Types
	syntax resourceSyntax
	// largest is the cluster's maximum allocation.
	largest resource.Vector

	// top has the last of each element that the allocation file gives for all queues.
	top map[string]hadoopconf.Property
	// queues are in the order of the file, from root.
	queues []*queue
	byPath map[string]*queue
	// pathBytes adds up the paths, each of which repeats its parent's.
	pathBytes int
	// defaultPolicy and defaultMax are for the queues that have none of their own.
	defaultPolicy policy
	defaultMax    *resources
}

// Review checks the scheduler's settings and its allocation file, on a cluster with the given resource types and
// maximum allocation. It fails only if that file cannot be read or is not XML.
func Review(site *hadoopconf.Properties, types resource.Types, largest resource.Vector) (*hadoopconf.Problems, error) {
	r := &review{
		Reader: hadoopconf.Reader{Properties: site, Problems: &hadoopconf.Problems{}, Home: hadoopconf.YarnSiteFile},
		types:  types, largest: largest, syntax: newResourceSyntax(), defaultPolicy: fairShare,
		top: map[string]hadoopconf.Property{}, byPath: map[string]*queue{},
	}
	r.checkSettings()
	allocations, err := r.loadAllocations()
	if err != nil {
		return nil, err
	}
	if allocations != nil {
		r.readAllocations(allocations)
	}
	return r.Problems, nil
}

// loadAllocations returns nil if there is no file to review.
// It follows AllocationFileLoaderService.getAllocationFile.
func (r *review) loadAllocations() (*hadoopconf.Element, error) {
	setting := r.Read(prefix + "allocation.file")
	location := hadoopconf.FairFile
	if setting.IsSet() {
		location = setting.Value
	}
	parts := regexp.MustCompile(`(?s)^(?:([^:/]*):(?://[^/]*)?)?(.*)$`).FindStringSubmatch(location)
	scheme, target := strings.ToLower(parts[1]), parts[2]
	if !slices.Contains([]string{"", "file", "hdfs", "s3a", "viewfs"}, scheme) || (scheme != "" && !path.IsAbs(target)) {
		r.Refuse(setting, "bad-value", fmt.Sprintf("Hadoop cannot load allocations from %q.", location),
			"Write a path, or a URL of file, hdfs, s3a or viewfs with an absolute path.")
		return nil, nil
	}
	_, _, hasVariable := hadoopconf.FirstVariable(target)
	elsewhere := hasVariable || (scheme != "" && scheme != "file")
	if elsewhere {
		target = path.Base(target)
	}
	name, content, err := r.ReadNamed(target)
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case missing && elsewhere:
		r.Warn(setting, "missing-file", "The allocation file cannot be read from here.",
			fmt.Sprintf("Copy it to %s to have it checked.", name))
		r.Skip("The queues and placement rules in " + location + ".")
		return nil, nil
	case missing && !path.IsAbs(target):
		r.Warn(setting, "missing-file",
			fmt.Sprintf("There is no %q here. Without it Hadoop starts with no configured queues or limits.", target),
			"Put the allocation file in this directory, or correct the key. Spaces around the name count.")
		r.Skip("An allocation file elsewhere on the ResourceManager's class path.")
		return nil, nil
	case missing:
		return nil, fmt.Errorf("%s:%d: the ResourceManager does not start without %s, which does not exist here: "+
			"correct the key, or copy the file to %s", setting.File, setting.Line, target, r.Path(path.Base(target)))
	case err != nil:
		return nil, err
	case elsewhere || (path.IsAbs(target) && name != target):
		r.Skip(fmt.Sprintf("That the ResourceManager finds %s at %s.", name, location))
	}
	return hadoopconf.ParseElements(name, content)
}
