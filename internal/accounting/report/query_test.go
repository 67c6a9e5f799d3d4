package report

import (
	"strings"
	"testing"
)

func TestDatesAsPeopleTypeThem(t *testing.T) {
	// It is already 1 December in Kolkata.
	now := at("11-30 20:00")
	for want, requests := range map[string][]Request{
		"2026-11-01 to 2026-11-30 (UTC)": {
			{}, {From: "2026-11", To: "2026-11"}, {To: "2026-11"}, {Period: "Nov 2026"}, {Period: "november 2026"}, {Period: "11/2026"},
			{From: " 2026-11-1 ", To: "2026/11/30"}, {From: "20261101", To: "30.11.2026"}, {From: "1 Nov 2026", To: "November 30, 2026"},
			{From: "2026-11-01T00:00:00Z", To: "2026-12-01T00:00:00Z"}, {From: "2026-11-01 00:00", To: "2026-11-30 23:59:59"},
			{From: "2026–11–01", To: "Today"}, {Period: "this month"}, {From: "1st November 2026", To: "30-11-2026"}, {To: "11/30/2026"},
		},
		"2026-11-01 to 2026-11-30 (Asia/Kolkata)": {{Period: "last-month", Zone: "Asia/Kolkata"}, {To: "yesterday", Zone: "Asia/Kolkata"}},
		"2026-12-01 to 2026-12-01 (Asia/Kolkata)": {{Zone: "Asia/Kolkata"}},
		"2026-02-01 to 2026-11-30 (UTC)":          {{From: "2026-2"}},
		"2024-02-01 to 2024-02-29 (UTC)":          {{Period: "2024-02"}, {Where: []string{"month=Feb 2024"}}},
		"2026-07-01 to 2026-09-30 (UTC)":          {{Period: "2026-Q3"}, {Period: "Q3 2026"}, {From: "2026q3", To: "Sept 2026"}},
		"2025-01-01 to 2025-12-31 (UTC)":          {{Period: "2025"}, {To: "2025"}},
	} {
		for _, request := range requests {
			if got, err := request.Query(now); err != nil || got.String() != want {
				t.Errorf("%+v gives %v, %v, want %s", request, got.Period, err, want)
			}
		}
	}
}

func TestABadRequestNamesItsFlag(t *testing.T) {
	for want, request := range map[string]Request{
		`--from is "01/02/2026": the day and the month could be either way round`: {From: "01/02/2026"},
		`--to is "2026-02-30": that month has no such day`:                        {To: "2026-02-30"},
		`--period is "2026-Q5"`: {Period: "2026-Q5"},
		`--period is "2026-13"`: {Period: "2026-13"},
		`--from is "2026-11-01 09:30": a period is whole days in UTC`: {From: "2026-11-01 09:30"},
		"--from 2026-12-01 is after --to 2026-11-30":                  {From: "2026-12"},
		"--period stands for both":                                    {Period: "2026", To: "2026"},
		`--time-zone is "Mars/Olympus"`:                               {Zone: "Mars/Olympus"},
		`--by is "team,tag:": the keys are queue, team`:               {By: "team,tag:"},
		`--where is "team": use KEY=VALUE`:                            {Where: []string{"team"}},
		`--where is "name=x": the keys are`:                           {Where: []string{"name=x"}},
		`--where is "day=2026-11": that is not one day`:               {Where: []string{"day=2026-11"}},
	} {
		if _, err := request.Query(at("11-30 20:00")); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
