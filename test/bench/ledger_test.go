//go:build integration

package bench

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/yarnexporter/yarn_exporter/test/replay"
)

func withLedger(b *testing.B, exporter contender) contender {
	return contender{"with a ledger", exporter.command + " --accounting.file=" + filepath.Join(b.TempDir(), "ledger.db")}
}

// running returns a function that makes every application of a recording run on for as long as it has run.
func running(rm *replay.RM) func() {
	// The copies of a tenfold cluster need IDs that a ledger takes.
	body := regexp.MustCompile(`"c(\d+)-(application_\d+_)`).ReplaceAllString(string(rm.Body("apps")), `"$2$1`)
	amounts := regexp.MustCompile(`(?:"elapsedTime":|Seconds":|"value":")(\d+)`).FindAllStringSubmatchIndex(body, -1)
	factor := 0
	return func() {
		var text strings.Builder
		factor++
		done := 0
		for _, at := range amounts {
			amount, _ := strconv.Atoi(body[at[2]:at[3]])
			fmt.Fprint(&text, body[done:at[2]], amount*factor)
			done = at[3]
		}
		rm.SetBody("apps", text.String()+body[done:])
	}
}
