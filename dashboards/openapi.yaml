openapi: 3.1.0
info:
  title: Nightjar
  version: '1'
  description: Results, regressions, bisections and reverts of the nightly and of imported machines. Keys
    are only ever added. What is not known, and a number that is not finite, is null.
servers: [{url: .}]
paths:
  /server:
    get:
      operationId: getServer
      summary: What a client needs to know of this server.
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [version, writes_need_token]
                properties: {version: {type: string}, writes_need_token: {type: boolean}}
        default: {$ref: '#/components/responses/Error'}
  /openapi.yaml:
    get:
      operationId: getDescription
      summary: This file.
      responses:
        '200':
          description: Done.
          content: {application/yaml: {}}
        default: {$ref: '#/components/responses/Error'}
  /overview:
    get:
      operationId: getOverview
      summary: Every source with its last night, and the open regressions.
      parameters:
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Overview'}}, text/csv: {}}
        default: {$ref: '#/components/responses/Error'}
  /sources:
    get:
      operationId: listSources
      summary: The jobs and imported machines; all of them unless a limit is given.
      parameters:
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [total, sources]
                properties:
                  total: {type: integer}
                  sources: {type: array, items: {$ref: '#/components/schemas/Source'}}
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
  /sources/{source}:
    get:
      operationId: getSource
      summary: A source with its metrics and runs, oldest first.
      parameters:
      - {$ref: '#/components/parameters/source'}
      - name: last
        in: query
        schema: {type: integer}
        description: Only the newest so many runs.
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content:
            application/json: {schema: {$ref: '#/components/schemas/SourceDetail'}}
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
  /sources/{source}/runs:
    get:
      operationId: listRuns
      summary: Its runs, newest first; q is sought in the order and the subject.
      parameters:
      - {$ref: '#/components/parameters/source'}
      - {$ref: '#/components/parameters/q'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [total, runs]
                properties:
                  total: {type: integer}
                  runs: {type: array, items: {$ref: '#/components/schemas/RunRef'}}
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
  /sources/{source}/tests:
    get:
      operationId: listTests
      summary: The tests of its recent nights.
      parameters:
      - {$ref: '#/components/parameters/source'}
      - {$ref: '#/components/parameters/q'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [total, tests]
                properties: {total: {type: integer}, tests: {type: array, items: {type: string}}}
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
  /sources/{source}/status:
    get:
      operationId: getStatus
      summary: Its row of the overview.
      parameters:
      - {$ref: '#/components/parameters/source'}
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/SourceStatus'}}}
        default: {$ref: '#/components/responses/Error'}
  /sources/{source}/retire:
    post:
      operationId: retire
      summary: Expects no more nights of it, until one comes.
      parameters:
      - {$ref: '#/components/parameters/source'}
      security: [{}, {token: []}]
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/SourceStatus'}}}
        default: {$ref: '#/components/responses/Error'}
  /sources/{source}/unretire:
    post:
      operationId: unretire
      summary: Expects nights of it again.
      parameters:
      - {$ref: '#/components/parameters/source'}
      security: [{}, {token: []}]
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/SourceStatus'}}}
        default: {$ref: '#/components/responses/Error'}
  /series:
    get:
      operationId: getSeries
      summary: Every sample of some series.
      parameters:
      - name: source
        in: query
        required: true
        schema: {type: string}
        description: The id of a source.
      - name: test
        in: query
        schema: {type: array, items: {type: string}}
        description: Only these tests.
      - name: metric
        in: query
        schema: {type: array, items: {type: string}}
        description: Only these metrics.
      - name: last
        in: query
        schema: {type: integer}
        description: Only the newest so many runs.
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [runs, series]
                properties:
                  runs: {type: array, items: {$ref: '#/components/schemas/RunRef'}}
                  series: {type: array, items: {$ref: '#/components/schemas/Samples'}}
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
  /compare:
    get:
      operationId: compareSamples
      summary: Every series of two runs, without judging them.
      parameters:
      - name: before
        in: query
        required: true
        schema: {type: string}
        description: A run, named as `after` is.
      - {$ref: '#/components/parameters/after'}
      - name: test
        in: query
        schema: {type: array, items: {type: string}}
        description: Only these tests.
      - name: metric
        in: query
        schema: {type: array, items: {type: string}}
        description: Only these metrics.
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [before, after, series]
                properties:
                  before: {$ref: '#/components/schemas/PlainSide'}
                  after: {$ref: '#/components/schemas/PlainSide'}
                  series: {type: array, items: {$ref: '#/components/schemas/PlainRow'}}
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
  /graph:
    get:
      operationId: getGraph
      summary: Series to draw, thinned so that every step and spike stays.
      parameters:
      - name: source
        in: query
        required: true
        schema: {type: array, items: {type: string}}
        description: One for each series, or one for all; at most 32.
      - name: test
        in: query
        schema: {type: array, items: {type: string}}
        description: Likewise. Empty, or (geomean), is the geomean of all tests.
      - name: metric
        in: query
        schema: {type: array, items: {type: string}}
        description: Likewise. Empty is the main metric of run time.
      - {name: from, in: query, schema: {type: number}, description: The least x.}
      - {name: to, in: query, schema: {type: number}, description: The greatest x.}
      - name: last
        in: query
        schema: {type: integer}
        description: Only the newest so many places.
      - name: points
        in: query
        schema: {type: integer}
        description: 'About how many points a line may have: 600 unless told, or for CSV all.'
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Graph'}}, text/csv: {}}
        default: {$ref: '#/components/responses/Error'}
  /comparison:
    get:
      operationId: getComparison
      summary: Two runs of any sources, judged against the noise of each series.
      parameters:
      - {$ref: '#/components/parameters/before'}
      - {$ref: '#/components/parameters/after'}
      - {$ref: '#/components/parameters/metric'}
      - {$ref: '#/components/parameters/q'}
      - name: sort
        in: query
        schema:
          type: string
          enum: [change, -change, test, -test, before, -before, after, -after]
        description: A minus sorts downwards. Left out, the worst change comes first.
      - name: significant
        in: query
        schema: {type: boolean}
        description: Only the rows that are, or only those that are not.
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Comparison'}}, text/csv: {}}
        default: {$ref: '#/components/responses/Error'}
  /comparison/test:
    get:
      operationId: compareTest
      summary: One test of two runs of the nightly, by file and by function.
      parameters:
      - {$ref: '#/components/parameters/before'}
      - {$ref: '#/components/parameters/after'}
      - name: test
        in: query
        required: true
        schema: {type: string}
        description: Its name.
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [files, functions, total]
                properties:
                  files: {type: array, items: {$ref: '#/components/schemas/ComparedFile'}}
                  functions:
                    type: array
                    items: {$ref: '#/components/schemas/NamedAmount'}
                    description: Instructions executed, the largest difference first; paged.
                  total: {type: integer}
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
  /heatmap:
    get:
      operationId: getHeatMap
      summary: Tests by nights; failures and the largest changes first.
      parameters:
      - name: source
        in: query
        required: true
        schema: {type: string}
        description: The id of a source.
      - {$ref: '#/components/parameters/metric'}
      - name: last
        in: query
        schema: {type: integer}
        description: 'Nights: 30 unless told, and at most 120.'
      - {$ref: '#/components/parameters/q'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [source, metric, metrics, runs, total, rows]
                properties:
                  source: {$ref: '#/components/schemas/SourceRef'}
                  metric: {oneOf: [{$ref: '#/components/schemas/Metric'}, {type: 'null'}]}
                  metrics: {type: array, items: {$ref: '#/components/schemas/Metric'}}
                  runs: {type: array, items: {$ref: '#/components/schemas/RunRef'}}
                  total: {type: integer}
                  rows: {type: array, items: {$ref: '#/components/schemas/HeatRow'}}
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
  /runs/{run}:
    get:
      operationId: getRun
      summary: A run with its results, logs and machine.
      parameters:
      - name: run
        in: path
        required: true
        schema: {type: string}
        description: The id of a run, SOURCE@REVISION (the start of a hash will do), or SOURCE@ for its
          last night.
      - {$ref: '#/components/parameters/q'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Run'}}, text/csv: {}}
        default: {$ref: '#/components/responses/Error'}
  /regressions:
    get:
      operationId: listRegressions
      summary: Regressions; the open ones worst first, others newest first.
      parameters:
      - name: state
        in: query
        schema: {type: string, enum: [open, closed, all, improvements]}
        description: Left out, it is open.
      - name: source
        in: query
        schema: {type: string}
        description: Only those that show in this source.
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [total, regressions]
                properties:
                  total: {type: integer}
                  regressions: {type: array, items: {$ref: '#/components/schemas/Brief'}}
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
  /regressions/{id}:
    get:
      operationId: getRegression
      summary: A regression with its bisections, explanations and revert.
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Regression'}}, text/csv: {}}
        default: {$ref: '#/components/responses/Error'}
  /regressions/{id}/graph:
    get:
      operationId: getRegressionGraph
      summary: Its five worst changes, around where they happened.
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Graph'}}, text/csv: {}}
        default: {$ref: '#/components/responses/Error'}
  /regressions/{id}/patch:
    get:
      operationId: getPatch
      summary: Its revert, for git am.
      parameters:
      - {$ref: '#/components/parameters/id'}
      responses:
        '200':
          description: Done.
          content: {text/x-patch: {}}
        default: {$ref: '#/components/responses/Error'}
  /regressions/{id}/triage:
    post:
      operationId: triage
      summary: Records a decision.
      parameters:
      - {$ref: '#/components/parameters/id'}
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [action]
              properties:
                action:
                  type: string
                  enum: [acknowledge, accept, ignore, reopen, merge, link, unlink]
                note: {type: [string, 'null']}
                bug: {type: [string, 'null']}
                into: {type: [number, string, 'null']}
                by:
                  type: string
                  description: Who asks. Where a token is needed, its name is recorded too.
              additionalProperties: false
      security: [{}, {token: []}]
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Regression'}}}
        default: {$ref: '#/components/responses/Error'}
  /bisections/{id}:
    get:
      operationId: getBisection
      summary: A bisection with its probes.
      parameters:
      - {$ref: '#/components/parameters/id'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/Bisection'}}, text/csv: {}}
        default: {$ref: '#/components/responses/Error'}
  /queue:
    get:
      operationId: getQueue
      summary: Requests, the unfinished ones first, and the newest 20 bisections.
      parameters:
      - {$ref: '#/components/parameters/offset'}
      - {$ref: '#/components/parameters/limit'}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [total, items, bisections, worker]
                properties:
                  total: {type: integer}
                  items: {type: array, items: {$ref: '#/components/schemas/QueueItem'}}
                  bisections: {type: array, items: {$ref: '#/components/schemas/BisectionBrief'}}
                  worker: {type: boolean, description: Whether `nightjar work --follow` or a night is
                      running.}
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
    post:
      operationId: requestWork
      summary: Asks for work on a regression, or for the bisection of one series of a job between two
        of its runs. If the same is waiting or running, that is the reply.
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              properties:
                action: {type: string, enum: [bisect, explain, revert]}
                regression: {type: [number, string, 'null']}
                source: {type: string}
                test: {type: string}
                metric: {type: string}
                good: {type: string}
                bad: {type: string, description: Revisions that the job has measured.}
                by:
                  type: string
                  description: Who asks. Where a token is needed, its name is recorded too.
              additionalProperties: false
      security: [{}, {token: []}]
      responses:
        '202':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/QueueItem'}}}
        default: {$ref: '#/components/responses/Error'}
  /queue/{id}/cancel:
    post:
      operationId: cancelWork
      summary: Takes back a request that is waiting.
      parameters:
      - {$ref: '#/components/parameters/id'}
      security: [{}, {token: []}]
      responses:
        '200':
          description: Done.
          content: {application/json: {schema: {$ref: '#/components/schemas/QueueItem'}}}
        default: {$ref: '#/components/responses/Error'}
  /search:
    get:
      operationId: search
      summary: At most 20 of each kind, by name, hash or subject.
      parameters:
      - {name: q, in: query, schema: {type: string}, description: What to look for.}
      - {$ref: '#/components/parameters/format'}
      responses:
        '200':
          description: Done.
          content:
            application/json:
              schema:
                type: object
                required: [tests, runs, regressions, sources]
                properties:
                  tests: {type: array, items: {$ref: '#/components/schemas/FoundTest'}}
                  runs: {type: array, items: {$ref: '#/components/schemas/SourceRun'}}
                  regressions: {type: array, items: {$ref: '#/components/schemas/Brief'}}
                  sources: {type: array, items: {$ref: '#/components/schemas/SourceRef'}}
            text/csv: {}
        default: {$ref: '#/components/responses/Error'}
components:
  securitySchemes:
    token:
      type: apiKey
      in: header
      name: AuthToken
      description: Needed for writes, unless the server listens on loopback and has no --url.
  parameters:
    offset:
      name: offset
      in: query
      schema: {type: integer}
      description: The rows to skip.
    limit:
      name: limit
      in: query
      schema: {type: integer}
      description: 'The most rows to give: 100 unless told, and at most 5,000. CSV has all rows unless
        told.'
    format:
      name: format
      in: query
      schema: {type: string, enum: [json, csv]}
      description: With csv, the main table of the reply, as a download.
    q:
      name: q
      in: query
      schema: {type: string}
      description: Only names that hold every word of this, in any case.
    source:
      name: source
      in: path
      required: true
      schema: {type: string}
      description: The id of a source.
    id:
      name: id
      in: path
      required: true
      schema: {type: integer}
      description: Its number.
    before:
      name: before
      in: query
      schema: {type: string}
      description: The id of a run, SOURCE@REVISION (the start of a hash will do), or SOURCE@ for its
        last night. Left out, it is the night before `after`.
    after:
      name: after
      in: query
      required: true
      schema: {type: string}
      description: The id of a run, SOURCE@REVISION (the start of a hash will do), or SOURCE@ for its
        last night.
    metric:
      name: metric
      in: query
      schema: {type: string}
      description: Left out, it is the main metric of run time.
  responses:
    Error:
      description: Refused, with the cause.
      content: {application/json: {schema: {$ref: '#/components/schemas/Error'}}}
  schemas:
    Error:
      type: object
      required: [success, error, msg]
      properties: {success: {type: boolean}, error: {type: string}, msg: {type: string}}
    Commit:
      type: object
      required: [revision, subject, author, date, url]
      properties:
        revision: {type: string}
        subject: {type: [string, 'null']}
        author: {type: [string, 'null']}
        date: {type: [string, 'null'], format: date-time}
        url: {type: [string, 'null'], description: Its page on the forge.}
    Metric:
      type: object
      required: [name, unit, bigger_is_better, kind]
      properties:
        name: {type: string}
        unit: {type: string, description: 's, B, instructions, or what the suite calls it.'}
        bigger_is_better: {type: boolean}
        kind: {type: string, enum: [run, compile, size, other, status]}
    SourceRef:
      type: object
      required: [id, name, origin, group, target, machine]
      properties:
        id: {type: string, description: '12 is an imported machine, n12 a job of the nightly.'}
        name: {type: string}
        origin: {type: string, enum: [imported, nightly]}
        group: {type: string, description: The suite or the compiler.}
        target: {type: [string, 'null']}
        machine: {type: [string, 'null']}
    Source:
      type: object
      allOf: [{$ref: '#/components/schemas/SourceRef'}]
      required: [keys]
      properties: {keys: {type: object, additionalProperties: true}}
    RunRef:
      type: object
      required: [id, order, start, subject]
      properties:
        id: {type: string}
        order: {type: string, description: The order or the revision.}
        start: {type: string, format: date-time}
        subject: {type: [string, 'null']}
    SourceRun:
      type: object
      allOf: [{$ref: '#/components/schemas/RunRef'}]
      required: [source]
      properties: {source: {$ref: '#/components/schemas/SourceRef'}}
    StoredMetric:
      type: object
      required: [name, type, bigger_is_better, unit, kind]
      properties:
        name: {type: string}
        type: {type: string, enum: [Real, Status, Hash]}
        bigger_is_better: {type: boolean}
        unit: {type: string}
        kind: {type: string, enum: [run, compile, size, other, status]}
    SourceDetail:
      type: object
      required: [source, metrics, recent_metrics, runs]
      properties:
        source: {$ref: '#/components/schemas/Source'}
        metrics: {type: array, items: {$ref: '#/components/schemas/StoredMetric'}}
        recent_metrics:
          type: array
          items: {type: string}
          description: Those of which the last nights have a number.
        runs: {type: array, items: {$ref: '#/components/schemas/RunRef'}}
    Samples:
      type: object
      required: [test, metric, samples]
      properties:
        test: {type: string}
        metric: {type: string}
        method: {type: string}
        samples:
          type: array
          items: {type: [array, 'null'], items: {type: [number, string, 'null']}}
    Summary:
      type: object
      required: [value, count]
      properties:
        value: {type: [number, string, 'null']}
        min: {type: [number, 'null']}
        max: {type: [number, 'null']}
        count: {type: integer}
    PlainSide:
      type: object
      required: [source, run, metrics]
      properties:
        source: {$ref: '#/components/schemas/Source'}
        run: {$ref: '#/components/schemas/RunRef'}
        metrics: {type: array, items: {$ref: '#/components/schemas/StoredMetric'}}
    PlainRow:
      type: object
      required: [test, metric, before, after, change]
      properties:
        test: {type: string}
        metric: {type: string}
        method: {type: string}
        before: {oneOf: [{$ref: '#/components/schemas/Summary'}, {type: 'null'}]}
        after: {oneOf: [{$ref: '#/components/schemas/Summary'}, {type: 'null'}]}
        change: {type: [number, 'null']}
    Change:
      type: object
      required: [source, job, test, metric, unit, before, after, change, good, bad, noisy, detail, good_run,
        bad_run]
      properties:
        source: {type: [string, 'null']}
        job: {type: string}
        test: {type: string}
        metric: {type: string}
        unit: {type: string}
        before: {type: [number, string, 'null']}
        after: {type: [number, string, 'null'], description: 'Numbers, or the names of statuses.'}
        change: {type: [number, 'null'], description: after / before - 1}
        good: {type: string}
        bad: {type: string}
        noisy: {type: boolean}
        detail: {type: [string, 'null']}
        good_run: {type: [string, 'null']}
        bad_run: {type: [string, 'null']}
    RegressionHead:
      type: object
      required: [id, state, kind, improvement, verdict, acknowledged, found, compiler, severity, culprit,
        good, bad, worst, sources, bisecting]
      properties:
        id: {type: integer}
        state:
          type: string
          enum: [open, provisional, fixed, merged, withdrawn, accepted, ignored]
        kind: {type: string, enum: [step, drift]}
        improvement: {type: boolean}
        verdict: {type: string, enum: [pending, culprit, range, inconclusive, no-change]}
        acknowledged: {type: boolean}
        found: {type: string, format: date-time}
        compiler: {type: [string, 'null']}
        severity:
          type: string
          enum: [failure, major, minor]
          description: Major is a change of 5% or more.
        culprit: {oneOf: [{$ref: '#/components/schemas/Commit'}, {type: 'null'}]}
        good: {type: [string, 'null']}
        bad: {type: [string, 'null']}
        worst: {oneOf: [{$ref: '#/components/schemas/Change'}, {type: 'null'}]}
        sources: {type: array, items: {type: string}}
        bisecting: {type: boolean}
    RevertState:
      type: object
      required: [verified, recommended]
      properties: {verified: {type: boolean}, recommended: {type: boolean}}
    Brief:
      type: object
      allOf: [{$ref: '#/components/schemas/RegressionHead'}]
      required: [candidates, changes, revert]
      properties:
        candidates: {type: integer}
        changes: {type: integer}
        revert: {oneOf: [{$ref: '#/components/schemas/RevertState'}, {type: 'null'}]}
    Triage:
      type: object
      required: [action, subject, note, who, time]
      properties:
        action: {type: string}
        subject: {type: [string, 'null']}
        note: {type: [string, 'null']}
        who: {type: string}
        time: {type: string, format: date-time}
    Effect:
      type: object
      required: [job, test, metric, without, with, text]
      properties:
        job: {type: [string, 'null']}
        test: {type: [string, 'null']}
        metric: {type: [string, 'null']}
        without: {type: [number, 'null']}
        with: {type: [number, 'null']}
        text: {type: string}
    RevertAction:
      type: object
      required: [action, state, commit, branch, detail, date]
      properties:
        action: {type: string, enum: [land, push, pull-request]}
        state: {type: string, enum: [held, started, done, failed]}
        commit: {type: [string, 'null']}
        branch: {type: [string, 'null']}
        detail: {type: string}
        date: {type: integer}
    Revert:
      type: object
      allOf: [{$ref: '#/components/schemas/RevertState'}]
      required: [patch, tip, reason, real_time, commit, branch, clone, dependents, kept_files, measured_without,
        cures, does_not_cure, undecided, breaks, slows, improves, unchecked, left_out, actions]
      properties:
        patch: {type: string, description: 'The route of the patch, relative to /api/v1/.'}
        tip: {type: string}
        reason: {type: string}
        real_time: {type: string, enum: [not-measured, worse, not-worse, unclear]}
        commit: {type: [string, 'null']}
        branch: {type: [string, 'null']}
        clone: {type: [string, 'null']}
        dependents: {type: array, items: {type: string}}
        kept_files: {type: array, items: {type: string}}
        measured_without: {type: array, items: {type: string}}
        cures: {type: array, items: {$ref: '#/components/schemas/Effect'}}
        does_not_cure: {type: array, items: {$ref: '#/components/schemas/Effect'}}
        undecided: {type: array, items: {$ref: '#/components/schemas/Effect'}}
        breaks: {type: array, items: {$ref: '#/components/schemas/Effect'}}
        slows: {type: array, items: {$ref: '#/components/schemas/Effect'}}
        improves: {type: array, items: {$ref: '#/components/schemas/Effect'}}
        unchecked: {type: array, items: {$ref: '#/components/schemas/Effect'}}
        left_out: {type: array, items: {$ref: '#/components/schemas/Effect'}}
        actions: {type: array, items: {$ref: '#/components/schemas/RevertAction'}}
    Obstacles:
      type: object
      required: [conflicts, dependents]
      properties:
        conflicts: {type: array, items: {type: string}}
        dependents: {type: array, items: {type: string}}
    BeforeAfter:
      type: object
      required: [before, after]
      properties: {before: {type: [number, 'null']}, after: {type: [number, 'null']}}
    NamedAmount:
      type: object
      allOf: [{$ref: '#/components/schemas/BeforeAfter'}]
      required: [name]
      properties: {name: {type: string}}
    ExplainedFile:
      type: object
      allOf: [{$ref: '#/components/schemas/NamedAmount'}]
      required: [blamed]
      properties: {blamed: {type: boolean}}
    Disassembly:
      type: object
      required: [before, after, diff]
      properties: {before: {type: string}, after: {type: string}, diff: {type: string}}
    ExplainedFunction:
      type: object
      required: [name, file, blamed, instructions, bytes, disassembly]
      properties:
        name: {type: string}
        file: {type: [string, 'null']}
        blamed: {type: boolean}
        instructions: {$ref: '#/components/schemas/BeforeAfter'}
        bytes: {$ref: '#/components/schemas/BeforeAfter'}
        disassembly: {oneOf: [{$ref: '#/components/schemas/Disassembly'}, {type: 'null'}]}
    ExplanationStep:
      type: object
      required: [name, done, note]
      properties: {name: {type: string}, done: {type: boolean}, note: {type: string}}
    Explanation:
      type: object
      required: [job, test, target, metric, good, bad, file, function, pass, blamed_files, blamed_functions,
        pass_function, pass_limit, reproducer, steps, unit, files, functions, pass_times, reduced]
      properties:
        job: {type: string}
        test: {type: string}
        target: {type: string}
        metric: {type: string}
        good: {type: string}
        bad: {type: string}
        file: {type: [string, 'null']}
        function: {type: [string, 'null']}
        pass: {type: [string, 'null']}
        blamed_files: {type: array, items: {type: string}}
        blamed_functions: {type: array, items: {type: string}}
        pass_function: {type: [string, 'null']}
        pass_limit: {type: [integer, 'null']}
        reproducer: {type: [string, 'null']}
        steps: {type: array, items: {$ref: '#/components/schemas/ExplanationStep'}}
        unit: {type: string}
        files: {type: array, items: {$ref: '#/components/schemas/ExplainedFile'}}
        functions: {type: array, items: {$ref: '#/components/schemas/ExplainedFunction'}}
        pass_times: {type: array, items: {$ref: '#/components/schemas/NamedAmount'}}
        reduced: {type: [string, 'null']}
    Probe:
      type: object
      required: [revision, position, outcome, value, failure, side, seconds, trusted, taken, log]
      properties:
        revision: {type: string}
        position: {type: [integer, 'null']}
        outcome: {type: string, enum: [read, unbuildable, untestable]}
        value: {type: [number, 'null']}
        failure: {type: [string, 'null']}
        side:
          type: [string, 'null']
          enum: [good, bad, null]
          description: The end of the range that its value is nearer to.
        seconds: {type: number}
        trusted: {type: boolean}
        taken: {type: string, format: date-time}
        log: {type: string, description: Its last 16 kB.}
    RangeCommit:
      type: object
      required: [position, revision, subject]
      properties:
        position: {type: integer}
        revision: {type: string}
        subject: {type: [string, 'null']}
    BisectionHead:
      type: object
      required: [id, regression, job, test, metric, good, bad, finished, running, probing, started]
      properties:
        id: {type: integer}
        regression: {type: [integer, 'null']}
        job: {type: string}
        test: {type: string}
        metric: {type: string}
        good: {type: string}
        bad: {type: string}
        finished: {type: boolean}
        running: {type: boolean, description: A live process is at work on it.}
        probing: {type: [string, 'null'], description: The revision that is being tested now.}
        started: {type: string, format: date-time}
    BisectionBrief:
      type: object
      allOf: [{$ref: '#/components/schemas/BisectionHead'}]
      required: [probes]
      properties: {probes: {type: integer}}
    Bisection:
      type: object
      allOf: [{$ref: '#/components/schemas/BisectionHead'}]
      required: [culprits, report, length, commits, probes]
      properties:
        culprits:
          type: array
          items: {type: string}
          description: Of `nightjar bisect --repo`. Other searches leave theirs with their regression.
        report: {type: [string, 'null'], description: Its verdict as that command printed it.}
        length: {type: integer, description: 'Of the range, with both ends.'}
        commits:
          type: array
          items: {$ref: '#/components/schemas/RangeCommit'}
          description: From good to bad. Of more than 500, only the ends, the probes and their neighbours.
        probes:
          type: array
          items: {$ref: '#/components/schemas/Probe'}
          description: In the order in which they were taken.
    QueueItem:
      type: object
      required: [id, action, regression, source, job, test, metric, good, bad, state, who, requested,
        started, finished, note, log]
      properties:
        id: {type: integer}
        action: {type: string, enum: [bisect, explain, revert]}
        regression: {type: [integer, 'null']}
        source: {type: [string, 'null']}
        job: {type: [string, 'null']}
        test: {type: [string, 'null']}
        metric: {type: [string, 'null']}
        good: {type: [string, 'null']}
        bad: {type: [string, 'null']}
        state: {type: string, enum: [waiting, running, done, failed, cancelled]}
        who: {type: string}
        requested: {type: string, format: date-time}
        started: {type: [string, 'null'], format: date-time}
        finished: {type: [string, 'null'], format: date-time}
        note:
          type: [string, 'null']
          description: The outcome, or why the last worker left it waiting.
        log: {type: [string, 'null']}
    Regression:
      type: object
      allOf: [{$ref: '#/components/schemas/RegressionHead'}]
      required: [candidates, candidates_total, range_url, changes, changes_total, confidence, note, merged_into,
        bugs, triage, explanations, revert, revert_report, revert_obstacles, reproduce, request, bisections]
      properties:
        candidates:
          type: array
          items: {$ref: '#/components/schemas/Commit'}
          description: Oldest first; at most 200.
        candidates_total: {type: integer}
        range_url: {type: [string, 'null']}
        changes:
          type: array
          items: {$ref: '#/components/schemas/Change'}
          description: Worst first; paged.
        changes_total: {type: integer}
        confidence: {type: number}
        note: {type: [string, 'null']}
        merged_into: {type: [integer, 'null']}
        bugs: {type: array, items: {type: string}}
        triage: {type: array, items: {$ref: '#/components/schemas/Triage'}}
        explanations: {type: array, items: {$ref: '#/components/schemas/Explanation'}}
        revert: {oneOf: [{$ref: '#/components/schemas/Revert'}, {type: 'null'}]}
        revert_report: {type: [string, 'null']}
        revert_obstacles: {oneOf: [{$ref: '#/components/schemas/Obstacles'}, {type: 'null'}]}
        reproduce: {type: string, description: A shell command.}
        request:
          oneOf: [{$ref: '#/components/schemas/QueueItem'}, {type: 'null'}]
          description: The newest.
        bisections:
          type: array
          items: {$ref: '#/components/schemas/Bisection'}
          description: The newest 10, oldest first.
    Trend:
      type: object
      required: [kind, metric, bigger_is_better, values, orders]
      properties:
        kind: {type: string, enum: [run, compile, size]}
        metric: {type: string}
        bigger_is_better: {type: boolean}
        values:
          type: array
          items: {type: [number, 'null']}
          description: The geomean of each of the last 30 nights, as a multiple of the first.
        orders: {type: array, items: {type: string}}
    LastRun:
      type: object
      allOf: [{$ref: '#/components/schemas/RunRef'}]
      required: [tests, failures]
      properties: {tests: {type: integer}, failures: {type: integer}}
    SourceStatus:
      type: object
      allOf: [{$ref: '#/components/schemas/SourceRef'}]
      required: [last, last_night, due, overdue, build_failed, running, error, open, provisional, retired,
        trends]
      properties:
        last: {oneOf: [{$ref: '#/components/schemas/LastRun'}, {type: 'null'}]}
        last_night:
          type: [string, 'null']
          format: date-time
          description: Nights without a new commit count too.
        due: {type: [string, 'null'], format: date-time, description: When it becomes overdue.}
        overdue: {type: boolean}
        build_failed: {type: boolean}
        running: {type: boolean, description: A night is at work on it.}
        error: {type: [string, 'null'], description: Why the last night could not finish it.}
        open: {type: integer, description: Its open and provisional regressions.}
        provisional: {type: integer, description: How many of those are provisional.}
        retired: {type: boolean, description: 'No more nights are expected, so it is never due.'}
        trends: {type: array, items: {$ref: '#/components/schemas/Trend'}}
    Overview:
      type: object
      required: [now, total, sources, regressions, regressions_total, fixed]
      properties:
        now: {type: string, format: date-time}
        total: {type: integer}
        sources: {type: array, items: {$ref: '#/components/schemas/SourceStatus'}}
        regressions:
          type: array
          items: {$ref: '#/components/schemas/Brief'}
          description: Open and provisional, worst first; at most 50.
        regressions_total: {type: integer}
        fixed:
          type: array
          items: {$ref: '#/components/schemas/Brief'}
          description: Closed by a night of the last week; at most 5.
    ChangePoint:
      type: object
      required: [x, order, change, regression]
      properties:
        x: {type: integer}
        order: {type: string}
        change: {type: [number, 'null']}
        regression: {type: [integer, 'null']}
    Line:
      type: object
      required: [source, test, metric, method, total, noise, x, run, order, time, subject, value, low,
        high, failed, changes]
      properties:
        source: {$ref: '#/components/schemas/SourceRef'}
        test: {type: string}
        metric: {$ref: '#/components/schemas/Metric'}
        method:
          type: [string, 'null']
          description: A series that was measured in several ways has a line for each.
        total: {type: integer, description: 'Its points between from and to, before thinning.'}
        noise:
          type: [number, 'null']
          description: Two standard deviations, as a fraction of the value; 0 if it is exact.
        x:
          type: array
          items: {type: integer}
          description: The place of each point among the orders of all series of the request.
        run: {type: array, items: {type: string}}
        order: {type: array, items: {type: string}}
        time: {type: array, items: {type: string, format: date-time}}
        subject: {type: array, items: {type: [string, 'null']}}
        value: {type: array, items: {type: [number, 'null']}}
        low: {type: array, items: {type: [number, 'null']}}
        high:
          type: array
          items: {type: [number, 'null']}
          description: The least and greatest sample; null in the older part of a long history.
        failed: {type: array, items: {type: boolean}}
        changes: {type: array, items: {$ref: '#/components/schemas/ChangePoint'}}
    Graph:
      type: object
      required: [length, series]
      properties:
        length: {type: integer, description: Every x is less than this.}
        series: {type: array, items: {$ref: '#/components/schemas/Line'}}
    MetricSummary:
      type: object
      allOf: [{$ref: '#/components/schemas/Metric'}]
      required: [geomean, low, high, worse, better]
      properties:
        geomean: {type: [number, 'null']}
        low: {type: [number, 'null']}
        high: {type: [number, 'null']}
        worse: {type: integer}
        better: {type: integer}
    StatusChange:
      type: object
      required: [test, before, after, detail]
      properties:
        test: {type: string}
        before: {type: [string, 'null']}
        after: {type: [string, 'null']}
        detail: {type: [string, 'null']}
    ComparedTest:
      type: object
      required: [test, before, after, change, low, high, noise, significant, worse]
      properties:
        test: {type: string}
        before: {type: [number, 'null']}
        after: {type: [number, 'null']}
        change: {type: [number, 'null']}
        low: {type: [number, 'null']}
        high:
          type: [number, 'null']
          description: The 99.9% interval of the change; null if nothing is known of the noise.
        noise:
          type: [number, 'null']
          description: Two standard deviations of one night, as a fraction of the value.
        significant: {type: boolean}
        worse: {type: boolean}
    Comparison:
      type: object
      required: [before, after, metric, metrics, failures, failures_total, commits, commits_total, range_url,
        total, insignificant, rows]
      properties:
        before: {$ref: '#/components/schemas/SourceRun'}
        after: {$ref: '#/components/schemas/SourceRun'}
        metric: {oneOf: [{$ref: '#/components/schemas/Metric'}, {type: 'null'}]}
        metrics: {type: array, items: {$ref: '#/components/schemas/MetricSummary'}}
        failures:
          type: array
          items: {$ref: '#/components/schemas/StatusChange'}
          description: New failures, then mended ones, then those that stay; at most 500.
        failures_total: {type: integer}
        commits:
          type: array
          items: {$ref: '#/components/schemas/Commit'}
          description: Those after `before` up to `after`, oldest first, where they are known; at most
            50.
        commits_total: {type: integer}
        range_url: {type: [string, 'null']}
        total: {type: integer}
        insignificant: {type: integer}
        rows: {type: array, items: {$ref: '#/components/schemas/ComparedTest'}}
    ComparedFile:
      type: object
      required: [name, metrics]
      properties:
        name: {type: string}
        metrics: {type: object, additionalProperties: {$ref: '#/components/schemas/BeforeAfter'}}
    HeatRow:
      type: object
      required: [test, value, change, state]
      properties:
        test: {type: string}
        value: {type: array, items: {type: [number, 'null']}}
        change:
          type: array
          items: {type: [number, 'null']}
          description: Against the night before.
        state:
          type: array
          items: {type: string, enum: [same, worse, better, failed, missing]}
    Log:
      type: object
      required: [name, text]
      properties: {name: {type: string}, text: {type: string}}
    Result:
      type: object
      required: [test, status, detail, values]
      properties:
        test: {type: string}
        status: {type: string}
        detail: {type: [string, 'null']}
        values: {type: object, additionalProperties: {type: [number, 'null']}}
    Run:
      type: object
      allOf: [{$ref: '#/components/schemas/SourceRun'}]
      required: [commit, previous, next, facts, metrics, tests, failures, logs, total, results]
      properties:
        commit: {$ref: '#/components/schemas/Commit'}
        previous: {type: [string, 'null']}
        next: {type: [string, 'null']}
        facts: {type: object, additionalProperties: {type: string}}
        metrics: {type: array, items: {$ref: '#/components/schemas/Metric'}}
        tests: {type: integer}
        failures: {type: integer}
        logs: {type: array, items: {$ref: '#/components/schemas/Log'}}
        total: {type: integer}
        results:
          type: array
          items: {$ref: '#/components/schemas/Result'}
          description: Failures first.
    FoundTest:
      type: object
      required: [source, test, metric]
      properties:
        source: {$ref: '#/components/schemas/SourceRef'}
        test: {type: string}
        metric: {type: [string, 'null']}
