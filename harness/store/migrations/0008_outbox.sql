-- What people have been told, and what is still to be sent.

-- A regression as it was when it was last announced. Any difference from this is an event.
CREATE TABLE announcement (
  regression_id integer PRIMARY KEY REFERENCES regression ON DELETE CASCADE,
  standing boolean NOT NULL,
  culprit text NOT NULL,
  verified boolean NOT NULL  -- whether it has had a verified revert of that culprit
);

-- One event for one recipient.
CREATE TABLE outbox (
  id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
  key text NOT NULL,        -- of the event; a receiver can drop a repeat by it
  event text NOT NULL,
  compiler text NOT NULL,   -- only a config that has this compiler sends it; '' for any
  recipient text NOT NULL,  -- a mail address, or '' for the webhook
  body text NOT NULL,
  created timestamptz NOT NULL DEFAULT now(),
  state text NOT NULL DEFAULT 'waiting' CHECK (state IN ('waiting', 'sent', 'abandoned')),
  attempts integer NOT NULL DEFAULT 0,
  problem text NOT NULL DEFAULT '',
  UNIQUE (key, recipient)
);
CREATE INDEX ON outbox (id) WHERE state = 'waiting';
