--
-- PostgreSQL database dump
--


-- Dumped from database version 15.18 (Debian 15.18-0+deb12u1)
-- Dumped by pg_dump version 15.18 (Debian 15.18-0+deb12u1)

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;

SET default_tablespace = '';

SET default_table_access_method = heap;

--
-- Name: alert; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.alert (
    id integer NOT NULL,
    regression_id integer NOT NULL,
    machine_id integer NOT NULL,
    test_id integer NOT NULL,
    metric smallint NOT NULL,
    kind text NOT NULL,
    worse boolean NOT NULL,
    state text NOT NULL,
    good integer NOT NULL,
    bad integer NOT NULL,
    surely_good integer NOT NULL,
    candidates integer[] NOT NULL,
    cured integer,
    before double precision NOT NULL,
    after double precision NOT NULL,
    noisy boolean NOT NULL,
    CONSTRAINT alert_kind_check CHECK ((kind = ANY (ARRAY['step'::text, 'drift'::text, 'failure'::text]))),
    CONSTRAINT alert_state_check CHECK ((state = ANY (ARRAY['confirmed'::text, 'provisional'::text, 'fixed'::text, 'machine'::text, 'withdrawn'::text])))
);


--
-- Name: alert_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.alert ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.alert_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: announcement; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.announcement (
    regression_id integer NOT NULL,
    standing boolean NOT NULL,
    culprit text NOT NULL,
    verified boolean NOT NULL
);


