package resource

import "testing"

func TestWords(t *testing.T) {
	for _, c := range []struct {
		amount int64
		unit   Unit
		want   string
	}{
		{0, Mebi, "0"}, {512, Mebi, "512 MiB"}, {4096, Mebi, "4 GiB"}, {1408, Mebi, "1.375 GiB"}, {10496, Mebi, "10.25 GiB"},
		{39321, Mebi, "38.4 GiB"}, {10239, Mebi, "9.999 GiB"}, {402841, Mebi, "393.4 GiB"}, {-1536, Mebi, "-1.5 GiB"},
		{1100, "Gi", "1.07 TiB"}, {3, "", "3"}, {1500, "m", "1.5"}, {2, "k", "2000"},
	} {
		if got := c.unit.Words(c.amount); got != c.want {
			t.Errorf("%d%s is %q, want %q", c.amount, c.unit, got, c.want)
		}
	}
}
