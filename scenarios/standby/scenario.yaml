version: 1
description: >
  One ResourceManager of an HA pair, on standby, with no peer.
