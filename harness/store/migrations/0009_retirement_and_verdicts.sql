-- When it was said that no more nights are expected. That lapses once there is a later one.
ALTER TABLE job ADD retired timestamptz;
ALTER TABLE imported_machine ADD retired timestamptz;

-- What came of a search that has no regression to record it.
ALTER TABLE bisection
  ADD culprits text[] NOT NULL DEFAULT '{}',
  ADD report text NOT NULL DEFAULT '';  -- as the command printed it
