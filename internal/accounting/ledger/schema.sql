-- Times are in ms since 1970. docs/reference/ledger.md explains the JSON arrays.

-- One row for each application_ISSUED_NUMBER, which was alive from first to last.
CREATE TABLE records (
  issued INTEGER NOT NULL,
  number INTEGER NOT NULL,
  first INTEGER NOT NULL,
  last INTEGER NOT NULL,
  record TEXT NOT NULL,       -- JSON: all that a bill needs, in one column because each column costs time
  name TEXT NOT NULL,
  tags TEXT NOT NULL,         -- separated by commas
  details TEXT NOT NULL,      -- JSON: its waits and containers
  PRIMARY KEY (issued, number)
) STRICT, WITHOUT ROWID;

-- The older usage of long applications, which no reading has to write again.
CREATE TABLE earlier_usage (
  issued INTEGER NOT NULL,
  number INTEGER NOT NULL,
  part INTEGER NOT NULL,
  usage TEXT NOT NULL,        -- JSON, as in a record
  PRIMARY KEY (issued, number, part)
) STRICT;

-- What Hadoop says of the applications that did not succeed.
CREATE TABLE endings (
  issued INTEGER NOT NULL,
  number INTEGER NOT NULL,
  diagnostics BLOB NOT NULL,  -- compressed with zlib
  node TEXT NOT NULL,
  logs_url TEXT NOT NULL,
  PRIMARY KEY (issued, number)
) STRICT;

-- When the applications of each hundred numbers were alive, so that a period is found without reading them all.
CREATE TABLE blocks (
  issued INTEGER NOT NULL,
  hundred INTEGER NOT NULL,
  first INTEGER NOT NULL,
  last INTEGER NOT NULL,
  PRIMARY KEY (issued, hundred)
) STRICT, WITHOUT ROWID;

-- The JSON has numbers for users, queues, teams, partitions and other words. 0 is the empty one.
CREATE TABLE names (
  id INTEGER PRIMARY KEY,
  name TEXT NOT NULL
) STRICT;

INSERT INTO names VALUES (0, '');

CREATE TABLE resources (
  name TEXT PRIMARY KEY,
  unit TEXT NOT NULL,         -- as the cluster declares it
  position INTEGER NOT NULL   -- in the JSON's amounts, which are in base units, but memory in MiB
) STRICT;

INSERT INTO resources VALUES ('memory', 'Mi', 0), ('vcores', '', 1);

-- One row in each of these two for every quarter of an hour that was read.
CREATE TABLE partition_samples (
  first INTEGER PRIMARY KEY,
  last INTEGER NOT NULL,
  partitions TEXT NOT NULL    -- JSON
) STRICT;

CREATE TABLE queue_samples (
  first INTEGER PRIMARY KEY,
  last INTEGER NOT NULL,
  leaves TEXT NOT NULL        -- JSON, without the idle ones
) STRICT;

-- Each change of a queue's guarantee and maximum.
CREATE TABLE limits (
  queue TEXT NOT NULL,
  partition TEXT NOT NULL,
  first INTEGER NOT NULL,
  leaf INTEGER NOT NULL,
  gone INTEGER NOT NULL,      -- 1 if the queue was removed
  amounts TEXT NOT NULL,      -- JSON: the guarantee, and the maximum
  PRIMARY KEY (queue, partition, first)
) STRICT, WITHOUT ROWID;

-- The spans in which the cluster was read without a break.
CREATE TABLE IF NOT EXISTS coverage (
  first_reading INTEGER PRIMARY KEY,
  last_reading INTEGER NOT NULL,
  epoch INTEGER NOT NULL,
  unlisted INTEGER NOT NULL   -- the most live applications that ACLs kept out of one reading
) STRICT;

-- Applications that the ResourceManager forgot between two readings, before their end was read.
CREATE TABLE IF NOT EXISTS evictions (
  reading_before INTEGER NOT NULL,
  reading_after INTEGER NOT NULL,
  applications INTEGER NOT NULL
) STRICT;

-- Where the exporter goes on from. It has one row.
CREATE TABLE IF NOT EXISTS tracker (
  revision TEXT NOT NULL,
  state TEXT NOT NULL
) STRICT;

INSERT INTO tracker SELECT '', '{}' WHERE NOT EXISTS (SELECT * FROM tracker);
