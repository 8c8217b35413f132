-- What is watched.

CREATE TABLE compiler (
  name text PRIMARY KEY,
  -- Raised when results stop being reproducible; it is part of every result's context.
  epoch integer NOT NULL DEFAULT 0
);

CREATE TABLE revision (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  compiler text NOT NULL REFERENCES compiler,
  name text NOT NULL,        -- a full commit hash, or the name of a release
  position bigint NOT NULL,  -- greater than that of every ancestor
  author text NOT NULL,
  date timestamptz NOT NULL,
  subject text NOT NULL,
  UNIQUE (compiler, name)
);

CREATE TABLE job (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text NOT NULL,
  compiler text NOT NULL REFERENCES compiler,
  target text NOT NULL,
  UNIQUE (name, compiler, target)
);

CREATE TABLE machine (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  name text NOT NULL,
  description text NOT NULL,
  UNIQUE (name, description)
);

-- What was measured.

CREATE TABLE run (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  job_id integer NOT NULL REFERENCES job,
  revision_id integer NOT NULL REFERENCES revision,
  machine_id integer NOT NULL REFERENCES machine,
  purpose text NOT NULL,  -- nightly, run, compare, confirm, probe or revert
  flags text[] NOT NULL,
  finished timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON run (job_id, revision_id);

-- Exact counts, by a hash of everything that they depend on.
CREATE TABLE instruction_count (
  key text PRIMARY KEY,
  instructions bigint NOT NULL,
  output_hash text NOT NULL,
  reusable boolean NOT NULL  -- false if the run failed, or a second count differed
);

CREATE TABLE function_count (
  key text NOT NULL REFERENCES instruction_count,
  function text NOT NULL,
  instructions bigint NOT NULL
);
CREATE INDEX ON function_count (key);

CREATE TABLE result (
  run_id integer NOT NULL REFERENCES run,
  test text NOT NULL,
  status text NOT NULL,
  detail text NOT NULL,
  context text NOT NULL,     -- a hash of all but the revision that the result depends on
  aspects integer NOT NULL,  -- what was asked for: 1 run count, 2 compile count, 4 run time, 8 compile time
  clean_build boolean NOT NULL,
  compiler_hash text NOT NULL,
  executable_hash text NOT NULL,
  output_hash text NOT NULL,
  count_key text REFERENCES instruction_count,
  PRIMARY KEY (run_id, test)
);

CREATE TABLE file_result (
  run_id integer NOT NULL,
  test text NOT NULL,
  position integer NOT NULL,
  source text NOT NULL,
  object_hash text NOT NULL,
  seconds double precision,
  peak_bytes double precision,
  instructions double precision,
  text_bytes double precision,
  PRIMARY KEY (run_id, test, position),
  FOREIGN KEY (run_id, test) REFERENCES result
);

CREATE TABLE series (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  job_id integer NOT NULL REFERENCES job,
  machine_id integer NOT NULL REFERENCES machine,
  test text NOT NULL,
  metric text NOT NULL,
  method text NOT NULL,
  UNIQUE (job_id, machine_id, test, metric, method)
);

CREATE TABLE sample (
  run_id integer NOT NULL REFERENCES run,
  series_id integer NOT NULL REFERENCES series,
  samples double precision[] NOT NULL,
  PRIMARY KEY (run_id, series_id)
);
CREATE INDEX ON sample (series_id);

-- How far the nights have got.

CREATE TABLE baseline (
  job_id integer NOT NULL REFERENCES job,
  test text NOT NULL,    -- '(build)' stands for the compiler's own build
  seen text NOT NULL,    -- the newest revision that has been examined
  passed text NOT NULL,  -- the newest of those at which the test passed, or ''
  updated timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (job_id, test)
);

-- Pairs of installed releases that have been compared, by a hash of the test and both contexts.
CREATE TABLE examined_pair (
  key text PRIMARY KEY
);

-- What was found.

CREATE TABLE regression (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  compiler text NOT NULL REFERENCES compiler,
  state text NOT NULL CHECK (state IN ('open', 'fixed', 'merged', 'withdrawn')),
  verdict text NOT NULL
    CHECK (verdict IN ('pending', 'culprit', 'range', 'inconclusive', 'no-change')),
  candidates text[] NOT NULL,  -- with the verdict 'culprit', just that one
  confidence double precision NOT NULL,
  note text NOT NULL,
  checked text NOT NULL,       -- the newest tip at which it was still there
  announced boolean NOT NULL DEFAULT false,
  found timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE change (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  regression_id integer NOT NULL REFERENCES regression,
  job text NOT NULL,
  target text NOT NULL,
  test text NOT NULL,
  metric text NOT NULL,
  good text NOT NULL,
  bad text NOT NULL,
  before double precision NOT NULL,  -- for the metric 'status', the share of runs that failed
  after double precision NOT NULL,
  status_before text NOT NULL,
  status_after text NOT NULL,
  behaviour text NOT NULL,
  detail text NOT NULL,
  noisy boolean NOT NULL,
  UNIQUE (regression_id, job, test, metric)
);

CREATE TABLE revert (
  regression_id integer PRIMARY KEY REFERENCES regression,
  tip text NOT NULL,
  verified boolean NOT NULL,
  report text NOT NULL,
  patch bytea NOT NULL  -- empty if the revert does not apply
);
