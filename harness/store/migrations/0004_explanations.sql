-- Where in a program a change lies. An explanation is current while a row of `change` has its
-- regression, job, test, metric and both revisions.

CREATE TABLE explanation (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  regression_id integer NOT NULL REFERENCES regression ON DELETE CASCADE,
  position integer NOT NULL,
  job text NOT NULL,
  target text NOT NULL,
  test text NOT NULL,
  metric text NOT NULL,
  good text NOT NULL,
  bad text NOT NULL,
  unit text NOT NULL,           -- the metric of explained_file's amounts
  pass text NOT NULL,           -- '' if no pass is to blame
  pass_function text NOT NULL,
  pass_limit integer NOT NULL,  -- the -opt-bisect-limit that shows it, or 0
  reproducer text NOT NULL,     -- the archive's path, or ''
  reduced text NOT NULL,        -- the source that C-Vise left, or ''
  made timestamptz NOT NULL DEFAULT now(),
  UNIQUE (regression_id, job, test, metric)
);

CREATE TABLE explanation_step (
  explanation_id integer NOT NULL REFERENCES explanation ON DELETE CASCADE,
  position integer NOT NULL,
  name text NOT NULL,
  done boolean NOT NULL,
  note text NOT NULL,  -- what it found, or why it could not be done
  PRIMARY KEY (explanation_id, position)
);

CREATE TABLE explained_file (
  explanation_id integer NOT NULL REFERENCES explanation ON DELETE CASCADE,
  position integer NOT NULL,
  source text NOT NULL,
  blamed boolean NOT NULL,
  before double precision,
  after double precision,
  PRIMARY KEY (explanation_id, position)
);

CREATE TABLE explained_function (
  explanation_id integer NOT NULL REFERENCES explanation ON DELETE CASCADE,
  position integer NOT NULL,
  name text NOT NULL,
  source text NOT NULL,  -- '' for a library's function
  blamed boolean NOT NULL,
  instructions_before double precision,
  instructions_after double precision,
  bytes_before double precision,
  bytes_after double precision,
  code_before text NOT NULL,  -- disassembly without addresses, or ''
  code_after text NOT NULL,
  diff text NOT NULL,         -- the hunks of a unified diff of the two
  PRIMARY KEY (explanation_id, position)
);

CREATE TABLE explained_pass_time (
  explanation_id integer NOT NULL REFERENCES explanation ON DELETE CASCADE,
  position integer NOT NULL,
  name text NOT NULL,
  before double precision,  -- seconds
  after double precision,
  PRIMARY KEY (explanation_id, position)
);
