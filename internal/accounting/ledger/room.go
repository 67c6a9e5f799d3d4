package ledger

// room is the memory of one page's applications, used again for the next. It halves the time of a long report.
// A nil room allocates.
type room struct {
	applications []Application
	runs         []Usage
	amounts      Amounts
}

// empty takes back all that the room has given out.
func (r *room) empty() {
	if r != nil {
		r.applications, r.runs, r.amounts = r.applications[:0], r.runs[:0], r.amounts[:0]
	}
}

func (r *room) newApplication() *Application {
	if r == nil {
		return &Application{}
	}
	r.applications = append(r.applications, Application{})
	return &r.applications[len(r.applications)-1]
}

func (r *room) newAmounts(width int) Amounts {
	if r == nil {
		return make(Amounts, width)
	}
	start := len(r.amounts)
	r.amounts = append(r.amounts, make(Amounts, width)...)
	return r.amounts[start:len(r.amounts):len(r.amounts)]
}

func (r *room) readRuns(d *decoder, from origin) []Usage {
	if r == nil {
		return d.runs(nil, from)
	}
	start := len(r.runs)
	r.runs = d.runs(r.runs, from)
	return r.runs[start:len(r.runs):len(r.runs)]
}
