package lab

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// StoreKey is the key of YarnSite that gives a ResourceManager a mutable store, such as "memory".
const StoreKey = "yarn.scheduler.configuration.store.class"

// SchedulerConf runs Hadoop's own yarn schedulerconf against the ResourceManager, with the arguments that follow
// those two words. The error has Hadoop's refusal.
func (r *RM) SchedulerConf(ctx context.Context, arguments ...string) error {
	java, jars, err := Runtime(ctx, r.release.version)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, commandTimeout)
	defer cancel()
	classPath := strings.Join(append([]string{r.Dir}, jars...), string(os.PathListSeparator))
	flags := append(jvmFlags(r.release, Options{}, r.Dir), "-cp", classPath, "org.apache.hadoop.yarn.client.cli.SchedConfCLI")
	if output, err := exec.CommandContext(ctx, java, append(flags, arguments...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("yarn schedulerconf: %w: %s", err, output)
	}
	return nil
}
