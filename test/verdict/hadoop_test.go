//go:build integration

package verdict_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/lab"
)

func TestResourceManager(t *testing.T) {
	for _, c := range configurations() {
		t.Run(c.name, func(t *testing.T) {
			rm, err := lab.Start(t.Context(), lab.Options{Files: c.files()})
			if err == nil {
				rm.Close()
			}
			refusal, refused := errors.AsType[*lab.RefusedError](err)
			switch {
			case err != nil && (!refused || c.rule == starts):
				t.Fatal(err)
			case c.rule != starts && !refused:
				t.Errorf("it starts, but check refuses by rule %s", c.rule)
			case refused && !strings.Contains(refusal.Message, c.hadoopSays):
				t.Errorf("it refuses with %q, want %q in it", refusal.Message, c.hadoopSays)
			}
		})
	}
}
