-- Regressions that history shows, and what people decide about any regression.

ALTER TABLE regression
  -- That of an imported machine has no compiler until it is bisected through a job.
  ALTER compiler DROP NOT NULL,
  ADD drift boolean NOT NULL DEFAULT false,
  ADD improvement boolean NOT NULL DEFAULT false,
  DROP CONSTRAINT regression_state_check,
  ADD CONSTRAINT regression_state_check CHECK (state IN
    ('open', 'fixed', 'merged', 'withdrawn', 'provisional', 'accepted', 'ignored'));

-- A change in a series of an imported machine. It names orders, not runs, which come and go.
CREATE TABLE alert (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  regression_id integer NOT NULL REFERENCES regression,
  machine_id integer NOT NULL REFERENCES imported_machine ON DELETE CASCADE,
  test_id integer NOT NULL REFERENCES imported_test,
  metric smallint NOT NULL,
  kind text NOT NULL CHECK (kind IN ('step', 'drift', 'failure')),
  worse boolean NOT NULL,
  state text NOT NULL CHECK (state IN ('confirmed', 'provisional', 'fixed', 'machine', 'withdrawn')),
  good integer NOT NULL REFERENCES imported_order,         -- the likeliest two sides
  bad integer NOT NULL REFERENCES imported_order,
  surely_good integer NOT NULL REFERENCES imported_order,  -- the one before all candidates
  candidates integer[] NOT NULL,                           -- the orders at which it may have begun
  cured integer REFERENCES imported_order,
  before double precision NOT NULL,
  after double precision NOT NULL,
  noisy boolean NOT NULL
);
CREATE INDEX ON alert (regression_id);
CREATE INDEX ON alert (bad, machine_id);
CREATE INDEX ON alert (machine_id, test_id);
CREATE INDEX ON alert (cured) WHERE cured IS NOT NULL;
CREATE INDEX ON alert (machine_id) WHERE state = 'provisional';

CREATE TABLE triage (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  regression_id integer NOT NULL REFERENCES regression,
  action text NOT NULL CHECK (action IN
    ('acknowledge', 'accept', 'ignore', 'reopen', 'merge', 'absorb', 'link', 'unlink')),
  subject text NOT NULL,  -- the bug, or the id of the other regression
  note text NOT NULL,
  who text NOT NULL,
  time timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON triage (regression_id);