--
-- Name: baseline; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.baseline (
    job_id integer NOT NULL,
    test text NOT NULL,
    seen text NOT NULL,
    passed text NOT NULL,
    updated timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: bisection; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.bisection (
    id integer NOT NULL,
    key text NOT NULL,
    compiler text NOT NULL,
    regression_id integer,
    job text NOT NULL,
    test text NOT NULL,
    metric text NOT NULL,
    good text NOT NULL,
    bad text NOT NULL,
    finished boolean DEFAULT false NOT NULL,
    started timestamp with time zone DEFAULT now() NOT NULL,
    line text[] DEFAULT '{}'::text[] NOT NULL,
    probing text DEFAULT ''::text NOT NULL,
    culprits text[] DEFAULT '{}'::text[] NOT NULL,
    report text DEFAULT ''::text NOT NULL
);


--
-- Name: bisection_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.bisection ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.bisection_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: change; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.change (
    id integer NOT NULL,
    regression_id integer NOT NULL,
    job text NOT NULL,
    target text NOT NULL,
    test text NOT NULL,
    metric text NOT NULL,
    good text NOT NULL,
    bad text NOT NULL,
    before double precision NOT NULL,
    after double precision NOT NULL,
    status_before text NOT NULL,
    status_after text NOT NULL,
    behaviour text NOT NULL,
    detail text NOT NULL,
    noisy boolean NOT NULL
);


--
-- Name: change_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.change ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.change_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: compiler; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.compiler (
    name text NOT NULL,
    epoch integer DEFAULT 0 NOT NULL,
    forge text DEFAULT ''::text NOT NULL
);


--
-- Name: cure; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.cure (
    id integer NOT NULL,
    regression_id integer NOT NULL,
    culprit text NOT NULL,
    since text NOT NULL,
    until text NOT NULL,
    date timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: cure_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.cure ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.cure_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: imported_chunk; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.imported_chunk (
    run_id integer NOT NULL,
    first_test integer NOT NULL,
    last_test integer NOT NULL,
    metric smallint NOT NULL,
    encoding smallint NOT NULL,
    width smallint NOT NULL,
    cells bytea NOT NULL,
    samples bytea NOT NULL
);
ALTER TABLE ONLY public.imported_chunk ALTER COLUMN samples SET STORAGE EXTERNAL;


--
-- Name: imported_machine; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.imported_machine (
    id integer NOT NULL,
    suite_id integer NOT NULL,
    name text NOT NULL,
    description_id integer NOT NULL,
    retired timestamp with time zone
);


--
-- Name: imported_metric; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.imported_metric (
    suite_id integer NOT NULL,
    "position" smallint NOT NULL,
    name text NOT NULL,
    type text NOT NULL,
    bigger_is_better boolean NOT NULL,
    ignore_same_hash boolean NOT NULL,
    display_name text NOT NULL,
    unit text NOT NULL,
    unit_abbreviation text NOT NULL,
    CONSTRAINT imported_metric_type_check CHECK ((type = ANY (ARRAY['Real'::text, 'Status'::text, 'Hash'::text])))
);


--
-- Name: imported_run; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.imported_run (
    id integer NOT NULL,
    machine_id integer NOT NULL,
    order_id integer NOT NULL,
    description_id integer NOT NULL,
    started timestamp with time zone NOT NULL,
    finished timestamp with time zone NOT NULL,
    version bigint DEFAULT uuid_hash_extended(gen_random_uuid(), (0)::bigint) NOT NULL,
    order_name text NOT NULL,
    sort_key bytea NOT NULL,
    keys text[] NOT NULL
);


--
-- Name: imported_suite; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.imported_suite (
    id integer NOT NULL,
    name text NOT NULL,
    machine_fields text[] NOT NULL,
    run_fields text[] NOT NULL,
    order_fields text[] NOT NULL
);


--
-- Name: imported_test; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.imported_test (
    id integer NOT NULL,
    suite_id integer NOT NULL,
    name text NOT NULL COLLATE pg_catalog."C"
);


--
-- Name: job; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.job (
    id integer NOT NULL,
    name text NOT NULL,
    compiler text NOT NULL,
    target text NOT NULL,
    retired timestamp with time zone
);


--
-- Name: machine; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.machine (
    id integer NOT NULL,
    name text NOT NULL,
    description text NOT NULL
);


--
-- Name: result; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.result (
    run_id integer NOT NULL,
    test text NOT NULL,
    status text NOT NULL,
    detail text NOT NULL,
    context text NOT NULL,
    aspects integer NOT NULL,
    clean_build boolean NOT NULL,
    compiler_hash text NOT NULL,
    executable_hash text NOT NULL,
    output_hash text NOT NULL,
    count_key text
);


--
-- Name: revision; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.revision (
    id integer NOT NULL,
    compiler text NOT NULL,
    name text NOT NULL,
    "position" bigint NOT NULL,
    author text NOT NULL,
    date timestamp with time zone NOT NULL,
    subject text NOT NULL
);


--
-- Name: run; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.run (
    id integer NOT NULL,
    job_id integer NOT NULL,
    revision_id integer NOT NULL,
    machine_id integer NOT NULL,
    purpose text NOT NULL,
    flags text[] NOT NULL,
    finished timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: sample; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.sample (
    run_id integer NOT NULL,
    series_id integer NOT NULL,
    samples double precision[] NOT NULL
);


--
-- Name: series; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.series (
    id integer NOT NULL,
    job_id integer NOT NULL,
    machine_id integer NOT NULL,
    test text NOT NULL,
    metric text NOT NULL,
    method text NOT NULL
);


--
-- Name: every_sample; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.every_sample AS
 SELECT 'imported'::text AS origin,
    suite.name AS suite,
    NULL::text AS job,
    machine.name AS machine,
    run.id AS run_id,
    NULL::text AS purpose,
    run.order_name AS revision,
    run.sort_key,
    run.started AS "time",
    (test.name COLLATE "default") AS test,
    metric.name AS metric,
    ''::text AS method,
    (stored.sample - cell.first) AS sample,
        CASE
            WHEN (chunk.encoding >= 0) THEN ((stored.bits)::double precision / (('1e'::text || chunk.encoding))::double precision)
            WHEN (chunk.encoding < '-1'::integer) THEN NULL::double precision
            WHEN ((parts.exponent = 2047) AND (parts.fraction <> 0)) THEN 'NaN'::double precision
            WHEN (parts.exponent = 2047) THEN (parts.sign * 'Infinity'::double precision)
            WHEN (parts.exponent = 0) THEN ((parts.sign * (parts.fraction)::double precision) * ((2)::double precision ^ ('-1074'::integer)::double precision))
            ELSE ((parts.sign * ((parts.fraction + ((1)::bigint << 52)))::double precision) * ((2)::double precision ^ ((parts.exponent - 1075))::double precision))
        END AS value,
        CASE chunk.encoding
            WHEN '-2'::integer THEN convert_from(btrim(stored.bytes, '\x00'::bytea), 'UTF8'::name)
            WHEN '-3'::integer THEN encode(stored.bytes, 'hex'::text)
            ELSE NULL::text
        END AS text
   FROM ((((((((public.imported_suite suite
     JOIN public.imported_machine machine ON ((machine.suite_id = suite.id)))
     JOIN public.imported_run run ON ((run.machine_id = machine.id)))
     JOIN public.imported_metric metric ON ((metric.suite_id = suite.id)))
     JOIN public.imported_chunk chunk ON (((chunk.run_id = run.id) AND (chunk.metric = metric."position"))))
     CROSS JOIN LATERAL ( SELECT ((chunk.first_test + (get_byte(chunk.cells, i.i) * 256)) + get_byte(chunk.cells, (i.i + 1))) AS test_id,
            ((get_byte(chunk.cells, (i.i + 2)) * 256) + get_byte(chunk.cells, (i.i + 3))) AS first,
                CASE
                    WHEN ((i.i + 4) < length(chunk.cells)) THEN ((get_byte(chunk.cells, (i.i + 6)) * 256) + get_byte(chunk.cells, (i.i + 7)))
                    ELSE (length(chunk.samples) / chunk.width)
                END AS after
           FROM generate_series(0, (length(chunk.cells) - 1), 4) i(i)) cell)
     JOIN public.imported_test test ON ((((test.suite_id = suite.id) AND (test.id = cell.test_id)) AND ((test.id >= chunk.first_test) AND (test.id <= chunk.last_test)))))
     CROSS JOIN LATERAL ( SELECT sample.sample,
            bytes.bytes,
            ((('x'::text || lpad(encode(bytes.bytes, 'hex'::text), 16, '0'::text)))::bit(64))::bigint AS bits
           FROM generate_series(cell.first, (cell.after - 1)) sample(sample),
            LATERAL substr(chunk.samples, ((sample.sample * chunk.width) + 1), (chunk.width)::integer) bytes(bytes)
         OFFSET 0) stored)
     CROSS JOIN LATERAL ( SELECT (
                CASE
                    WHEN (stored.bits < 0) THEN '-1'::integer
                    ELSE 1
                END)::double precision AS sign,
            ((stored.bits >> 52) & (2047)::bigint) AS exponent,
            (stored.bits & (((1)::bigint << 52) - 1)) AS fraction) parts)
  WHERE
        CASE chunk.encoding
            WHEN '-1'::integer THEN (stored.bytes <> '\x7ff8000000000001'::bytea)
            WHEN '-2'::integer THEN (get_byte(stored.bytes, 0) <> 255)
            ELSE true
        END
UNION ALL
 SELECT 'nightly'::text AS origin,
    split_part(measured.test, '/'::text, 1) AS suite,
    job.name AS job,
    machine.name AS machine,
    run.id AS run_id,
    run.purpose,
    revision.name AS revision,
    int8send(revision."position") AS sort_key,
    run.finished AS "time",
    measured.test,
    measured.metric,
    measured.method,
    measured.sample,
    measured.value,
    measured.text
   FROM ((((public.run
     JOIN public.job ON ((job.id = run.job_id)))
     JOIN public.machine ON ((machine.id = run.machine_id)))
     JOIN public.revision ON ((revision.id = run.revision_id)))
     JOIN ( SELECT sample.run_id,
            series.test,
            series.metric,
            series.method,
            ((each.number)::integer - 1) AS sample,
            each.value,
            NULL::text AS text
           FROM (public.sample
             JOIN public.series ON ((series.id = sample.series_id))),
            LATERAL unnest(sample.samples) WITH ORDINALITY each(value, number)
        UNION ALL
         SELECT result.run_id,
            result.test,
            'status'::text,
            ''::text,
            0,
            ((result.status <> 'pass'::text))::integer AS int4,
            result.status
           FROM public.result) measured ON ((measured.run_id = run.id)));


--
-- Name: examined_pair; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.examined_pair (
    key text NOT NULL
);


--
-- Name: explained_file; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.explained_file (
    explanation_id integer NOT NULL,
    "position" integer NOT NULL,
    source text NOT NULL,
    blamed boolean NOT NULL,
    before double precision,
    after double precision
);


--
-- Name: explained_function; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.explained_function (
    explanation_id integer NOT NULL,
    "position" integer NOT NULL,
    name text NOT NULL,
    source text NOT NULL,
    blamed boolean NOT NULL,
    instructions_before double precision,
    instructions_after double precision,
    bytes_before double precision,
    bytes_after double precision,
    code_before text NOT NULL,
    code_after text NOT NULL,
    diff text NOT NULL
);


--
-- Name: explained_pass_time; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.explained_pass_time (
    explanation_id integer NOT NULL,
    "position" integer NOT NULL,
    name text NOT NULL,
    before double precision,
    after double precision
);


--
-- Name: explanation; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.explanation (
    id integer NOT NULL,
    regression_id integer NOT NULL,
    "position" integer NOT NULL,
    job text NOT NULL,
    target text NOT NULL,
    test text NOT NULL,
    metric text NOT NULL,
    good text NOT NULL,
    bad text NOT NULL,
    unit text NOT NULL,
    pass text NOT NULL,
    pass_function text NOT NULL,
    pass_limit integer NOT NULL,
    reproducer text NOT NULL,
    reduced text NOT NULL,
    made timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: explanation_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.explanation ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.explanation_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: explanation_step; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.explanation_step (
    explanation_id integer NOT NULL,
    "position" integer NOT NULL,
    name text NOT NULL,
    done boolean NOT NULL,
    note text NOT NULL
);


--
-- Name: file_result; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.file_result (
    run_id integer NOT NULL,
    test text NOT NULL,
    "position" integer NOT NULL,
    source text NOT NULL,
    object_hash text NOT NULL,
    seconds double precision,
    peak_bytes double precision,
    instructions double precision,
    text_bytes double precision
);


--
-- Name: function_count; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.function_count (
    key text NOT NULL,
    function text NOT NULL,
    instructions bigint NOT NULL
);


--
-- Name: history_block; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.history_block (
    id integer NOT NULL,
    source text NOT NULL COLLATE pg_catalog."C",
    runs bytea NOT NULL
);


--
-- Name: history_block_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.history_block ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.history_block_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: history_strip; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.history_strip (
    block_id integer NOT NULL,
    series bigint NOT NULL,
    method text NOT NULL,
    cells bytea NOT NULL
);


--
-- Name: imported_description; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.imported_description (
    id integer NOT NULL,
    hash text NOT NULL,
    keys text[] NOT NULL
);


--
-- Name: imported_description_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.imported_description ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.imported_description_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: imported_machine_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.imported_machine ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.imported_machine_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: imported_order; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.imported_order (
    id integer NOT NULL,
    suite_id integer NOT NULL,
    name text NOT NULL,
    sort_key bytea NOT NULL,
    place text NOT NULL,
    CONSTRAINT imported_order_place_check CHECK ((place = ANY (ARRAY['name'::text, 'history'::text, 'time'::text])))
);


--
-- Name: imported_order_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.imported_order ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.imported_order_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: imported_profile; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.imported_profile (
    run_id integer NOT NULL,
    test_id integer NOT NULL,
    base64 text NOT NULL
);


--
-- Name: imported_run_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.imported_run ALTER COLUMN id ADD GENERATED BY DEFAULT AS IDENTITY (
    SEQUENCE NAME public.imported_run_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: imported_suite_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.imported_suite ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.imported_suite_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: imported_test_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.imported_test ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.imported_test_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: instruction_count; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.instruction_count (
    key text NOT NULL,
    instructions bigint NOT NULL,
    output_hash text NOT NULL,
    reusable boolean NOT NULL
);


--
-- Name: job_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.job ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.job_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: known_commit; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.known_commit (
    hash text NOT NULL COLLATE pg_catalog."C",
    parent text NOT NULL COLLATE pg_catalog."C",
    author text NOT NULL,
    date timestamp with time zone NOT NULL,
    subject text NOT NULL,
    forge text NOT NULL
);


--
-- Name: machine_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.machine ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.machine_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: migration; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.migration (
    version integer NOT NULL,
    applied timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: night; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.night (
    id integer NOT NULL,
    job_id integer NOT NULL,
    revision text DEFAULT ''::text NOT NULL,
    started timestamp with time zone DEFAULT now() NOT NULL,
    finished timestamp with time zone,
    error text DEFAULT ''::text NOT NULL,
    log text DEFAULT ''::text NOT NULL
);


--
-- Name: night_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.night ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.night_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: order_repository; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.order_repository (
    origin text NOT NULL
);


--
-- Name: outbox; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.outbox (
    id integer NOT NULL,
    key text NOT NULL,
    event text NOT NULL,
    compiler text NOT NULL,
    recipient text NOT NULL,
    body text NOT NULL,
    created timestamp with time zone DEFAULT now() NOT NULL,
    state text DEFAULT 'waiting'::text NOT NULL,
    attempts integer DEFAULT 0 NOT NULL,
    problem text DEFAULT ''::text NOT NULL,
    CONSTRAINT outbox_state_check CHECK ((state = ANY (ARRAY['waiting'::text, 'sent'::text, 'abandoned'::text])))
);


--
-- Name: outbox_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.outbox ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.outbox_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: presence; Type: VIEW; Schema: public; Owner: -
--

CREATE VIEW public.presence AS
 SELECT (ARRAY['night'::text, 'bisection'::text, 'request'::text, 'worker'::text])[((pg_locks.classid)::bigint - ('01001110010010100000011100000000'::"bit")::bigint)] AS kind,
    (pg_locks.objid)::bigint AS id
   FROM pg_locks
  WHERE ((pg_locks.locktype = 'advisory'::text) AND pg_locks.granted AND (pg_locks.objsubid = 2) AND (((pg_locks.classid)::bigint >= ('01001110010010100000011100000001'::"bit")::bigint) AND ((pg_locks.classid)::bigint <= ('01001110010010100000011100000100'::"bit")::bigint)) AND (pg_locks.database = ( SELECT pg_database.oid
           FROM pg_database
          WHERE (pg_database.datname = current_database()))));


--
-- Name: probe; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.probe (
    id bigint NOT NULL,
    bisection_id integer NOT NULL,
    revision text NOT NULL,
    outcome text NOT NULL,
    value double precision,
    signature text NOT NULL,
    kind text NOT NULL,
    identity text NOT NULL,
    log text NOT NULL,
    seconds double precision NOT NULL,
    trusted boolean DEFAULT true NOT NULL,
    taken timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT probe_outcome_check CHECK ((outcome = ANY (ARRAY['read'::text, 'unbuildable'::text, 'untestable'::text])))
);


--
-- Name: probe_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.probe ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.probe_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: regression; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.regression (
    id integer NOT NULL,
    compiler text,
    state text NOT NULL,
    verdict text NOT NULL,
    candidates text[] NOT NULL,
    confidence double precision NOT NULL,
    note text NOT NULL,
    checked text NOT NULL,
    announced boolean DEFAULT false NOT NULL,
    found timestamp with time zone DEFAULT now() NOT NULL,
    drift boolean DEFAULT false NOT NULL,
    improvement boolean DEFAULT false NOT NULL,
    CONSTRAINT regression_state_check CHECK ((state = ANY (ARRAY['open'::text, 'fixed'::text, 'merged'::text, 'withdrawn'::text, 'provisional'::text, 'accepted'::text, 'ignored'::text]))),
    CONSTRAINT regression_verdict_check CHECK ((verdict = ANY (ARRAY['pending'::text, 'culprit'::text, 'range'::text, 'inconclusive'::text, 'no-change'::text])))
);


--
-- Name: regression_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.regression ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.regression_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: revert; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.revert (
    regression_id integer NOT NULL,
    tip text NOT NULL,
    verified boolean NOT NULL,
    report text NOT NULL,
    patch bytea NOT NULL,
    recommended boolean DEFAULT false NOT NULL,
    reason text DEFAULT 'it has not been judged yet; the next night does that'::text NOT NULL,
    real_time text DEFAULT 'not-measured'::text NOT NULL,
    commit text DEFAULT ''::text NOT NULL,
    branch text DEFAULT ''::text NOT NULL,
    clone text DEFAULT ''::text NOT NULL,
    dependents text[] DEFAULT '{}'::text[] NOT NULL,
    kept_files text[] DEFAULT '{}'::text[] NOT NULL,
    conflicts text[] DEFAULT '{}'::text[] NOT NULL,
    measured_without text[] DEFAULT '{}'::text[] NOT NULL,
    CONSTRAINT revert_real_time_check CHECK ((real_time = ANY (ARRAY['not-measured'::text, 'worse'::text, 'not-worse'::text, 'unclear'::text])))
);


--
-- Name: revert_action; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.revert_action (
    compiler text NOT NULL,
    culprit text NOT NULL,
    kind text NOT NULL,
    state text NOT NULL,
    commit text NOT NULL,
    branch text NOT NULL,
    detail text NOT NULL,
    date timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT revert_action_kind_check CHECK ((kind = ANY (ARRAY['land'::text, 'push'::text, 'pull-request'::text]))),
    CONSTRAINT revert_action_state_check CHECK ((state = ANY (ARRAY['held'::text, 'started'::text, 'done'::text, 'failed'::text])))
);


--
-- Name: revert_effect; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.revert_effect (
    regression_id integer NOT NULL,
    "position" integer NOT NULL,
    kind text NOT NULL,
    job text NOT NULL,
    test text NOT NULL,
    metric text NOT NULL,
    without_revert double precision,
    with_revert double precision,
    text text NOT NULL,
    CONSTRAINT revert_effect_kind_check CHECK ((kind = ANY (ARRAY['cures'::text, 'does-not-cure'::text, 'undecided'::text, 'breaks'::text, 'slows'::text, 'improves'::text, 'unchecked'::text, 'left-out'::text])))
);


--
-- Name: revision_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.revision ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.revision_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: run_digest; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.run_digest (
    source text NOT NULL COLLATE pg_catalog."C",
    run_id integer NOT NULL,
    stamp bigint NOT NULL,
    tests integer NOT NULL,
    failures integer NOT NULL,
    geomeans bytea NOT NULL
);


--
-- Name: run_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.run ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.run_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: series_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.series ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.series_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: token; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.token (
    name text NOT NULL,
    hash text NOT NULL,
    created timestamp with time zone DEFAULT now() NOT NULL
);


--
-- Name: triage; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.triage (
    id integer NOT NULL,
    regression_id integer NOT NULL,
    action text NOT NULL,
    subject text NOT NULL,
    note text NOT NULL,
    who text NOT NULL,
    "time" timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT triage_action_check CHECK ((action = ANY (ARRAY['acknowledge'::text, 'accept'::text, 'ignore'::text, 'reopen'::text, 'merge'::text, 'absorb'::text, 'link'::text, 'unlink'::text])))
);


--
-- Name: triage_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.triage ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.triage_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Name: work_request; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.work_request (
    id integer NOT NULL,
    action text NOT NULL,
    regression_id integer,
    job_id integer,
    test text NOT NULL,
    metric text NOT NULL,
    good text NOT NULL,
    bad text NOT NULL,
    who text NOT NULL,
    state text DEFAULT 'waiting'::text NOT NULL,
    note text DEFAULT ''::text NOT NULL,
    log text DEFAULT ''::text NOT NULL,
    requested timestamp with time zone DEFAULT now() NOT NULL,
    started timestamp with time zone,
    finished timestamp with time zone,
    CONSTRAINT work_request_action_check CHECK ((action = ANY (ARRAY['bisect'::text, 'explain'::text, 'revert'::text]))),
    CONSTRAINT work_request_check CHECK (((regression_id IS NOT NULL) OR (job_id IS NOT NULL))),
    CONSTRAINT work_request_state_check CHECK ((state = ANY (ARRAY['waiting'::text, 'running'::text, 'done'::text, 'failed'::text, 'cancelled'::text])))
);


--
-- Name: work_request_id_seq; Type: SEQUENCE; Schema: public; Owner: -
--

ALTER TABLE public.work_request ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME public.work_request_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


--
-- Data for Name: alert; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.alert (id, regression_id, machine_id, test_id, metric, kind, worse, state, good, bad, surely_good, candidates, cured, before, after, noisy) FROM stdin;
1	3	1	1	2	step	t	confirmed	6	7	6	{7}	\N	0.9983976482137654	1.4967636915920093	t
\.


--
-- Data for Name: announcement; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.announcement (regression_id, standing, culprit, verified) FROM stdin;
1	t	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	t
2	t	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	t
\.


--
-- Data for Name: baseline; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.baseline (job_id, test, seen, passed, updated) FROM stdin;
1	suite/one	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	2026-12-30 00:13:03.016981+00
1	suite/two	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	2a9fca3b38cf116d357b8ed5683150d7bbfda398	2026-12-30 00:13:03.016981+00
1	(build)	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	2026-12-30 00:13:03.037248+00
\.


--
-- Data for Name: bisection; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.bisection (id, key, compiler, regression_id, job, test, metric, good, bad, finished, started, line, probing, culprits, report) FROM stdin;
3	43f11507af584b81f0d7318531f4762b	bisect:repo	\N		test ! -e src/flags.d/WRONG_TWO	status	2a9fca3b38cf116d357b8ed5683150d7bbfda398	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	t	2026-12-30 00:13:06.749819+00	{2a9fca3b38cf116d357b8ed5683150d7bbfda398,2033d00649dc35f7cf3bf28e9ed53cd7b987f183,ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead}		{ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead}	Verdict: culprit\n  culprit  ad7b9021b6  Add WRONG_TWO  (Test Author <author@example.org>, 2026-12-30)\n           confidence 99.9%\n
1	29950e336f6970bca7afa5b5fee7b2ab	mine	1	job	suite/one	run.instructions	2a9fca3b38cf116d357b8ed5683150d7bbfda398	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	t	2026-12-30 00:13:03.097832+00	{2a9fca3b38cf116d357b8ed5683150d7bbfda398,2033d00649dc35f7cf3bf28e9ed53cd7b987f183,ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead}		{}	
2	01717b16785780dc10c152af562ea004	mine	1	job	suite/two	status	2a9fca3b38cf116d357b8ed5683150d7bbfda398	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	t	2026-12-30 00:13:03.356353+00	{2a9fca3b38cf116d357b8ed5683150d7bbfda398,2033d00649dc35f7cf3bf28e9ed53cd7b987f183,ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead}		{}	
\.


--
-- Data for Name: change; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.change (id, regression_id, job, target, test, metric, good, bad, before, after, status_before, status_after, behaviour, detail, noisy) FROM stdin;
7	1	job	native	suite/one	run.instructions	2a9fca3b38cf116d357b8ed5683150d7bbfda398	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	1205561	1425561	pass	pass	pass		f
8	2	job	native	suite/two	status	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	0	1	pass	wrong-output	wrong-output 9cea6802b85d13507357656e23459f40	line 1: expected "sum 42", got "sum 43"	f
\.


--
-- Data for Name: compiler; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.compiler (name, epoch, forge) FROM stdin;
mine	0	
\.


--
-- Data for Name: cure; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.cure (id, regression_id, culprit, since, until, date) FROM stdin;
\.


--
-- Data for Name: examined_pair; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.examined_pair (key) FROM stdin;
2ba179ab0f128050839f96a13aa67e77
46030e64a80034b1bfbbea8d443a0f2b
\.


--
-- Data for Name: explained_file; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.explained_file (explanation_id, "position", source, blamed, before, after) FROM stdin;
1	1	one.c	t	1205579	1425579
2	1	two.c	t	\N	\N
\.


--
-- Data for Name: explained_function; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.explained_function (explanation_id, "position", name, source, blamed, instructions_before, instructions_after, bytes_before, bytes_after, code_before, code_after, diff) FROM stdin;
1	1	main	one.c	t	1100024	1320024	120	120	  push %rbp\n  mov %rsp,%rbp\n  sub $0x10,%rsp\n  mov $0x0,%eax\n  mov %eax,-0x4(%rbp)\nL1:\n  mov -0x4(%rbp),%eax\n  mov rounds(%rip),%ecx\n  cmp %ecx,%eax\n  jge L4\n  jmp L3\nL2:\n  mov -0x4(%rbp),%eax\n  mov %eax,%ecx\n  add $0x1,%eax\n  mov %eax,-0x4(%rbp)\n  jmp L1\nL3:\n  jmp L2\nL4:\n  mov sleepMicroseconds(%rip),%eax\n  mov %rax,%rdi\n  call usleep\n  mov fatalSignal(%rip),%eax\n  mov %rax,%rdi\n  call raise\n  mov sum(%rip),%eax\n  mov %rax,%rsi\n  lea L(%rip),%rax\n  mov %rax,%rdi\n  mov $0x0,%eax\n  call printf\n  mov $0x0,%eax\n  leave\n  ret\n	  push %rbp\n  mov %rsp,%rbp\n  sub $0x10,%rsp\n  mov $0x0,%eax\n  mov %eax,-0x4(%rbp)\nL1:\n  mov -0x4(%rbp),%eax\n  mov rounds(%rip),%ecx\n  cmp %ecx,%eax\n  jge L4\n  jmp L3\nL2:\n  mov -0x4(%rbp),%eax\n  mov %eax,%ecx\n  add $0x1,%eax\n  mov %eax,-0x4(%rbp)\n  jmp L1\nL3:\n  jmp L2\nL4:\n  mov sleepMicroseconds(%rip),%eax\n  mov %rax,%rdi\n  call usleep\n  mov fatalSignal(%rip),%eax\n  mov %rax,%rdi\n  call raise\n  mov sum(%rip),%eax\n  mov %rax,%rsi\n  lea L(%rip),%rax\n  mov %rax,%rdi\n  mov $0x0,%eax\n  call printf\n  mov $0x0,%eax\n  leave\n  ret\n	
1	2	rounds (data)	one.c	t	\N	\N	\N	\N			
2	1	sum (data)	two.c	t	\N	\N	\N	\N			
\.


--
-- Data for Name: explained_pass_time; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.explained_pass_time (explanation_id, "position", name, before, after) FROM stdin;
\.


--
-- Data for Name: explanation; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.explanation (id, regression_id, "position", job, target, test, metric, good, bad, unit, pass, pass_function, pass_limit, reproducer, reduced, made) FROM stdin;
1	1	1	job	native	suite/one	run.instructions	2a9fca3b38cf116d357b8ed5683150d7bbfda398	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	run.instructions			0	/srv/example/state/reproducers/suite-one-run.instructions-2033d00649-e641.tar.gz		2026-12-30 00:13:05.608443+00
2	2	1	job	native	suite/two	status	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	status			0	/srv/example/state/reproducers/suite-two-status-ad7b9021b6-a4c3.tar.gz		2026-12-30 00:13:06.045726+00
\.


--
-- Data for Name: explanation_step; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.explanation_step (explanation_id, "position", name, done, note) FROM stdin;
1	1	file	t	one.c accounts for 100% of the growth
1	2	function	t	the initial value of rounds: nothing else differs, and the change comes and goes with it\nmain has 100% of the growth, though its own code is the same
1	3	pass	f	the compiler lists no pass for -mllvm -opt-bisect-limit, which only Clang and njcc have, and only when they optimise
1	4	disassembly	t	the instructions of these functions are the same with both compilers
1	5	reproducer	t	/srv/example/state/reproducers/suite-one-run.instructions-2033d00649-e641.tar.gz\nits script shows the change with the bad compiler, and not with the good one
2	1	file	t	two.c, the only source
2	2	function	t	the initial value of sum: nothing else differs, and the change comes and goes with it
2	3	pass	f	the compiler lists no pass for -mllvm -opt-bisect-limit, which only Clang and njcc have, and only when they optimise
2	4	disassembly	t	the instructions of these functions are the same with both compilers
2	5	reproducer	t	/srv/example/state/reproducers/suite-two-status-ad7b9021b6-a4c3.tar.gz\nits script shows the change with the bad compiler, and not with the good one
\.


--
-- Data for Name: file_result; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.file_result (run_id, test, "position", source, object_hash, seconds, peak_bytes, instructions, text_bytes) FROM stdin;
1	suite/one	0	one.c	93d7427766465faaef63cad8c9d55a7f	0.018100143000083335	2850816	\N	120
1	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	0.00997688500001459	2850816	\N	120
2	suite/one	0	one.c	90070b80c27cef8c71a49da8ab360a58	0.009576154000114911	2850816	\N	120
2	suite/two	0	two.c	666d0960b6d198b36b7bd35cd51638f5	0.009769596999831265	2850816	\N	120
3	suite/one	0	one.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
4	suite/one	0	one.c	90070b80c27cef8c71a49da8ab360a58	\N	\N	\N	120
5	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
6	suite/two	0	two.c	666d0960b6d198b36b7bd35cd51638f5	\N	\N	\N	120
7	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
8	suite/two	0	two.c	666d0960b6d198b36b7bd35cd51638f5	\N	\N	\N	120
9	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
10	suite/two	0	two.c	666d0960b6d198b36b7bd35cd51638f5	\N	\N	\N	120
11	suite/one	0	one.c	90070b80c27cef8c71a49da8ab360a58	\N	\N	\N	120
12	suite/one	0	one.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
13	suite/one	0	one.c	90070b80c27cef8c71a49da8ab360a58	\N	\N	\N	120
14	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
15	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
16	suite/two	0	two.c	666d0960b6d198b36b7bd35cd51638f5	\N	\N	\N	120
17	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
18	suite/two	0	two.c	666d0960b6d198b36b7bd35cd51638f5	\N	\N	\N	120
19	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
20	suite/two	0	two.c	666d0960b6d198b36b7bd35cd51638f5	\N	\N	\N	120
21	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
22	suite/two	0	two.c	666d0960b6d198b36b7bd35cd51638f5	\N	\N	\N	120
23	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
24	suite/two	0	two.c	666d0960b6d198b36b7bd35cd51638f5	\N	\N	\N	120
25	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	0.00716875699981756	2850816	\N	120
26	suite/one	0	one.c	93d7427766465faaef63cad8c9d55a7f	0.013042014999882667	2850816	\N	120
26	suite/two	0	two.c	666d0960b6d198b36b7bd35cd51638f5	0.013808492999942246	2850816	\N	120
27	suite/one	0	one.c	90070b80c27cef8c71a49da8ab360a58	0.006210010000359034	2850816	\N	120
27	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	0.006347627999730321	2850816	\N	120
\.


--
-- Data for Name: function_count; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.function_count (key, function, instructions) FROM stdin;
7c0bca337a1366af0e3367485891d149	(elsewhere)	1205561
7826b1daf2f386f9b068b735644ae7e0	(elsewhere)	1425561
77b0db69a0dd80e91ebe4877ce676339	(elsewhere)	1205561
\.


--
-- Data for Name: history_block; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.history_block (id, source, runs) FROM stdin;
\.


--
-- Data for Name: history_strip; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.history_strip (block_id, series, method, cells) FROM stdin;
\.


--
-- Data for Name: imported_chunk; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.imported_chunk (run_id, first_test, last_test, metric, encoding, width, cells, samples) FROM stdin;
1	2	2	0	-1	8	\\x00000000	\\x3fd5555555555555
1	1	1	2	-1	8	\\x00000000	\\x3ff002b68c4801dc
2	2	2	0	-1	8	\\x00000000	\\x3fe5555555555555
2	1	1	2	-1	8	\\x00000000	\\x3fefe944c5703b01
3	2	2	0	0	1	\\x00000000	\\x01
3	1	1	2	-1	8	\\x00000000	\\x3feffa19d1880bc1
4	2	2	0	-1	8	\\x00000000	\\x3ff5555555555555
4	1	1	2	-1	8	\\x00000000	\\x3fefe4572729a39d
5	2	2	0	-1	8	\\x00000000	\\x3ffaaaaaaaaaaaab
5	1	1	2	-1	8	\\x00000000	\\x3fefef8041d88c59
6	2	2	0	0	1	\\x00000000	\\x02
6	1	1	2	-1	8	\\x00000000	\\x3feff2df9fef67eb
7	2	2	0	-1	8	\\x00000000	\\x4002aaaaaaaaaaab
7	1	1	2	-1	8	\\x00000000	\\x3ff7f2be7c13a585
8	2	2	0	-1	8	\\x00000000	\\x4005555555555555
8	1	1	2	-1	8	\\x00000000	\\x3ff7fd761bfd7584
9	2	2	0	0	1	\\x00000000	\\x03
9	1	1	2	-1	8	\\x00000000	\\x3ff810dd671509dc
10	2	2	0	-1	8	\\x00000000	\\x400aaaaaaaaaaaab
10	1	1	2	-1	8	\\x00000000	\\x3ff81c3983d27eec
\.


--
-- Data for Name: imported_description; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.imported_description (id, hash, keys) FROM stdin;
1	1e3dc9d47b75ef21cf80b90003d1e74a	{os,"\\"1\\""}
\.


--
-- Data for Name: imported_machine; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.imported_machine (id, suite_id, name, description_id, retired) FROM stdin;
1	1	board	1	\N
\.


--
-- Data for Name: imported_metric; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.imported_metric (suite_id, "position", name, type, bigger_is_better, ignore_same_hash, display_name, unit, unit_abbreviation) FROM stdin;
1	0	compile_time	Real	f	f	Compile Time	seconds	s
1	1	compile_status	Status	f	f			
1	2	execution_time	Real	f	t	Execution Time	seconds	s
1	3	execution_status	Status	f	f			
1	4	score	Real	t	t	Score		
1	5	mem_bytes	Real	f	f	Memory Usage	bytes	b
1	6	hash	Hash	f	f			
1	7	hash_status	Status	f	f			
1	8	code_size	Real	f	f	Code Size	bytes	b
\.


--
-- Data for Name: imported_order; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.imported_order (id, suite_id, name, sort_key, place) FROM stdin;
1	1	1001	\\x010104313030310031303031	name
2	1	1002	\\x010104313030320031303032	name
3	1	1003	\\x010104313030330031303033	name
4	1	1004	\\x010104313030340031303034	name
5	1	1005	\\x010104313030350031303035	name
6	1	1006	\\x010104313030360031303036	name
7	1	1007	\\x010104313030370031303037	name
8	1	1008	\\x010104313030380031303038	name
9	1	1009	\\x010104313030390031303039	name
10	1	1010	\\x010104313031300031303130	name
\.


--
-- Data for Name: imported_profile; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.imported_profile (run_id, test_id, base64) FROM stdin;
\.


--
-- Data for Name: imported_run; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.imported_run (id, machine_id, order_id, description_id, started, finished, version, order_name, sort_key, keys) FROM stdin;
1	1	1	1	2026-12-30 00:13:06+00	2026-12-30 00:13:06+00	-1890585363623435588	1001	\\x010104313030310031303031	{}
2	1	2	1	2026-12-30 00:13:06+00	2026-12-30 00:13:06+00	-7384330831296528400	1002	\\x010104313030320031303032	{}
3	1	3	1	2026-12-30 00:13:06+00	2026-12-30 00:13:06+00	-7981575692401578449	1003	\\x010104313030330031303033	{}
4	1	4	1	2026-12-30 00:13:06+00	2026-12-30 00:13:06+00	2596079530540310543	1004	\\x010104313030340031303034	{}
5	1	5	1	2026-12-30 00:13:06+00	2026-12-30 00:13:06+00	8154793703969469964	1005	\\x010104313030350031303035	{}
6	1	6	1	2026-12-30 00:13:06+00	2026-12-30 00:13:06+00	-5533636505691669190	1006	\\x010104313030360031303036	{}
7	1	7	1	2026-12-30 00:13:06+00	2026-12-30 00:13:06+00	-6777579552548926638	1007	\\x010104313030370031303037	{}
8	1	8	1	2026-12-30 00:13:06+00	2026-12-30 00:13:06+00	2732480439772559739	1008	\\x010104313030380031303038	{}
9	1	9	1	2026-12-30 00:13:06+00	2026-12-30 00:13:06+00	4641082305213790639	1009	\\x010104313030390031303039	{}
10	1	10	1	2026-12-30 00:13:06+00	2026-12-30 00:13:06+00	8256876240955869280	1010	\\x010104313031300031303130	{}
\.


--
-- Data for Name: imported_suite; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.imported_suite (id, name, machine_fields, run_fields, order_fields) FROM stdin;
1	nts	{hardware,os}	{}	{llvm_project_revision}
\.


--
-- Data for Name: imported_test; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.imported_test (id, suite_id, name) FROM stdin;
1	1	step
2	1	a/b
\.


--
-- Data for Name: instruction_count; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.instruction_count (key, instructions, output_hash, reusable) FROM stdin;
7c0bca337a1366af0e3367485891d149	1205561	209f898208f778451df4232e0d31bf72	t
7826b1daf2f386f9b068b735644ae7e0	1425561	209f898208f778451df4232e0d31bf72	t
77b0db69a0dd80e91ebe4877ce676339	1205561	9cea6802b85d13507357656e23459f40	f
\.


--
-- Data for Name: job; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.job (id, name, compiler, target, retired) FROM stdin;
1	job	mine	native	2026-12-30 00:13:06.650837+00
\.


--
-- Data for Name: known_commit; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.known_commit (hash, parent, author, date, subject, forge) FROM stdin;
2a9fca3b38cf116d357b8ed5683150d7bbfda398		Test Author <author@example.org>	2026-12-30 00:13:00+00	Start	
2033d00649dc35f7cf3bf28e9ed53cd7b987f183	2a9fca3b38cf116d357b8ed5683150d7bbfda398	Test Author <author@example.org>	2026-12-30 00:13:02+00	Grüße: it's "slow" \\ now	
ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	Test Author <author@example.org>	2026-12-30 00:13:02+00	Add WRONG_TWO	
\.


--
-- Data for Name: machine; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.machine (id, name, description) FROM stdin;
1	localhost	2 x AMD EPYC, Linux 7.3.0-fc-v793
\.


--
-- Data for Name: migration; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.migration (version, applied) FROM stdin;
1	2026-12-30 00:13:01.452046+00
2	2026-12-30 00:13:01.452046+00
3	2026-12-30 00:13:01.452046+00
4	2026-12-30 00:13:01.452046+00
5	2026-12-30 00:13:01.452046+00
6	2026-12-30 00:13:01.452046+00
7	2026-12-30 00:13:01.452046+00
8	2026-12-30 00:13:01.452046+00
9	2026-12-30 00:13:01.452046+00
\.


--
-- Data for Name: night; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.night (id, job_id, revision, started, finished, error, log) FROM stdin;
1	1	2a9fca3b38cf116d357b8ed5683150d7bbfda398	2026-12-30 00:13:01.829319+00	2026-12-30 00:13:02.227419+00		00:13:02 job: measuring 2 programs at 2a9fca3b38 (Start)\n
2	1	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	2026-12-30 00:13:02.361863+00	2026-12-30 00:13:06.053498+00		00:13:02 job: measuring 2 programs at ad7b9021b6 (Add WRONG_TWO)\n00:13:02 job: measuring 2 possible changes again on both sides\n00:13:03 job: bisecting run.instructions of suite/one over 2 revisions\n00:13:03 job: bisecting status of suite/two over 2 revisions\n00:13:03 job: measuring 1 program at 2033d00649 (Grüße: it's "slow" \\ now)\n00:13:03 regression 1: testing the revert of 2033d00649 at ad7b9021b6\n00:13:04 job: measuring 2 programs at dcf2def428 (Revert "Grüße: it's "slow" \\ now")\n00:13:04 regression 2: testing the revert of ad7b9021b6 at ad7b9021b6\n00:13:04 job: measuring 2 programs at 3e1ba01c2b (Revert "Add WRONG_TWO")\n00:13:04 regression 1: explaining run.instructions of suite/one\n00:13:05 regression 2: explaining status of suite/two\n
\.


--
-- Data for Name: order_repository; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.order_repository (origin) FROM stdin;
/srv/example/repo
\.


--
-- Data for Name: outbox; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.outbox (id, key, event, compiler, recipient, body, created, state, attempts, problem) FROM stdin;
1	83d3f075e96cb1c067c6684321d1930a	regression	mine	team@example.org		2026-12-30 00:13:06.098398+00	sent	1	
2	1cac0a33eaff1e0f051c350b36f76e5c	regression	mine	team@example.org		2026-12-30 00:13:06.108321+00	sent	1	
\.


--
-- Data for Name: probe; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.probe (id, bisection_id, revision, outcome, value, signature, kind, identity, log, seconds, trusted, taken) FROM stdin;
1	1	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	read	1425561			ba9f8110c40ba0f2e73a22d9f7cf566d	pass	0.001350223	t	2026-12-30 00:13:03.121637+00
2	1	2a9fca3b38cf116d357b8ed5683150d7bbfda398	read	1205561			52618067da46594a233e13fcd85308a7	pass	0.002460064	t	2026-12-30 00:13:03.135023+00
3	1	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	1425561			ba9f8110c40ba0f2e73a22d9f7cf566d	pass	0.058602329	t	2026-12-30 00:13:03.199659+00
4	1	2a9fca3b38cf116d357b8ed5683150d7bbfda398	read	1205561			52618067da46594a233e13fcd85308a7	pass	0.075905107	t	2026-12-30 00:13:03.29659+00
5	1	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	1425561			ba9f8110c40ba0f2e73a22d9f7cf566d	pass	0.033933284	t	2026-12-30 00:13:03.33331+00
6	2	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	read	1	9cea6802b85d13507357656e23459f40line #: expected "sum #", got "sum #"	wrong-output	f89867a5045cb73fc8169e4fcd8d95dd	wrong-output\nline 1: expected "sum 42", got "sum 43"	0.001538726	t	2026-12-30 00:13:03.375643+00
7	2	2a9fca3b38cf116d357b8ed5683150d7bbfda398	read	0			0962846da0e231eee7865104b84881d5	pass	0.003358159	t	2026-12-30 00:13:03.395805+00
8	2	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	0			c923afb1c1e5b57cfd197d6f9fc12729	pass	0.04912419	t	2026-12-30 00:13:03.449854+00
9	2	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	0			c923afb1c1e5b57cfd197d6f9fc12729	pass	0.028772533	t	2026-12-30 00:13:03.498488+00
10	2	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	read	1	9cea6802b85d13507357656e23459f40line #: expected "sum #", got "sum #"	wrong-output	f89867a5045cb73fc8169e4fcd8d95dd	wrong-output\nline 1: expected "sum 42", got "sum 43"	0.05375113	t	2026-12-30 00:13:03.559377+00
11	2	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	0			c923afb1c1e5b57cfd197d6f9fc12729	pass	0.035995413	t	2026-12-30 00:13:03.599128+00
12	2	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	read	1	9cea6802b85d13507357656e23459f40line #: expected "sum #", got "sum #"	wrong-output	f89867a5045cb73fc8169e4fcd8d95dd	wrong-output\nline 1: expected "sum 42", got "sum 43"	0.027003445	t	2026-12-30 00:13:03.629405+00
13	2	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	0			c923afb1c1e5b57cfd197d6f9fc12729	pass	0.033479904	t	2026-12-30 00:13:03.667191+00
14	2	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	read	1	9cea6802b85d13507357656e23459f40line #: expected "sum #", got "sum #"	wrong-output	f89867a5045cb73fc8169e4fcd8d95dd	wrong-output\nline 1: expected "sum 42", got "sum 43"	0.037161209	t	2026-12-30 00:13:03.708504+00
15	2	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	0			c923afb1c1e5b57cfd197d6f9fc12729	pass	0.031565883	t	2026-12-30 00:13:03.74245+00
16	2	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	read	1	9cea6802b85d13507357656e23459f40line #: expected "sum #", got "sum #"	wrong-output	f89867a5045cb73fc8169e4fcd8d95dd	wrong-output\nline 1: expected "sum 42", got "sum 43"	0.028125159	t	2026-12-30 00:13:03.772882+00
17	2	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	0			c923afb1c1e5b57cfd197d6f9fc12729	pass	0.034486532	t	2026-12-30 00:13:03.809816+00
18	2	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	read	1	9cea6802b85d13507357656e23459f40line #: expected "sum #", got "sum #"	wrong-output	f89867a5045cb73fc8169e4fcd8d95dd	wrong-output\nline 1: expected "sum 42", got "sum 43"	0.027611154	t	2026-12-30 00:13:03.840305+00
19	3	2a9fca3b38cf116d357b8ed5683150d7bbfda398	read	0				the command ended with exit status 0	0.040394966	t	2026-12-30 00:13:06.823309+00
20	3	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	read	1	failure 1\n	failure		the command ended with exit status 1	0.0408396	t	2026-12-30 00:13:06.870625+00
21	3	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	0				the command ended with exit status 0	0.034476022	t	2026-12-30 00:13:06.911124+00
22	3	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	0				the command ended with exit status 0	0.002184298	t	2026-12-30 00:13:06.932435+00
23	3	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	read	1	failure 1\n	failure		the command ended with exit status 1	0.002717198	t	2026-12-30 00:13:06.939012+00
24	3	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	0				the command ended with exit status 0	0.007309962	t	2026-12-30 00:13:06.950095+00
25	3	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	read	1	failure 1\n	failure		the command ended with exit status 1	0.00582664	t	2026-12-30 00:13:06.958245+00
26	3	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	0				the command ended with exit status 0	0.008862795	t	2026-12-30 00:13:06.973184+00
27	3	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	read	1	failure 1\n	failure		the command ended with exit status 1	0.008933919	t	2026-12-30 00:13:06.985225+00
28	3	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	0				the command ended with exit status 0	0.0075433	t	2026-12-30 00:13:06.996426+00
29	3	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	read	1	failure 1\n	failure		the command ended with exit status 1	0.006676153	t	2026-12-30 00:13:07.007546+00
30	3	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	read	0				the command ended with exit status 0	0.004853494	t	2026-12-30 00:13:07.017963+00
31	3	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	read	1	failure 1\n	failure		the command ended with exit status 1	0.005153638	t	2026-12-30 00:13:07.026335+00
\.


--
-- Data for Name: regression; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.regression (id, compiler, state, verdict, candidates, confidence, note, checked, announced, found, drift, improvement) FROM stdin;
1	mine	open	culprit	{2033d00649dc35f7cf3bf28e9ed53cd7b987f183}	1		ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	t	2026-12-30 00:13:03.016981+00	f	f
2	mine	open	culprit	{ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead}	0.9990234375		ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	t	2026-12-30 00:13:03.899671+00	f	f
3	\N	open	pending	{}	0			t	2026-12-30 00:13:06.383422+00	f	f
\.


--
-- Data for Name: result; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.result (run_id, test, status, detail, context, aspects, clean_build, compiler_hash, executable_hash, output_hash, count_key) FROM stdin;
1	suite/one	pass		8951117a9fb389a7a4c0c01a619e4f14	15	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
1	suite/two	pass		cc5f6d2538862eae6ff563859daa95e8	15	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
2	suite/one	pass		8951117a9fb389a7a4c0c01a619e4f14	15	t	f89867a5045cb73fc8169e4fcd8d95dd	ba9f8110c40ba0f2e73a22d9f7cf566d	209f898208f778451df4232e0d31bf72	7826b1daf2f386f9b068b735644ae7e0
2	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	cc5f6d2538862eae6ff563859daa95e8	15	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	77b0db69a0dd80e91ebe4877ce676339
3	suite/one	pass		8951117a9fb389a7a4c0c01a619e4f14	1	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
4	suite/one	pass		8951117a9fb389a7a4c0c01a619e4f14	1	t	f89867a5045cb73fc8169e4fcd8d95dd	ba9f8110c40ba0f2e73a22d9f7cf566d	209f898208f778451df4232e0d31bf72	7826b1daf2f386f9b068b735644ae7e0
5	suite/two	pass		cc5f6d2538862eae6ff563859daa95e8	4	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
6	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	cc5f6d2538862eae6ff563859daa95e8	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
7	suite/two	pass		cc5f6d2538862eae6ff563859daa95e8	4	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
8	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	cc5f6d2538862eae6ff563859daa95e8	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
9	suite/two	pass		cc5f6d2538862eae6ff563859daa95e8	4	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
10	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	cc5f6d2538862eae6ff563859daa95e8	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
11	suite/one	pass		8951117a9fb389a7a4c0c01a619e4f14	1	t	c923afb1c1e5b57cfd197d6f9fc12729	ba9f8110c40ba0f2e73a22d9f7cf566d	209f898208f778451df4232e0d31bf72	7826b1daf2f386f9b068b735644ae7e0
12	suite/one	pass		8951117a9fb389a7a4c0c01a619e4f14	1	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
13	suite/one	pass		8951117a9fb389a7a4c0c01a619e4f14	1	t	c923afb1c1e5b57cfd197d6f9fc12729	ba9f8110c40ba0f2e73a22d9f7cf566d	209f898208f778451df4232e0d31bf72	7826b1daf2f386f9b068b735644ae7e0
14	suite/two	pass		cc5f6d2538862eae6ff563859daa95e8	4	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
15	suite/two	pass		cc5f6d2538862eae6ff563859daa95e8	4	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
16	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	cc5f6d2538862eae6ff563859daa95e8	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
17	suite/two	pass		cc5f6d2538862eae6ff563859daa95e8	4	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
18	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	cc5f6d2538862eae6ff563859daa95e8	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
19	suite/two	pass		cc5f6d2538862eae6ff563859daa95e8	4	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
20	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	cc5f6d2538862eae6ff563859daa95e8	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
21	suite/two	pass		cc5f6d2538862eae6ff563859daa95e8	4	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
22	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	cc5f6d2538862eae6ff563859daa95e8	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
23	suite/two	pass		cc5f6d2538862eae6ff563859daa95e8	4	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
24	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	cc5f6d2538862eae6ff563859daa95e8	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
25	suite/two	pass		cc5f6d2538862eae6ff563859daa95e8	15	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
26	suite/one	pass		8951117a9fb389a7a4c0c01a619e4f14	15	t	d78b094cc516262ded85c2e521244f09	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
26	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	cc5f6d2538862eae6ff563859daa95e8	15	t	d78b094cc516262ded85c2e521244f09	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	77b0db69a0dd80e91ebe4877ce676339
27	suite/one	pass		8951117a9fb389a7a4c0c01a619e4f14	15	t	c923afb1c1e5b57cfd197d6f9fc12729	ba9f8110c40ba0f2e73a22d9f7cf566d	209f898208f778451df4232e0d31bf72	7826b1daf2f386f9b068b735644ae7e0
27	suite/two	pass		cc5f6d2538862eae6ff563859daa95e8	15	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
\.


--
-- Data for Name: revert; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.revert (regression_id, tip, verified, report, patch, recommended, reason, real_time, commit, branch, clone, dependents, kept_files, conflicts, measured_without) FROM stdin;
1	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	t	cures:\n  job suite/one run.instructions 1426 k -> 1206 k (-15.43%)\nbreaks no test	\\x46726f6d2066393935323135396432653437356361613537643337316537386131316138313362666136343563204d6f6e205365702031372030303a30303a303020323030310a46726f6d3a204e696768746a6172203c6e696768746a6172406c6f63616c686f73743e0a446174653a205765642c2033302044656320323032362030303a31333a3034202b303030300a5375626a6563743a205b50415443485d203d3f5554462d383f713f5265766572743d32302247723d43333d42433d43333d3946653a3d3230697427733d323022736c6f77223d32305c3f3d0a203d3f5554462d383f713f3d32306e6f77223f3d0a4d494d452d56657273696f6e3a20312e300a436f6e74656e742d547970653a20746578742f706c61696e3b20636861727365743d5554462d380a436f6e74656e742d5472616e736665722d456e636f64696e673a20386269740a0a54686973207265766572747320636f6d6d697420323033336430303634396463333566376366336266323865396564353363643762393837663138332e0a0a416761696e73742069747320706172656e742c207468617420636f6d6d6974206368616e6765733a0a0a20206a6f622073756974652f6f6e652072756e2e696e737472756374696f6e732031323035353631202d3e203134323535363120282b31382e323525290a0a566572696669656420617420616437623930323162362c2074686973207265766572740a0a202063757265733a0a202020206a6f622073756974652f6f6e652072756e2e696e737472756374696f6e732031343236206b202d3e2031323036206b20282d31352e343325290a2020627265616b73206e6f20746573740a0a4974206973207265636f6d6d656e6465643a2069742077696e73206261636b2074686520636f756e74733b207265616c2074696d6520776173206e6f7420636f6d70617265642e0a0a546f20726570726f647563653a0a0a20206e696768746a617220636f6d7061726520326139666361336233386366313136643335376238656435363833313530643762626664613339382032303333643030363439646333356637636633626632386539656435336364376239383766313833202d2d6a6f62206a6f62202d2d746573742073756974652f6f6e650a0a546865206f726967696e616c206d6573736167653a0a0a3e204772c3bcc39f653a20697427732022736c6f7722205c206e6f770a2d2d2d0a207372632f666c6167732e642f736c6f77207c2031202d0a20312066696c65206368616e6765642c20312064656c6574696f6e282d290a2064656c657465206d6f646520313030363434207372632f666c6167732e642f736c6f770a0a64696666202d2d67697420612f7372632f666c6167732e642f736c6f7720622f7372632f666c6167732e642f736c6f770a64656c657465642066696c65206d6f6465203130303634340a696e64657820303462646230632e2e303030303030300a2d2d2d20612f7372632f666c6167732e642f736c6f770a2b2b2b202f6465762f6e756c6c0a4040202d31202b302c302040400a2d2d44534c4f575f4f4e450a	t	it wins back the counts; real time was not compared	not-measured	f9952159d2e475caa57d371e78a11a813bfa645c	nightjar-revert-2033d00649	/srv/example/state/clones/0138167535833868.git	{}	{}	{}	{}
2	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	t	cures:\n  job suite/two wrong-output -> pass\nbreaks no test	\\x46726f6d2037366265383935633136363037663737616631306137393637343665343061303132313438613364204d6f6e205365702031372030303a30303a303020323030310a46726f6d3a204e696768746a6172203c6e696768746a6172406c6f63616c686f73743e0a446174653a205765642c2033302044656320323032362030303a31333a3034202b303030300a5375626a6563743a205b50415443485d2052657665727420224164642057524f4e475f54574f220a0a54686973207265766572747320636f6d6d697420616437623930323162363363643465316263666432626564363339623061343261323035346561642e0a0a416761696e73742069747320706172656e742c207468617420636f6d6d6974206368616e6765733a0a0a20206a6f622073756974652f74776f2070617373202d3e2077726f6e672d6f75747075740a202020206c696e6520313a206578706563746564202273756d203432222c20676f74202273756d203433220a0a566572696669656420617420616437623930323162362c2074686973207265766572740a0a202063757265733a0a202020206a6f622073756974652f74776f2077726f6e672d6f7574707574202d3e20706173730a2020627265616b73206e6f20746573740a0a4974206973207265636f6d6d656e6465643a2069742063757265732061206661696c7572652e0a0a546f20726570726f647563653a0a0a20206e696768746a617220636f6d7061726520323033336430303634396463333566376366336266323865396564353363643762393837663138332061643762393032316236336364346531626366643262656436333962306134326132303534656164202d2d6a6f62206a6f62202d2d746573742073756974652f74776f0a0a546865206f726967696e616c206d6573736167653a0a0a3e204164642057524f4e475f54574f0a2d2d2d0a207372632f666c6167732e642f57524f4e475f54574f207c2031202d0a20312066696c65206368616e6765642c20312064656c6574696f6e282d290a2064656c657465206d6f646520313030363434207372632f666c6167732e642f57524f4e475f54574f0a0a64696666202d2d67697420612f7372632f666c6167732e642f57524f4e475f54574f20622f7372632f666c6167732e642f57524f4e475f54574f0a64656c657465642066696c65206d6f6465203130303634340a696e64657820636561353536332e2e303030303030300a2d2d2d20612f7372632f666c6167732e642f57524f4e475f54574f0a2b2b2b202f6465762f6e756c6c0a4040202d31202b302c302040400a2d2d4457524f4e475f54574f0a	t	it cures a failure	not-measured	76be895c16607f77af10a796746e40a012148a3d	nightjar-revert-ad7b9021b6	/srv/example/state/clones/0138167535833868.git	{}	{}	{}	{}
\.


--
-- Data for Name: revert_action; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.revert_action (compiler, culprit, kind, state, commit, branch, detail, date) FROM stdin;
\.


--
-- Data for Name: revert_effect; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.revert_effect (regression_id, "position", kind, job, test, metric, without_revert, with_revert, text) FROM stdin;
1	0	cures	job	suite/one	run.instructions	1425561	1205561	run.instructions 1426 k -> 1206 k (-15.43%)
2	0	cures	job	suite/two	status	1	0	wrong-output -> pass
\.


--
-- Data for Name: revision; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.revision (id, compiler, name, "position", author, date, subject) FROM stdin;
1	mine	2a9fca3b38cf116d357b8ed5683150d7bbfda398	1	Test Author <author@example.org>	2026-12-30 00:13:00+00	Start
2	mine	ad7b9021b63cd4e1bcfd2bed639b0a42a2054ead	3	Test Author <author@example.org>	2026-12-30 00:13:02+00	Add WRONG_TWO
3	mine	2033d00649dc35f7cf3bf28e9ed53cd7b987f183	2	Test Author <author@example.org>	2026-12-30 00:13:02+00	Grüße: it's "slow" \\ now
4	mine	dcf2def428ff2a2242b903f1fce3a4f7e3b3d516	4	Nightjar <nightjar@localhost>	2026-12-30 00:13:02+00	Revert "Grüße: it's "slow" \\ now"
5	mine	3e1ba01c2b757778f39fff278f67c82ee31ec439	4	Nightjar <nightjar@localhost>	2026-12-30 00:13:02+00	Revert "Add WRONG_TWO"
\.


--
-- Data for Name: run; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.run (id, job_id, revision_id, machine_id, purpose, flags, finished) FROM stdin;
1	1	1	1	nightly	{}	2026-12-30 00:13:02.172823+00
2	1	2	1	nightly	{}	2026-12-30 00:13:02.667859+00
3	1	1	1	confirm	{}	2026-12-30 00:13:02.777382+00
4	1	2	1	confirm	{}	2026-12-30 00:13:02.842744+00
5	1	1	1	confirm	{}	2026-12-30 00:13:02.871203+00
6	1	2	1	confirm	{}	2026-12-30 00:13:02.902892+00
7	1	1	1	confirm	{}	2026-12-30 00:13:02.926299+00
8	1	2	1	confirm	{}	2026-12-30 00:13:02.953088+00
9	1	1	1	confirm	{}	2026-12-30 00:13:02.983196+00
10	1	2	1	confirm	{}	2026-12-30 00:13:03.014091+00
11	1	3	1	probe	{}	2026-12-30 00:13:03.19757+00
12	1	1	1	probe	{}	2026-12-30 00:13:03.2934+00
13	1	3	1	probe	{}	2026-12-30 00:13:03.327912+00
14	1	3	1	probe	{}	2026-12-30 00:13:03.445753+00
15	1	3	1	probe	{}	2026-12-30 00:13:03.49375+00
16	1	2	1	probe	{}	2026-12-30 00:13:03.555379+00
17	1	3	1	probe	{}	2026-12-30 00:13:03.596481+00
18	1	2	1	probe	{}	2026-12-30 00:13:03.625524+00
19	1	3	1	probe	{}	2026-12-30 00:13:03.663263+00
20	1	2	1	probe	{}	2026-12-30 00:13:03.703393+00
21	1	3	1	probe	{}	2026-12-30 00:13:03.738911+00
22	1	2	1	probe	{}	2026-12-30 00:13:03.770011+00
23	1	3	1	probe	{}	2026-12-30 00:13:03.807081+00
24	1	2	1	probe	{}	2026-12-30 00:13:03.833917+00
25	1	3	1	probe	{}	2026-12-30 00:13:03.885728+00
26	1	4	1	revert	{}	2026-12-30 00:13:04.207037+00
27	1	5	1	revert	{}	2026-12-30 00:13:04.47701+00
\.


--
-- Data for Name: run_digest; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.run_digest (source, run_id, stamp, tests, failures, geomeans) FROM stdin;
n1	1	-6500643637237550872	2	0	\\x000000000000000039b65351eab92d40636f6d70696c652e6d656d6f7279000000000000000000a8162d7c173d11c0636f6d70696c652e74696d6500000000000000000072867bdb41012c4072756e2e696e737472756374696f6e73000000000000000000504d3aa3690f2c4072756e2e6d656d6f7279000000000000000000ec9ec9947b2017c072756e2e74696d65000000000000000000c979443c6426134073697a652e7465787400
n1	2	-1133837869222496950	2	1	\\x000000000000000039b65351eab92d40636f6d70696c652e6d656d6f727900387781cb625fd4bf1b2ee5a80d8312c0636f6d70696c652e74696d650040a3b2d79574b53fb8eb2a072b2c2c4072756e2e696e737472756374696f6e73000000000000000000504d3aa3690f2c4072756e2e6d656d6f7279002817e3c6fe18e6bfd001a66d9be319c072756e2e74696d65000000000000000000c979443c6426134073697a652e7465787400
\.


--
-- Data for Name: sample; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sample (run_id, series_id, samples) FROM stdin;
1	1	{2850816}
1	2	{0.018100143000083335}
1	3	{1205561}
1	4	{1306624}
1	5	{0.0009203869999510061}
1	6	{120}
1	7	{2850816}
1	8	{0.00997688500001459}
1	9	{1205561}
1	10	{1306624}
1	11	{0.0018754880002234131}
1	12	{120}
2	1	{2850816}
2	2	{0.009576154000114911}
2	3	{1425561}
2	4	{1306624}
2	5	{0.0045262599996931385}
2	6	{120}
2	7	{2850816}
2	8	{0.009769596999831265}
2	9	{1205561}
2	10	{1306624}
2	11	{0.0009625060001781094}
2	12	{120}
3	3	{1205561}
3	4	{1306624}
3	5	{0.0008264500002042041}
3	6	{120}
4	3	{1425561}
4	4	{1306624}
4	5	{0.0008987060000436031}
4	6	{120}
5	10	{1306624}
5	11	{0.0009639479999350442}
5	12	{120}
6	10	{1306624}
6	11	{0.0008950390001700725}
6	12	{120}
7	10	{1306624}
7	11	{0.0009893559999909485}
7	12	{120}
8	10	{1306624}
8	11	{0.0021189349999986007}
8	12	{120}
9	10	{1175552}
9	11	{0.0026585069999782718}
9	12	{120}
10	10	{1306624}
10	11	{0.0009425279999959457}
10	12	{120}
11	3	{1425561}
11	4	{1306624}
11	5	{0.0012138170000071113}
11	6	{120}
12	3	{1205561}
12	4	{1306624}
12	5	{0.0035762080001404684}
12	6	{120}
13	3	{1425561}
13	4	{1306624}
13	5	{0.0012667959999816958}
13	6	{120}
14	10	{1306624}
14	11	{0.005106839999825752}
14	12	{120}
15	10	{1306624}
15	11	{0.0014365249999173102}
15	12	{120}
16	10	{1306624}
16	11	{0.007840036999823496}
16	12	{120}
17	10	{1306624}
17	11	{0.0030292930000541674}
17	12	{120}
18	10	{1306624}
18	11	{0.0012134469998272834}
18	12	{120}
19	10	{1306624}
19	11	{0.0010522939996917557}
19	12	{120}
20	10	{1306624}
20	11	{0.002246795000246493}
20	12	{120}
21	10	{1306624}
21	11	{0.0013650509999934002}
21	12	{120}
22	10	{1306624}
22	11	{0.0009438799997951719}
22	12	{120}
23	10	{1306624}
23	11	{0.000920837999728974}
23	12	{120}
24	10	{1306624}
24	11	{0.0009016320000228006}
24	12	{120}
25	7	{2850816}
25	8	{0.00716875699981756}
25	9	{1205561}
25	10	{1306624}
25	11	{0.0054810219999126275}
25	12	{120}
26	1	{2850816}
26	2	{0.013042014999882667}
26	3	{1205561}
26	4	{1306624}
26	5	{0.0009021219998430752}
26	6	{120}
26	7	{2850816}
26	8	{0.013808492999942246}
26	9	{1205561}
26	10	{1306624}
26	11	{0.003614760999880673}
26	12	{120}
27	1	{2850816}
27	2	{0.006210010000359034}
27	3	{1425561}
27	4	{1306624}
27	5	{0.0018692359999477048}
27	6	{120}
27	7	{2850816}
27	8	{0.006347627999730321}
27	9	{1205561}
27	10	{1306624}
27	11	{0.0009886039997581975}
27	12	{120}
\.


--
-- Data for Name: series; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.series (id, job_id, machine_id, test, metric, method) FROM stdin;
1	1	1	suite/one	compile.memory	peak resident set
2	1	1	suite/one	compile.time	wall clock
3	1	1	suite/one	run.instructions	plugin 1, qemu-x86_64 7.2.22 -cpu max
4	1	1	suite/one	run.memory	peak resident set
5	1	1	suite/one	run.time	wall clock
6	1	1	suite/one	size.text	executable sections of the objects
7	1	1	suite/two	compile.memory	peak resident set
8	1	1	suite/two	compile.time	wall clock
9	1	1	suite/two	run.instructions	plugin 1, qemu-x86_64 7.2.22 -cpu max
10	1	1	suite/two	run.memory	peak resident set
11	1	1	suite/two	run.time	wall clock
12	1	1	suite/two	size.text	executable sections of the objects
\.


--
-- Data for Name: token; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.token (name, hash, created) FROM stdin;
uploader	7956d4029988f2d9343498f227dff440052639ca5c8efad462703a03b8e3dbac	2026-12-30 00:13:06.581174+00
\.


--
-- Data for Name: triage; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.triage (id, regression_id, action, subject, note, who, "time") FROM stdin;
1	2	acknowledge		seen	tester	2026-12-30 00:13:06.518184+00
\.


--
-- Data for Name: work_request; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.work_request (id, action, regression_id, job_id, test, metric, good, bad, who, state, note, log, requested, started, finished) FROM stdin;
\.


--
-- Name: alert_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.alert_id_seq', 1, true);


--
-- Name: bisection_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.bisection_id_seq', 3, true);


--
-- Name: change_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.change_id_seq', 8, true);


--
-- Name: cure_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.cure_id_seq', 1, false);


--
-- Name: explanation_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.explanation_id_seq', 2, true);


--
-- Name: history_block_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.history_block_id_seq', 1, false);


--
-- Name: imported_description_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.imported_description_id_seq', 1, true);


--
-- Name: imported_machine_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.imported_machine_id_seq', 1, true);


--
-- Name: imported_order_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.imported_order_id_seq', 10, true);


--
-- Name: imported_run_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.imported_run_id_seq', 10, true);


--
-- Name: imported_suite_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.imported_suite_id_seq', 1, true);


--
-- Name: imported_test_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.imported_test_id_seq', 2, true);


--
-- Name: job_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.job_id_seq', 1, true);


--
-- Name: machine_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.machine_id_seq', 1, true);


--
-- Name: night_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.night_id_seq', 2, true);


--
-- Name: outbox_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.outbox_id_seq', 2, true);


--
-- Name: probe_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.probe_id_seq', 31, true);


--
-- Name: regression_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.regression_id_seq', 3, true);


--
-- Name: revision_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.revision_id_seq', 5, true);


--
-- Name: run_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.run_id_seq', 27, true);


--
-- Name: series_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.series_id_seq', 12, true);


--
-- Name: triage_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.triage_id_seq', 1, true);


--
-- Name: work_request_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.work_request_id_seq', 1, false);


--
-- Name: alert alert_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alert
    ADD CONSTRAINT alert_pkey PRIMARY KEY (id);


--
-- Name: announcement announcement_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.announcement
    ADD CONSTRAINT announcement_pkey PRIMARY KEY (regression_id);


--
-- Name: baseline baseline_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.baseline
    ADD CONSTRAINT baseline_pkey PRIMARY KEY (job_id, test);


--
-- Name: bisection bisection_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.bisection
    ADD CONSTRAINT bisection_pkey PRIMARY KEY (id);


--
-- Name: change change_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.change
    ADD CONSTRAINT change_pkey PRIMARY KEY (id);


--
-- Name: change change_regression_id_job_test_metric_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.change
    ADD CONSTRAINT change_regression_id_job_test_metric_key UNIQUE (regression_id, job, test, metric);


--
-- Name: compiler compiler_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.compiler
    ADD CONSTRAINT compiler_pkey PRIMARY KEY (name);


--
-- Name: cure cure_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.cure
    ADD CONSTRAINT cure_pkey PRIMARY KEY (id);


--
-- Name: examined_pair examined_pair_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.examined_pair
    ADD CONSTRAINT examined_pair_pkey PRIMARY KEY (key);


--
-- Name: explained_file explained_file_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.explained_file
    ADD CONSTRAINT explained_file_pkey PRIMARY KEY (explanation_id, "position");


--
-- Name: explained_function explained_function_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.explained_function
    ADD CONSTRAINT explained_function_pkey PRIMARY KEY (explanation_id, "position");


--
-- Name: explained_pass_time explained_pass_time_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.explained_pass_time
    ADD CONSTRAINT explained_pass_time_pkey PRIMARY KEY (explanation_id, "position");


--
-- Name: explanation explanation_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.explanation
    ADD CONSTRAINT explanation_pkey PRIMARY KEY (id);


--
-- Name: explanation explanation_regression_id_job_test_metric_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.explanation
    ADD CONSTRAINT explanation_regression_id_job_test_metric_key UNIQUE (regression_id, job, test, metric);


--
-- Name: explanation_step explanation_step_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.explanation_step
    ADD CONSTRAINT explanation_step_pkey PRIMARY KEY (explanation_id, "position");


--
-- Name: file_result file_result_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.file_result
    ADD CONSTRAINT file_result_pkey PRIMARY KEY (run_id, test, "position");


--
-- Name: history_block history_block_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.history_block
    ADD CONSTRAINT history_block_pkey PRIMARY KEY (id);


--
-- Name: imported_chunk imported_chunk_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_chunk
    ADD CONSTRAINT imported_chunk_pkey PRIMARY KEY (run_id, metric, last_test);


--
-- Name: imported_description imported_description_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_description
    ADD CONSTRAINT imported_description_hash_key UNIQUE (hash);


--
-- Name: imported_description imported_description_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_description
    ADD CONSTRAINT imported_description_pkey PRIMARY KEY (id);


--
-- Name: imported_machine imported_machine_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_machine
    ADD CONSTRAINT imported_machine_pkey PRIMARY KEY (id);


--
-- Name: imported_metric imported_metric_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_metric
    ADD CONSTRAINT imported_metric_pkey PRIMARY KEY (suite_id, "position");


--
-- Name: imported_metric imported_metric_suite_id_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_metric
    ADD CONSTRAINT imported_metric_suite_id_name_key UNIQUE (suite_id, name);


--
-- Name: imported_order imported_order_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_order
    ADD CONSTRAINT imported_order_pkey PRIMARY KEY (id);


--
-- Name: imported_order imported_order_suite_id_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_order
    ADD CONSTRAINT imported_order_suite_id_name_key UNIQUE (suite_id, name);


--
-- Name: imported_profile imported_profile_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_profile
    ADD CONSTRAINT imported_profile_pkey PRIMARY KEY (run_id, test_id);


--
-- Name: imported_run imported_run_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_run
    ADD CONSTRAINT imported_run_pkey PRIMARY KEY (id);


--
-- Name: imported_suite imported_suite_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_suite
    ADD CONSTRAINT imported_suite_name_key UNIQUE (name);


--
-- Name: imported_suite imported_suite_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_suite
    ADD CONSTRAINT imported_suite_pkey PRIMARY KEY (id);


--
-- Name: imported_test imported_test_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_test
    ADD CONSTRAINT imported_test_pkey PRIMARY KEY (id);


--
-- Name: imported_test imported_test_suite_id_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_test
    ADD CONSTRAINT imported_test_suite_id_name_key UNIQUE (suite_id, name);


--
-- Name: instruction_count instruction_count_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.instruction_count
    ADD CONSTRAINT instruction_count_pkey PRIMARY KEY (key);


--
-- Name: job job_name_compiler_target_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.job
    ADD CONSTRAINT job_name_compiler_target_key UNIQUE (name, compiler, target);


--
-- Name: job job_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.job
    ADD CONSTRAINT job_pkey PRIMARY KEY (id);


--
-- Name: known_commit known_commit_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.known_commit
    ADD CONSTRAINT known_commit_pkey PRIMARY KEY (hash);


--
-- Name: machine machine_name_description_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.machine
    ADD CONSTRAINT machine_name_description_key UNIQUE (name, description);


--
-- Name: machine machine_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.machine
    ADD CONSTRAINT machine_pkey PRIMARY KEY (id);


--
-- Name: migration migration_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.migration
    ADD CONSTRAINT migration_pkey PRIMARY KEY (version);


--
-- Name: night night_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.night
    ADD CONSTRAINT night_pkey PRIMARY KEY (id);


--
-- Name: order_repository order_repository_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.order_repository
    ADD CONSTRAINT order_repository_pkey PRIMARY KEY (origin);


--
-- Name: outbox outbox_key_recipient_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_key_recipient_key UNIQUE (key, recipient);


--
-- Name: outbox outbox_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.outbox
    ADD CONSTRAINT outbox_pkey PRIMARY KEY (id);


--
-- Name: probe probe_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.probe
    ADD CONSTRAINT probe_pkey PRIMARY KEY (bisection_id, id);


--
-- Name: regression regression_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.regression
    ADD CONSTRAINT regression_pkey PRIMARY KEY (id);


--
-- Name: result result_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.result
    ADD CONSTRAINT result_pkey PRIMARY KEY (run_id, test);


--
-- Name: revert_action revert_action_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.revert_action
    ADD CONSTRAINT revert_action_pkey PRIMARY KEY (compiler, culprit, kind);


--
-- Name: revert_effect revert_effect_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.revert_effect
    ADD CONSTRAINT revert_effect_pkey PRIMARY KEY (regression_id, "position");


--
-- Name: revert revert_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.revert
    ADD CONSTRAINT revert_pkey PRIMARY KEY (regression_id);


--
-- Name: revision revision_compiler_name_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.revision
    ADD CONSTRAINT revision_compiler_name_key UNIQUE (compiler, name);


--
-- Name: revision revision_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.revision
    ADD CONSTRAINT revision_pkey PRIMARY KEY (id);


--
-- Name: run_digest run_digest_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.run_digest
    ADD CONSTRAINT run_digest_pkey PRIMARY KEY (source, run_id);


--
-- Name: run run_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.run
    ADD CONSTRAINT run_pkey PRIMARY KEY (id);


--
-- Name: sample sample_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sample
    ADD CONSTRAINT sample_pkey PRIMARY KEY (run_id, series_id);


--
-- Name: series series_job_id_machine_id_test_metric_method_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.series
    ADD CONSTRAINT series_job_id_machine_id_test_metric_method_key UNIQUE (job_id, machine_id, test, metric, method);


--
-- Name: series series_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.series
    ADD CONSTRAINT series_pkey PRIMARY KEY (id);


--
-- Name: token token_hash_key; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.token
    ADD CONSTRAINT token_hash_key UNIQUE (hash);


--
-- Name: token token_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.token
    ADD CONSTRAINT token_pkey PRIMARY KEY (name);


--
-- Name: triage triage_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.triage
    ADD CONSTRAINT triage_pkey PRIMARY KEY (id);


--
-- Name: work_request work_request_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.work_request
    ADD CONSTRAINT work_request_pkey PRIMARY KEY (id);


--
-- Name: alert_bad_machine_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX alert_bad_machine_id_idx ON public.alert USING btree (bad, machine_id);


--
-- Name: alert_cured_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX alert_cured_idx ON public.alert USING btree (cured) WHERE (cured IS NOT NULL);


--
-- Name: alert_machine_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX alert_machine_id_idx ON public.alert USING btree (machine_id) WHERE (state = 'provisional'::text);


--
-- Name: alert_machine_id_test_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX alert_machine_id_test_id_idx ON public.alert USING btree (machine_id, test_id);


--
-- Name: alert_regression_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX alert_regression_id_idx ON public.alert USING btree (regression_id);


--
-- Name: bisection_key_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX bisection_key_idx ON public.bisection USING btree (key);


--
-- Name: bisection_regression_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX bisection_regression_id_idx ON public.bisection USING btree (regression_id);


--
-- Name: cure_regression_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX cure_regression_id_idx ON public.cure USING btree (regression_id);


--
-- Name: function_count_key_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX function_count_key_idx ON public.function_count USING btree (key);


--
-- Name: history_block_source_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX history_block_source_idx ON public.history_block USING btree (source);


--
-- Name: history_strip_block_id_series_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX history_strip_block_id_series_idx ON public.history_strip USING btree (block_id, series);


--
-- Name: imported_machine_suite_id_name_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX imported_machine_suite_id_name_idx ON public.imported_machine USING btree (suite_id, name);


--
-- Name: imported_order_name_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX imported_order_name_idx ON public.imported_order USING btree (name);


--
-- Name: imported_order_suite_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX imported_order_suite_id_idx ON public.imported_order USING btree (suite_id) WHERE (place <> 'name'::text);


--
-- Name: imported_run_machine_id_sort_key_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX imported_run_machine_id_sort_key_id_idx ON public.imported_run USING btree (machine_id, sort_key, id);


--
-- Name: imported_run_order_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX imported_run_order_id_idx ON public.imported_run USING btree (order_id);


--
-- Name: known_commit_parent_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX known_commit_parent_idx ON public.known_commit USING btree (parent);


--
-- Name: night_job_id_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX night_job_id_id_idx ON public.night USING btree (job_id, id);


--
-- Name: night_job_id_revision_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX night_job_id_revision_idx ON public.night USING btree (job_id, revision);


--
-- Name: outbox_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX outbox_id_idx ON public.outbox USING btree (id) WHERE (state = 'waiting'::text);


--
-- Name: revision_compiler_position_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX revision_compiler_position_id_idx ON public.revision USING btree (compiler, "position", id);


--
-- Name: revision_name_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX revision_name_idx ON public.revision USING btree (name);


--
-- Name: run_job_id_revision_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX run_job_id_revision_id_idx ON public.run USING btree (job_id, revision_id);


--
-- Name: sample_series_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX sample_series_id_idx ON public.sample USING btree (series_id);


--
-- Name: series_job_id_metric_test_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX series_job_id_metric_test_idx ON public.series USING btree (job_id, metric, test);


--
-- Name: triage_regression_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX triage_regression_id_idx ON public.triage USING btree (regression_id);


--
-- Name: work_request_regression_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX work_request_regression_id_idx ON public.work_request USING btree (regression_id);


--
-- Name: alert alert_bad_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alert
    ADD CONSTRAINT alert_bad_fkey FOREIGN KEY (bad) REFERENCES public.imported_order(id);


--
-- Name: alert alert_cured_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alert
    ADD CONSTRAINT alert_cured_fkey FOREIGN KEY (cured) REFERENCES public.imported_order(id);


--
-- Name: alert alert_good_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alert
    ADD CONSTRAINT alert_good_fkey FOREIGN KEY (good) REFERENCES public.imported_order(id);


--
-- Name: alert alert_machine_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alert
    ADD CONSTRAINT alert_machine_id_fkey FOREIGN KEY (machine_id) REFERENCES public.imported_machine(id) ON DELETE CASCADE;


--
-- Name: alert alert_regression_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alert
    ADD CONSTRAINT alert_regression_id_fkey FOREIGN KEY (regression_id) REFERENCES public.regression(id);


--
-- Name: alert alert_surely_good_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alert
    ADD CONSTRAINT alert_surely_good_fkey FOREIGN KEY (surely_good) REFERENCES public.imported_order(id);


--
-- Name: alert alert_test_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.alert
    ADD CONSTRAINT alert_test_id_fkey FOREIGN KEY (test_id) REFERENCES public.imported_test(id);


--
-- Name: announcement announcement_regression_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.announcement
    ADD CONSTRAINT announcement_regression_id_fkey FOREIGN KEY (regression_id) REFERENCES public.regression(id) ON DELETE CASCADE;


--
-- Name: baseline baseline_job_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.baseline
    ADD CONSTRAINT baseline_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.job(id);


--
-- Name: bisection bisection_regression_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.bisection
    ADD CONSTRAINT bisection_regression_id_fkey FOREIGN KEY (regression_id) REFERENCES public.regression(id) ON DELETE SET NULL;


--
-- Name: change change_regression_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.change
    ADD CONSTRAINT change_regression_id_fkey FOREIGN KEY (regression_id) REFERENCES public.regression(id);


--
-- Name: cure cure_regression_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.cure
    ADD CONSTRAINT cure_regression_id_fkey FOREIGN KEY (regression_id) REFERENCES public.regression(id) ON DELETE CASCADE;


--
-- Name: explained_file explained_file_explanation_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.explained_file
    ADD CONSTRAINT explained_file_explanation_id_fkey FOREIGN KEY (explanation_id) REFERENCES public.explanation(id) ON DELETE CASCADE;


--
-- Name: explained_function explained_function_explanation_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.explained_function
    ADD CONSTRAINT explained_function_explanation_id_fkey FOREIGN KEY (explanation_id) REFERENCES public.explanation(id) ON DELETE CASCADE;


--
-- Name: explained_pass_time explained_pass_time_explanation_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.explained_pass_time
    ADD CONSTRAINT explained_pass_time_explanation_id_fkey FOREIGN KEY (explanation_id) REFERENCES public.explanation(id) ON DELETE CASCADE;


--
-- Name: explanation explanation_regression_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.explanation
    ADD CONSTRAINT explanation_regression_id_fkey FOREIGN KEY (regression_id) REFERENCES public.regression(id) ON DELETE CASCADE;


--
-- Name: explanation_step explanation_step_explanation_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.explanation_step
    ADD CONSTRAINT explanation_step_explanation_id_fkey FOREIGN KEY (explanation_id) REFERENCES public.explanation(id) ON DELETE CASCADE;


--
-- Name: file_result file_result_run_id_test_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.file_result
    ADD CONSTRAINT file_result_run_id_test_fkey FOREIGN KEY (run_id, test) REFERENCES public.result(run_id, test);


--
-- Name: function_count function_count_key_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.function_count
    ADD CONSTRAINT function_count_key_fkey FOREIGN KEY (key) REFERENCES public.instruction_count(key);


--
-- Name: imported_chunk imported_chunk_run_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_chunk
    ADD CONSTRAINT imported_chunk_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.imported_run(id) ON DELETE CASCADE;


--
-- Name: imported_machine imported_machine_description_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_machine
    ADD CONSTRAINT imported_machine_description_id_fkey FOREIGN KEY (description_id) REFERENCES public.imported_description(id);


--
-- Name: imported_machine imported_machine_suite_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_machine
    ADD CONSTRAINT imported_machine_suite_id_fkey FOREIGN KEY (suite_id) REFERENCES public.imported_suite(id);


--
-- Name: imported_metric imported_metric_suite_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_metric
    ADD CONSTRAINT imported_metric_suite_id_fkey FOREIGN KEY (suite_id) REFERENCES public.imported_suite(id);


--
-- Name: imported_order imported_order_suite_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_order
    ADD CONSTRAINT imported_order_suite_id_fkey FOREIGN KEY (suite_id) REFERENCES public.imported_suite(id);


--
-- Name: imported_profile imported_profile_run_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_profile
    ADD CONSTRAINT imported_profile_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.imported_run(id) ON DELETE CASCADE;


--
-- Name: imported_profile imported_profile_test_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_profile
    ADD CONSTRAINT imported_profile_test_id_fkey FOREIGN KEY (test_id) REFERENCES public.imported_test(id);


--
-- Name: imported_run imported_run_description_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_run
    ADD CONSTRAINT imported_run_description_id_fkey FOREIGN KEY (description_id) REFERENCES public.imported_description(id);


--
-- Name: imported_run imported_run_machine_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_run
    ADD CONSTRAINT imported_run_machine_id_fkey FOREIGN KEY (machine_id) REFERENCES public.imported_machine(id) ON DELETE CASCADE;


--
-- Name: imported_run imported_run_order_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_run
    ADD CONSTRAINT imported_run_order_id_fkey FOREIGN KEY (order_id) REFERENCES public.imported_order(id);


--
-- Name: imported_test imported_test_suite_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.imported_test
    ADD CONSTRAINT imported_test_suite_id_fkey FOREIGN KEY (suite_id) REFERENCES public.imported_suite(id);


--
-- Name: job job_compiler_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.job
    ADD CONSTRAINT job_compiler_fkey FOREIGN KEY (compiler) REFERENCES public.compiler(name);


--
-- Name: night night_job_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.night
    ADD CONSTRAINT night_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.job(id);


--
-- Name: probe probe_bisection_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.probe
    ADD CONSTRAINT probe_bisection_id_fkey FOREIGN KEY (bisection_id) REFERENCES public.bisection(id);


--
-- Name: regression regression_compiler_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.regression
    ADD CONSTRAINT regression_compiler_fkey FOREIGN KEY (compiler) REFERENCES public.compiler(name);


--
-- Name: result result_count_key_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.result
    ADD CONSTRAINT result_count_key_fkey FOREIGN KEY (count_key) REFERENCES public.instruction_count(key);


--
-- Name: result result_run_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.result
    ADD CONSTRAINT result_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.run(id);


--
-- Name: revert_action revert_action_compiler_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.revert_action
    ADD CONSTRAINT revert_action_compiler_fkey FOREIGN KEY (compiler) REFERENCES public.compiler(name);


--
-- Name: revert_effect revert_effect_regression_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.revert_effect
    ADD CONSTRAINT revert_effect_regression_id_fkey FOREIGN KEY (regression_id) REFERENCES public.revert(regression_id) ON DELETE CASCADE;


--
-- Name: revert revert_regression_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.revert
    ADD CONSTRAINT revert_regression_id_fkey FOREIGN KEY (regression_id) REFERENCES public.regression(id);


--
-- Name: revision revision_compiler_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.revision
    ADD CONSTRAINT revision_compiler_fkey FOREIGN KEY (compiler) REFERENCES public.compiler(name);


--
-- Name: run run_job_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.run
    ADD CONSTRAINT run_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.job(id);


--
-- Name: run run_machine_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.run
    ADD CONSTRAINT run_machine_id_fkey FOREIGN KEY (machine_id) REFERENCES public.machine(id);


--
-- Name: run run_revision_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.run
    ADD CONSTRAINT run_revision_id_fkey FOREIGN KEY (revision_id) REFERENCES public.revision(id);


--
-- Name: sample sample_run_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sample
    ADD CONSTRAINT sample_run_id_fkey FOREIGN KEY (run_id) REFERENCES public.run(id);


--
-- Name: sample sample_series_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.sample
    ADD CONSTRAINT sample_series_id_fkey FOREIGN KEY (series_id) REFERENCES public.series(id);


--
-- Name: series series_job_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.series
    ADD CONSTRAINT series_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.job(id);


--
-- Name: series series_machine_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.series
    ADD CONSTRAINT series_machine_id_fkey FOREIGN KEY (machine_id) REFERENCES public.machine(id);


--
-- Name: triage triage_regression_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.triage
    ADD CONSTRAINT triage_regression_id_fkey FOREIGN KEY (regression_id) REFERENCES public.regression(id);


--
-- Name: work_request work_request_job_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.work_request
    ADD CONSTRAINT work_request_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.job(id);


--
-- Name: work_request work_request_regression_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.work_request
    ADD CONSTRAINT work_request_regression_id_fkey FOREIGN KEY (regression_id) REFERENCES public.regression(id);


--
-- PostgreSQL database dump complete
--


