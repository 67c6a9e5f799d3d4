package cluster

// Store is where the Capacity Scheduler keeps its configuration, as yarn.scheduler.configuration.store.class names it.
// It is empty if that is not known.
type Store string

// StoreFile is Hadoop's default, capacity-scheduler.xml.
const StoreFile Store = "file"

// Mutable reports whether queues are changed with yarn schedulerconf. Hadoop then refuses refreshQueues.
func (s Store) Mutable() bool { return s != "" && s != StoreFile }

// StoredQueues is what a mutable store holds.
type StoredQueues struct {
	Store Store
	// XML has the form of capacity-scheduler.xml. Err is why it could not be read.
	XML []byte
	Err error
	// Untouched is true if the store is known to hold no more than the file that first filled it.
	Untouched bool
}
