package report

import "testing"

func TestNamesStayTextInASpreadsheet(t *testing.T) {
	guard := NewSpreadsheetGuard()
	for name, want := range map[string]string{
		"@SUM(A1)": "'@SUM(A1)", " +1": "' +1", "1e5": "'1e5", "$100": "'$100", "(5)": "'(5)", "12:30 pm": "'12:30 pm",
		"MARCH1": "'MARCH1", "1-Jan": "'1-Jan", "True": "'True", "'a": "''a",
		"x;=1+1;y": "x;'=1+1;y", "x,-1,@A1": "x,'-1,'@A1", "x|+1": "x|'+1", `x; "=1"`: `x;' '"=1"`, "x;;＝1": "x;;'＝1",
		"x =1+1 -SUM(A1)": "x '=1+1 '-SUM(A1)",
		"x\t=1+1\ty":      `x\t=1+1\ty`, "x\r\n=1": `x\r\n=1`, "\x1b[2J\x00\u0085": `\x1b[2J\x00\u0085`, "a\u202eb\u2028": `a\u202eb\u2028`,
	} {
		if got := guard.Text(name); got != want {
			t.Errorf("%q is written as %q, want %q", name, got, want)
		}
	}
	for _, name := range []string{"marketing1", "may", "3d-render", "daily - etl --full", "where a = 1, b", "日次\u3000集計", "a;b"} {
		if got := guard.Text(name); got != name {
			t.Errorf("%q is written as %q", name, got)
		}
	}
}
