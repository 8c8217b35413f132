-- What the dashboard shows beyond results: commits, nights, live bisections and requested work.

-- A column `forge` is the URL of a commit's page with {commit} for the hash, or ''.
ALTER TABLE compiler ADD forge text NOT NULL DEFAULT '';

-- Commits of any repository that we have read, measured or not.
CREATE TABLE known_commit (
  hash text COLLATE "C" PRIMARY KEY,
  parent text COLLATE "C" NOT NULL,  -- the first, or ''
  author text NOT NULL,
  date timestamptz NOT NULL,
  subject text NOT NULL,
  forge text NOT NULL
);
CREATE INDEX ON known_commit (parent);

CREATE INDEX ON revision (compiler, position, id);
CREATE INDEX ON revision (name);
CREATE INDEX ON imported_order (name);
CREATE INDEX ON series (job_id, metric, test);

-- Each time that `nightjar nightly` took up a job, even if there was nothing new to measure.
CREATE TABLE night (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  job_id integer NOT NULL REFERENCES job,
  revision text NOT NULL DEFAULT '',  -- the tip, or '' if it could not be had
  started timestamptz NOT NULL DEFAULT now(),
  finished timestamptz,
  error text NOT NULL DEFAULT '',
  log text NOT NULL DEFAULT ''
);
CREATE INDEX ON night (job_id, id);
CREATE INDEX ON night (job_id, revision);

ALTER TABLE bisection
  ADD line text[] NOT NULL DEFAULT '{}',  -- the revisions from the good end to the bad one
  ADD probing text NOT NULL DEFAULT '';

-- A request holds names only. What is run for them comes from the config of whoever takes it.
CREATE TABLE work_request (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  action text NOT NULL CHECK (action IN ('bisect', 'explain', 'revert')),
  regression_id integer REFERENCES regression,
  job_id integer REFERENCES job,  -- with the next four, a series and a range to bisect
  test text NOT NULL,
  metric text NOT NULL,
  good text NOT NULL,
  bad text NOT NULL,
  who text NOT NULL,
  state text NOT NULL DEFAULT 'waiting'
    CHECK (state IN ('waiting', 'running', 'done', 'failed', 'cancelled')),
  note text NOT NULL DEFAULT '',
  log text NOT NULL DEFAULT '',
  requested timestamptz NOT NULL DEFAULT now(),
  started timestamptz,
  finished timestamptz,
  CHECK (regression_id IS NOT NULL OR job_id IS NOT NULL)
);
CREATE INDEX ON work_request (regression_id);

-- What a live process is at work on; see presence.h.
CREATE VIEW presence AS
SELECT (ARRAY['night', 'bisection', 'request', 'worker'])[classid::bigint - x'4E4A0700'::bigint]
         AS kind,
       objid::bigint AS id
FROM pg_locks
WHERE locktype = 'advisory' AND granted AND objsubid = 2
      AND classid::bigint BETWEEN x'4E4A0701'::bigint AND x'4E4A0704'::bigint
      AND database = (SELECT oid FROM pg_database WHERE datname = current_database());

-- The rest is derived from the runs, and made again if it is emptied; see summary_store.h.
-- A `source` is "12" for an imported machine and "n12" for a job.

CREATE TABLE run_digest (
  source text COLLATE "C" NOT NULL,
  run_id integer NOT NULL,
  stamp bigint NOT NULL,  -- of the runs that it was made from
  tests integer NOT NULL,
  failures integer NOT NULL,
  geomeans bytea NOT NULL,
  PRIMARY KEY (source, run_id)
);

CREATE TABLE history_block (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  source text COLLATE "C" NOT NULL,
  runs bytea NOT NULL  -- for each run, 8 bytes of id and 8 of version
);
CREATE INDEX ON history_block (source);

CREATE TABLE history_strip (
  block_id integer NOT NULL,
  series bigint NOT NULL,  -- a hash of test and metric
  method text NOT NULL,
  cells bytea NOT NULL     -- a double for each run of the block
);
CREATE INDEX ON history_strip (block_id, series);
