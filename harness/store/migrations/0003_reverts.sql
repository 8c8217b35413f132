-- What a revert consists of, and what we advise.

ALTER TABLE revert
  ADD recommended boolean NOT NULL DEFAULT false,
  ADD reason text NOT NULL DEFAULT 'it has not been judged yet; the next night does that',
  ADD real_time text NOT NULL DEFAULT 'not-measured'
    CHECK (real_time IN ('not-measured', 'worse', 'not-worse', 'unclear')),
  ADD commit text NOT NULL DEFAULT '',  -- the patch as a child of the tip, in our clone
  ADD branch text NOT NULL DEFAULT '',
  ADD clone text NOT NULL DEFAULT '',
  ADD dependents text[] NOT NULL DEFAULT '{}',
  ADD kept_files text[] NOT NULL DEFAULT '{}',
  ADD conflicts text[] NOT NULL DEFAULT '{}',
  ADD measured_without text[] NOT NULL DEFAULT '{}';

CREATE TABLE revert_effect (
  regression_id integer NOT NULL REFERENCES revert ON DELETE CASCADE,
  position integer NOT NULL,
  kind text NOT NULL CHECK (kind IN ('cures', 'does-not-cure', 'undecided', 'breaks', 'slows',
                                     'improves', 'unchecked', 'left-out')),
  job text NOT NULL,
  test text NOT NULL,
  metric text NOT NULL,
  without_revert double precision,
  with_revert double precision,
  text text NOT NULL,
  PRIMARY KEY (regression_id, position)
);

-- Steps beyond our clone. They belong to the culprit, so that none is repeated when a revert is
-- tested again or regressions are regrouped.
CREATE TABLE revert_action (
  compiler text NOT NULL REFERENCES compiler,
  culprit text NOT NULL,
  kind text NOT NULL CHECK (kind IN ('land', 'push', 'pull-request')),
  state text NOT NULL CHECK (state IN ('held', 'started', 'done', 'failed')),
  commit text NOT NULL,
  branch text NOT NULL,
  detail text NOT NULL,
  date timestamptz NOT NULL DEFAULT now(),
  PRIMARY KEY (compiler, culprit, kind)
);

-- Each time that a night closed a regression.
CREATE TABLE cure (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  regression_id integer NOT NULL REFERENCES regression ON DELETE CASCADE,
  culprit text NOT NULL,
  since text NOT NULL,  -- the cure is among the commits that "until" has and "since" lacks
  until text NOT NULL,
  date timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON cure (regression_id);

INSERT INTO cure (regression_id, culprit, since, until)
SELECT id, candidates[1], checked, checked FROM regression
WHERE state = 'fixed' AND verdict = 'culprit';
