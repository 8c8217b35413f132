-- The search for the culprits of one series, or of what one command says.
CREATE TABLE bisection (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  key text NOT NULL,  -- a hash of all but the revision that a probe depends on
  compiler text NOT NULL,
  regression_id integer REFERENCES regression ON DELETE SET NULL,
  job text NOT NULL,   -- '' without a config
  test text NOT NULL,  -- or the command
  metric text NOT NULL,
  good text NOT NULL,
  bad text NOT NULL,
  finished boolean NOT NULL DEFAULT false,  -- until then, the same search goes on from its probes
  started timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON bisection (key);
CREATE INDEX ON bisection (regression_id);

CREATE TABLE probe (
  id bigint GENERATED ALWAYS AS IDENTITY,
  bisection_id integer NOT NULL REFERENCES bisection,
  revision text NOT NULL,
  outcome text NOT NULL CHECK (outcome IN ('read', 'unbuildable', 'untestable')),
  value double precision,  -- higher is worse; 1 for a failure and 0 for a pass
  signature text NOT NULL,
  kind text NOT NULL,
  identity text NOT NULL,
  log text NOT NULL,
  seconds double precision NOT NULL,
  trusted boolean NOT NULL DEFAULT true,  -- false once it has proved to say nothing of the revision
  taken timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (bisection_id, id)
);
