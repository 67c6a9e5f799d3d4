package metric

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestTablesThatShareALabellerKeepTheirOwnLabels(t *testing.T) {
	labeller := NewLabeller(nil)
	var families Families
	add := func(name string, labels []string, things ...LabelValues) {
		table := InfoTable(name, "Help.", "", labels, func(things []LabelValues, emit func(LabelValues)) {
			for _, thing := range things {
				emit(thing)
			}
		})
		families = append(families, table.Families(things, labeller, nil)...)
	}
	add("a", []string{"queue"}, LabelValues{"x"}, LabelValues{"x"}, LabelValues{""})
	add("b", []string{"queue"}, LabelValues{""}, LabelValues{"x"})
	add("c", []string{"user", "queue"}, LabelValues{"x", "y"}, LabelValues{"y", "y"}, LabelValues{"x", "y"})
	want := []string{
		`a{queue="x"} 1`, `a{queue=""} 1`,
		`b{queue=""} 1`, `b{queue="x"} 1`,
		`c{queue="y",user="x"} 1`, `c{queue="y",user="y"} 1`,
	}

	var text strings.Builder
	if err := families.WriteText(&text); err != nil {
		t.Fatal(err)
	}
	var got []string
	for line := range strings.Lines(text.String()) {
		if !strings.HasPrefix(line, "#") {
			got = append(got, strings.TrimSpace(line))
		}
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestDuplicatesAreDroppedInAnyOrderAndAfterAnySizes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	table := InfoTable("a", "Help.", "", []string{"y", "x"}, func(things []LabelValues, emit func(LabelValues)) {
		for _, thing := range things {
			emit(thing)
		}
	})
	var sizes Sizes
	for range 500 {
		var things []LabelValues
		var want []string
		for range 1 + random.IntN(12) {
			thing := LabelValues{strconv.Itoa(random.IntN(4)), strconv.Itoa(random.IntN(3))}
			things = append(things, thing)
			if line := `a{x="` + thing[1] + `",y="` + thing[0] + `"} 1`; !slices.Contains(want, line) {
				want = append(want, line)
			}
		}
		labeller := NewLabeller(sizes)
		var text strings.Builder
		if err := table.Families(things, labeller, nil).WriteText(&text); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(want, strings.Split(strings.TrimSpace(text.String()), "\n")[2:]); diff != "" {
			t.Fatal(things, diff)
		}
		sizes = labeller.Sizes()
	}
}
