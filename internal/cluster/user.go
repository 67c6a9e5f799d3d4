package cluster

// Users returns what each user holds and asks for in each leaf. Usage is nil where that is not known.
func (s *Snapshot) Users() []UserUsage {
	if s.UserUsage.Known {
		return s.UserUsage.Value
	}
	var users []UserUsage
	positions, hidden := map[[2]string]int{}, map[[2]string]bool{}
	for _, application := range s.Applications.Value {
		key := [2]string{application.User, application.Queue}
		if _, ok := positions[key]; !ok {
			positions[key] = len(users)
			users = append(users, UserUsage{User: application.User, Queue: application.Queue})
		}
		hidden[key] = hidden[key] || application.Usage == nil
		user := &users[positions[key]]
		user.Usage = AddUsage(user.Usage, application.Usage...)
	}
	// A sum that misses an application would be too low.
	for key, position := range positions {
		if hidden[key] {
			users[position].Usage = nil
		}
	}
	return users
}
