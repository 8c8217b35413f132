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
    epoch integer DEFAULT 0 NOT NULL
);


--
-- Name: examined_pair; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.examined_pair (
    key text NOT NULL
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
-- Name: instruction_count; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.instruction_count (
    key text NOT NULL,
    instructions bigint NOT NULL,
    output_hash text NOT NULL,
    reusable boolean NOT NULL
);


--
-- Name: job; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.job (
    id integer NOT NULL,
    name text NOT NULL,
    compiler text NOT NULL,
    target text NOT NULL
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
-- Name: machine; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.machine (
    id integer NOT NULL,
    name text NOT NULL,
    description text NOT NULL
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
-- Name: regression; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.regression (
    id integer NOT NULL,
    compiler text NOT NULL,
    state text NOT NULL,
    verdict text NOT NULL,
    candidates text[] NOT NULL,
    confidence double precision NOT NULL,
    note text NOT NULL,
    checked text NOT NULL,
    announced boolean DEFAULT false NOT NULL,
    found timestamp with time zone DEFAULT now() NOT NULL,
    CONSTRAINT regression_state_check CHECK ((state = ANY (ARRAY['open'::text, 'fixed'::text, 'merged'::text, 'withdrawn'::text]))),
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
-- Name: revert; Type: TABLE; Schema: public; Owner: -
--

CREATE TABLE public.revert (
    regression_id integer NOT NULL,
    tip text NOT NULL,
    verified boolean NOT NULL,
    report text NOT NULL,
    patch bytea NOT NULL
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
-- Data for Name: baseline; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.baseline (job_id, test, seen, passed, updated) FROM stdin;
1	suite/one	188694eb84f9b0e1815f7fb699ac6c8cc996631c	188694eb84f9b0e1815f7fb699ac6c8cc996631c	2026-12-25 19:51:56.910583+00
1	suite/two	188694eb84f9b0e1815f7fb699ac6c8cc996631c	222aa8d12dc2860264b581de44be547b543da9a0	2026-12-25 19:51:56.910583+00
1	(build)	188694eb84f9b0e1815f7fb699ac6c8cc996631c	188694eb84f9b0e1815f7fb699ac6c8cc996631c	2026-12-25 19:51:56.955112+00
\.


--
-- Data for Name: change; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.change (id, regression_id, job, target, test, metric, good, bad, before, after, status_before, status_after, behaviour, detail, noisy) FROM stdin;
7	1	job	native	suite/one	run.instructions	222aa8d12dc2860264b581de44be547b543da9a0	235caee1f5a924832fd271333a7f2eca2855b8a6	1205653	1425653	pass	pass	pass		f
8	2	job	native	suite/two	status	235caee1f5a924832fd271333a7f2eca2855b8a6	188694eb84f9b0e1815f7fb699ac6c8cc996631c	0	1	pass	wrong-output	wrong-output 9cea6802b85d13507357656e23459f40	line 1: expected "sum 42", got "sum 43"	f
\.


--
-- Data for Name: compiler; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.compiler (name, epoch) FROM stdin;
mine	0
\.


--
-- Data for Name: examined_pair; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.examined_pair (key) FROM stdin;
\.


--
-- Data for Name: file_result; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.file_result (run_id, test, "position", source, object_hash, seconds, peak_bytes, instructions, text_bytes) FROM stdin;
1	suite/one	0	one.c	93d7427766465faaef63cad8c9d55a7f	0.039770423998561455	2801664	\N	120
1	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	0.0316234700003406	2801664	\N	120
2	suite/one	0	one.c	90070b80c27cef8c71a49da8ab360a58	0.02370012699975632	2801664	\N	120
2	suite/two	0	two.c	666d0960b6d198b36b7bd35cd51638f5	0.059277226002450334	2801664	\N	120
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
23	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	0.03164096399996197	2801664	\N	120
24	suite/one	0	one.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
24	suite/two	0	two.c	666d0960b6d198b36b7bd35cd51638f5	\N	\N	\N	120
25	suite/one	0	one.c	90070b80c27cef8c71a49da8ab360a58	\N	\N	\N	120
25	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
26	suite/two	0	two.c	93d7427766465faaef63cad8c9d55a7f	\N	\N	\N	120
\.


--
-- Data for Name: function_count; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.function_count (key, function, instructions) FROM stdin;
7c0bca337a1366af0e3367485891d149	(elsewhere)	1205653
7826b1daf2f386f9b068b735644ae7e0	(elsewhere)	1425653
77b0db69a0dd80e91ebe4877ce676339	(elsewhere)	1205653
\.


--
-- Data for Name: instruction_count; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.instruction_count (key, instructions, output_hash, reusable) FROM stdin;
7c0bca337a1366af0e3367485891d149	1205653	209f898208f778451df4232e0d31bf72	t
7826b1daf2f386f9b068b735644ae7e0	1425653	209f898208f778451df4232e0d31bf72	t
77b0db69a0dd80e91ebe4877ce676339	1205653	9cea6802b85d13507357656e23459f40	f
\.


--
-- Data for Name: job; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.job (id, name, compiler, target) FROM stdin;
1	job	mine	native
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
1	2026-12-25 19:51:52.747188+00
\.


--
-- Data for Name: regression; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.regression (id, compiler, state, verdict, candidates, confidence, note, checked, announced, found) FROM stdin;
1	mine	open	culprit	{235caee1f5a924832fd271333a7f2eca2855b8a6}	1		188694eb84f9b0e1815f7fb699ac6c8cc996631c	t	2026-12-25 19:51:56.910583+00
2	mine	open	culprit	{188694eb84f9b0e1815f7fb699ac6c8cc996631c}	1		188694eb84f9b0e1815f7fb699ac6c8cc996631c	t	2026-12-25 19:51:59.726738+00
\.


--
-- Data for Name: result; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.result (run_id, test, status, detail, context, aspects, clean_build, compiler_hash, executable_hash, output_hash, count_key) FROM stdin;
1	suite/one	pass		799bb3ad35ebf54fa601686986353942	15	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
1	suite/two	pass		19db09f45d6cd862fc25c19f01787413	15	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
2	suite/one	pass		799bb3ad35ebf54fa601686986353942	15	t	f89867a5045cb73fc8169e4fcd8d95dd	ba9f8110c40ba0f2e73a22d9f7cf566d	209f898208f778451df4232e0d31bf72	7826b1daf2f386f9b068b735644ae7e0
2	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	19db09f45d6cd862fc25c19f01787413	15	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	77b0db69a0dd80e91ebe4877ce676339
3	suite/one	pass		799bb3ad35ebf54fa601686986353942	1	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
4	suite/one	pass		799bb3ad35ebf54fa601686986353942	1	t	f89867a5045cb73fc8169e4fcd8d95dd	ba9f8110c40ba0f2e73a22d9f7cf566d	209f898208f778451df4232e0d31bf72	7826b1daf2f386f9b068b735644ae7e0
5	suite/two	pass		19db09f45d6cd862fc25c19f01787413	4	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
6	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	19db09f45d6cd862fc25c19f01787413	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
7	suite/two	pass		19db09f45d6cd862fc25c19f01787413	4	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
8	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	19db09f45d6cd862fc25c19f01787413	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
9	suite/two	pass		19db09f45d6cd862fc25c19f01787413	4	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
10	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	19db09f45d6cd862fc25c19f01787413	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
11	suite/one	pass		799bb3ad35ebf54fa601686986353942	1	t	c923afb1c1e5b57cfd197d6f9fc12729	ba9f8110c40ba0f2e73a22d9f7cf566d	209f898208f778451df4232e0d31bf72	7826b1daf2f386f9b068b735644ae7e0
12	suite/one	pass		799bb3ad35ebf54fa601686986353942	1	t	0962846da0e231eee7865104b84881d5	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
13	suite/one	pass		799bb3ad35ebf54fa601686986353942	1	t	c923afb1c1e5b57cfd197d6f9fc12729	ba9f8110c40ba0f2e73a22d9f7cf566d	209f898208f778451df4232e0d31bf72	7826b1daf2f386f9b068b735644ae7e0
14	suite/two	pass		19db09f45d6cd862fc25c19f01787413	4	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
15	suite/two	pass		19db09f45d6cd862fc25c19f01787413	4	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
16	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	19db09f45d6cd862fc25c19f01787413	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
17	suite/two	pass		19db09f45d6cd862fc25c19f01787413	4	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
18	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	19db09f45d6cd862fc25c19f01787413	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
19	suite/two	pass		19db09f45d6cd862fc25c19f01787413	4	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
20	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	19db09f45d6cd862fc25c19f01787413	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
21	suite/two	pass		19db09f45d6cd862fc25c19f01787413	4	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
22	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	19db09f45d6cd862fc25c19f01787413	4	t	f89867a5045cb73fc8169e4fcd8d95dd	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	\N
23	suite/two	pass		19db09f45d6cd862fc25c19f01787413	15	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
24	suite/one	pass		799bb3ad35ebf54fa601686986353942	1	t	d78b094cc516262ded85c2e521244f09	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
24	suite/two	wrong-output	line 1: expected "sum 42", got "sum 43"	19db09f45d6cd862fc25c19f01787413	1	t	d78b094cc516262ded85c2e521244f09	ec736c2200163ec47d4712e96782c0dd	9cea6802b85d13507357656e23459f40	77b0db69a0dd80e91ebe4877ce676339
25	suite/one	pass		799bb3ad35ebf54fa601686986353942	1	t	c923afb1c1e5b57cfd197d6f9fc12729	ba9f8110c40ba0f2e73a22d9f7cf566d	209f898208f778451df4232e0d31bf72	7826b1daf2f386f9b068b735644ae7e0
25	suite/two	pass		19db09f45d6cd862fc25c19f01787413	1	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	7c0bca337a1366af0e3367485891d149
26	suite/two	pass		19db09f45d6cd862fc25c19f01787413	4	t	c923afb1c1e5b57cfd197d6f9fc12729	52618067da46594a233e13fcd85308a7	209f898208f778451df4232e0d31bf72	\N
\.


--
-- Data for Name: revert; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.revert (regression_id, tip, verified, report, patch) FROM stdin;
1	188694eb84f9b0e1815f7fb699ac6c8cc996631c	t	cures:\n  job suite/one run.instructions 1426 k -> 1206 k (-15.43%)\nbreaks no test	\\x46726f6d2062383033616238633063353165376662363463653032646339313364373032323165323931353435204d6f6e205365702031372030303a30303a303020323030310a46726f6d3a204e696768746a6172203c6e696768746a6172406c6f63616c686f73743e0a446174653a204672692c2032352044656320323032362031393a35323a3030202b303030300a5375626a6563743a205b50415443485d203d3f5554462d383f713f5265766572743d32302247723d43333d42433d43333d3946653a3d3230697427733d323022736c6f77223d32305c3f3d0a203d3f5554462d383f713f3d32306e6f77223f3d0a4d494d452d56657273696f6e3a20312e300a436f6e74656e742d547970653a20746578742f706c61696e3b20636861727365743d5554462d380a436f6e74656e742d5472616e736665722d456e636f64696e673a20386269740a0a54686973207265766572747320636f6d6d697420323335636165653166356139323438333266643237313333336137663265636132383535623861362e0a0a416761696e73742069747320706172656e742c207468617420636f6d6d6974206368616e6765733a0a0a20206a6f622073756974652f6f6e652072756e2e696e737472756374696f6e732031323035363533202d3e203134323536353320282b31382e323525290a0a566572696669656420617420313838363934656238342c2074686973207265766572740a0a202063757265733a0a202020206a6f622073756974652f6f6e652072756e2e696e737472756374696f6e732031343236206b202d3e2031323036206b20282d31352e343325290a2020627265616b73206e6f20746573740a0a546f20726570726f647563653a0a0a20206e696768746a617220636f6d7061726520323232616138643132646332383630323634623538316465343462653534376235343364613961302032333563616565316635613932343833326664323731333333613766326563613238353562386136202d2d636f6e666967202f7372762f6578616d706c652f6e696768746a61722e746f6d6c202d2d6a6f62206a6f62202d2d746573742073756974652f6f6e650a0a546865206f726967696e616c206d6573736167653a0a0a3e204772c3bcc39f653a20697427732022736c6f7722205c206e6f770a2d2d2d0a207372632f666c6167732e642f736c6f77207c2031202d0a20312066696c65206368616e6765642c20312064656c6574696f6e282d290a2064656c657465206d6f646520313030363434207372632f666c6167732e642f736c6f770a0a64696666202d2d67697420612f7372632f666c6167732e642f736c6f7720622f7372632f666c6167732e642f736c6f770a64656c657465642066696c65206d6f6465203130303634340a696e64657820303462646230632e2e303030303030300a2d2d2d20612f7372632f666c6167732e642f736c6f770a2b2b2b202f6465762f6e756c6c0a4040202d31202b302c302040400a2d2d44534c4f575f4f4e450a
2	188694eb84f9b0e1815f7fb699ac6c8cc996631c	t	cures:\n  job suite/two wrong-output -> pass\nbreaks no test	\\x46726f6d2030363932383136636163323135383938376234336639666562383839333036363264346138616336204d6f6e205365702031372030303a30303a303020323030310a46726f6d3a204e696768746a6172203c6e696768746a6172406c6f63616c686f73743e0a446174653a204672692c2032352044656320323032362031393a35323a3031202b303030300a5375626a6563743a205b50415443485d2052657665727420224164642057524f4e475f54574f220a0a54686973207265766572747320636f6d6d697420313838363934656238346639623065313831356637666236393961633663386363393936363331632e0a0a416761696e73742069747320706172656e742c207468617420636f6d6d6974206368616e6765733a0a0a20206a6f622073756974652f74776f2070617373202d3e2077726f6e672d6f75747075740a202020206c696e6520313a206578706563746564202273756d203432222c20676f74202273756d203433220a0a566572696669656420617420313838363934656238342c2074686973207265766572740a0a202063757265733a0a202020206a6f622073756974652f74776f2077726f6e672d6f7574707574202d3e20706173730a2020627265616b73206e6f20746573740a0a546f20726570726f647563653a0a0a20206e696768746a617220636f6d7061726520323335636165653166356139323438333266643237313333336137663265636132383535623861362031383836393465623834663962306531383135663766623639396163366338636339393636333163202d2d636f6e666967202f7372762f6578616d706c652f6e696768746a61722e746f6d6c202d2d6a6f62206a6f62202d2d746573742073756974652f74776f0a0a546865206f726967696e616c206d6573736167653a0a0a3e204164642057524f4e475f54574f0a2d2d2d0a207372632f666c6167732e642f57524f4e475f54574f207c2031202d0a20312066696c65206368616e6765642c20312064656c6574696f6e282d290a2064656c657465206d6f646520313030363434207372632f666c6167732e642f57524f4e475f54574f0a0a64696666202d2d67697420612f7372632f666c6167732e642f57524f4e475f54574f20622f7372632f666c6167732e642f57524f4e475f54574f0a64656c657465642066696c65206d6f6465203130303634340a696e64657820636561353536332e2e303030303030300a2d2d2d20612f7372632f666c6167732e642f57524f4e475f54574f0a2b2b2b202f6465762f6e756c6c0a4040202d31202b302c302040400a2d2d4457524f4e475f54574f0a
\.


--
-- Data for Name: revision; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.revision (id, compiler, name, "position", author, date, subject) FROM stdin;
1	mine	222aa8d12dc2860264b581de44be547b543da9a0	1	Test Author <author@example.org>	2026-12-25 19:51:49+00	Start
2	mine	188694eb84f9b0e1815f7fb699ac6c8cc996631c	3	Test Author <author@example.org>	2026-12-25 19:51:54+00	Add WRONG_TWO
3	mine	235caee1f5a924832fd271333a7f2eca2855b8a6	2	Test Author <author@example.org>	2026-12-25 19:51:54+00	Grüße: it's "slow" \\ now
4	mine	2d53443d2209c0aaac5ecc99f769d1eede208a42	4	Nightjar <nightjar@localhost>	2026-12-25 19:51:54+00	Revert "Grüße: it's "slow" \\ now"
5	mine	93d3b90b9bea21d9ab94769461894bb7e67483eb	4	Nightjar <nightjar@localhost>	2026-12-25 19:51:54+00	Revert "Add WRONG_TWO"
\.


--
-- Data for Name: run; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.run (id, job_id, revision_id, machine_id, purpose, flags, finished) FROM stdin;
1	1	1	1	nightly	{}	2026-12-25 19:51:54.003053+00
2	1	2	1	nightly	{}	2026-12-25 19:51:55.498721+00
3	1	1	1	confirm	{}	2026-12-25 19:51:55.918725+00
4	1	2	1	confirm	{}	2026-12-25 19:51:56.274732+00
5	1	1	1	confirm	{}	2026-12-25 19:51:56.407569+00
6	1	2	1	confirm	{}	2026-12-25 19:51:56.566143+00
7	1	1	1	confirm	{}	2026-12-25 19:51:56.676508+00
8	1	2	1	confirm	{}	2026-12-25 19:51:56.739377+00
9	1	1	1	confirm	{}	2026-12-25 19:51:56.815333+00
10	1	2	1	confirm	{}	2026-12-25 19:51:56.908849+00
11	1	3	1	probe	{}	2026-12-25 19:51:57.452874+00
12	1	1	1	probe	{}	2026-12-25 19:51:57.790866+00
13	1	3	1	probe	{}	2026-12-25 19:51:57.958195+00
14	1	3	1	probe	{}	2026-12-25 19:51:58.388466+00
15	1	3	1	probe	{}	2026-12-25 19:51:58.55125+00
16	1	2	1	probe	{}	2026-12-25 19:51:58.699363+00
17	1	3	1	probe	{}	2026-12-25 19:51:58.840068+00
18	1	2	1	probe	{}	2026-12-25 19:51:58.940217+00
19	1	3	1	probe	{}	2026-12-25 19:51:59.040431+00
20	1	2	1	probe	{}	2026-12-25 19:51:59.154539+00
21	1	3	1	probe	{}	2026-12-25 19:51:59.239424+00
22	1	2	1	probe	{}	2026-12-25 19:51:59.415427+00
23	1	3	1	probe	{}	2026-12-25 19:51:59.65473+00
24	1	4	1	revert	{}	2026-12-25 19:52:00.585136+00
25	1	5	1	revert	{}	2026-12-25 19:52:01.119328+00
26	1	5	1	revert	{}	2026-12-25 19:52:01.222318+00
\.


--
-- Data for Name: sample; Type: TABLE DATA; Schema: public; Owner: -
--

COPY public.sample (run_id, series_id, samples) FROM stdin;
1	1	{2801664}
1	2	{0.039770423998561455}
1	3	{1205653}
1	4	{1310720}
1	5	{0.027646690999972634}
1	6	{120}
1	7	{2801664}
1	8	{0.0316234700003406}
1	9	{1205653}
1	10	{1310720}
1	11	{0.007699613997829147}
1	12	{120}
2	1	{2801664}
2	2	{0.02370012699975632}
2	3	{1425653}
2	4	{1310720}
2	5	{0.003765813999052625}
2	6	{120}
2	7	{2801664}
2	8	{0.059277226002450334}
2	9	{1205653}
2	10	{1310720}
2	11	{0.027643415000056848}
2	12	{120}
3	3	{1205653}
3	4	{1310720}
3	5	{0.003848458996799309}
3	6	{120}
4	3	{1425653}
4	4	{1310720}
4	5	{0.005123259998072172}
4	6	{120}
5	10	{1310720}
5	11	{0.00786991300265072}
5	12	{120}
6	10	{1310720}
6	11	{0.007844284999009687}
6	12	{120}
7	10	{1310720}
7	11	{0.0026696780005295295}
7	12	{120}
8	10	{1310720}
8	11	{0.003788767000514781}
8	12	{120}
9	10	{1310720}
9	11	{0.005360605999157997}
9	12	{120}
10	10	{1310720}
10	11	{0.0009463249989494216}
10	12	{120}
11	3	{1425653}
11	4	{1310720}
11	5	{0.02852416799942148}
11	6	{120}
12	3	{1205653}
12	4	{1310720}
12	5	{0.028293654999288265}
12	6	{120}
13	3	{1425653}
13	4	{1310720}
13	5	{0.011540758001501672}
13	6	{120}
14	10	{1310720}
14	11	{0.03435611699751462}
14	12	{120}
15	10	{1310720}
15	11	{0.003602697997848736}
15	12	{120}
16	10	{1310720}
16	11	{0.0037916420005785767}
16	12	{120}
17	10	{1310720}
17	11	{0.007214023000415182}
17	12	{120}
18	10	{1310720}
18	11	{0.0010115669974766206}
18	12	{120}
19	10	{1310720}
19	11	{0.007642396001756424}
19	12	{120}
20	10	{1310720}
20	11	{0.007093135998729849}
20	12	{120}
21	10	{1310720}
21	11	{0.003611765001551248}
21	12	{120}
22	10	{1310720}
22	11	{0.001001208001980558}
22	12	{120}
23	7	{2801664}
23	8	{0.03164096399996197}
23	9	{1205653}
23	10	{1310720}
23	11	{0.011654993999400176}
23	12	{120}
24	3	{1205653}
24	4	{1310720}
24	5	{0.010852207000425551}
24	6	{120}
24	9	{1205653}
24	10	{1310720}
24	11	{0.011846112000057474}
24	12	{120}
25	3	{1425653}
25	4	{1310720}
25	5	{0.00772293800037005}
25	6	{120}
25	9	{1205653}
25	10	{1310720}
25	11	{0.003489946000627242}
25	12	{120}
26	10	{1310720}
26	11	{0.005602129000180867}
26	12	{120}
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
-- Name: change_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.change_id_seq', 8, true);


--
-- Name: job_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.job_id_seq', 1, true);


--
-- Name: machine_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.machine_id_seq', 1, true);


--
-- Name: regression_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.regression_id_seq', 2, true);


--
-- Name: revision_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.revision_id_seq', 5, true);


--
-- Name: run_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.run_id_seq', 26, true);


--
-- Name: series_id_seq; Type: SEQUENCE SET; Schema: public; Owner: -
--

SELECT pg_catalog.setval('public.series_id_seq', 12, true);


--
-- Name: baseline baseline_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.baseline
    ADD CONSTRAINT baseline_pkey PRIMARY KEY (job_id, test);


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
-- Name: examined_pair examined_pair_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.examined_pair
    ADD CONSTRAINT examined_pair_pkey PRIMARY KEY (key);


--
-- Name: file_result file_result_pkey; Type: CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.file_result
    ADD CONSTRAINT file_result_pkey PRIMARY KEY (run_id, test, "position");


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
-- Name: function_count_key_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX function_count_key_idx ON public.function_count USING btree (key);


--
-- Name: run_job_id_revision_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX run_job_id_revision_id_idx ON public.run USING btree (job_id, revision_id);


--
-- Name: sample_series_id_idx; Type: INDEX; Schema: public; Owner: -
--

CREATE INDEX sample_series_id_idx ON public.sample USING btree (series_id);


--
-- Name: baseline baseline_job_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.baseline
    ADD CONSTRAINT baseline_job_id_fkey FOREIGN KEY (job_id) REFERENCES public.job(id);


--
-- Name: change change_regression_id_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.change
    ADD CONSTRAINT change_regression_id_fkey FOREIGN KEY (regression_id) REFERENCES public.regression(id);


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
-- Name: job job_compiler_fkey; Type: FK CONSTRAINT; Schema: public; Owner: -
--

ALTER TABLE ONLY public.job
    ADD CONSTRAINT job_compiler_fkey FOREIGN KEY (compiler) REFERENCES public.compiler(name);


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
-- PostgreSQL database dump complete
--


