#include "harness/store/explanation_store.h"

namespace nightjar {
namespace {

void saveParts(Connection& database, std::int64_t id, const Explanation& explanation) {
  int position = 0;
  for (const ExplanationStep& step : explanation.steps)
    database.query("INSERT INTO explanation_step VALUES ($1, $2, $3, $4, $5)",
                   {id, ++position, step.name, step.done, step.note});
  position = 0;
  for (const ExplainedFile& file : explanation.files)
    database.query(
        "INSERT INTO explained_file VALUES ($1, $2, $3, $4, $5, $6)",
        {id, ++position, file.source, file.blamed, file.amount.before, file.amount.after});
  position = 0;
  for (const ExplainedFunction& function : explanation.functions)
    database.query(
        "INSERT INTO explained_function VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12)",
        {id, ++position, function.name, function.source, function.blamed,
         function.instructions.before, function.instructions.after, function.bytes.before,
         function.bytes.after, function.codeBefore, function.codeAfter, function.diff});
  position = 0;
  for (const PassTime& time : explanation.passTimes)
    database.query("INSERT INTO explained_pass_time VALUES ($1, $2, $3, $4, $5)",
                   {id, ++position, time.name, time.seconds.before, time.seconds.after});
}

void loadParts(Connection& database, std::int64_t id, Explanation& explanation) {
  for (const Row& row : database.query(
           "SELECT * FROM explanation_step WHERE explanation_id = $1 ORDER BY position", {id}))
    explanation.steps.push_back({row.text("name"), row.boolean("done"), row.text("note")});
  for (const Row& row : database.query(
           "SELECT * FROM explained_file WHERE explanation_id = $1 ORDER BY position", {id}))
    explanation.files.push_back(
        {row.text("source"), row.boolean("blamed"), {row.number("before"), row.number("after")}});
  for (const Row& row : database.query(
           "SELECT * FROM explained_function WHERE explanation_id = $1 ORDER BY position", {id}))
    explanation.functions.push_back(
        {.name = row.text("name"),
         .source = row.text("source"),
         .blamed = row.boolean("blamed"),
         .instructions = {row.number("instructions_before"), row.number("instructions_after")},
         .bytes = {row.number("bytes_before"), row.number("bytes_after")},
         .codeBefore = row.text("code_before"),
         .codeAfter = row.text("code_after"),
         .diff = row.text("diff")});
  for (const Row& row : database.query(
           "SELECT * FROM explained_pass_time WHERE explanation_id = $1 ORDER BY position", {id}))
    explanation.passTimes.push_back(
        {row.text("name"), {row.number("before"), row.number("after")}});
}

} // namespace

void saveExplanation(Connection& database, std::int64_t regression,
                     const Explanation& explanation) {
  Transaction transaction(database);
  const Rows replaced =
      database.query(R"(
      DELETE FROM explanation
      WHERE regression_id = $1 AND job = $2 AND test = $3 AND metric = $4 RETURNING position)",
                     {regression, explanation.job, explanation.test, explanation.metric});
  const Rows added = database.query(
      R"(
      INSERT INTO explanation (regression_id, position, job, target, test, metric, good, bad, unit,
                               pass, pass_function, pass_limit, reproducer, reduced)
      VALUES ($1, coalesce(nullif($2, 0), (SELECT coalesce(max(position), 0) + 1 FROM explanation
                                           WHERE regression_id = $1)),
              $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)
      RETURNING id)",
      {regression, replaced.empty() ? 0 : replaced[0].integer("position"), explanation.job,
       explanation.target, explanation.test, explanation.metric, explanation.good, explanation.bad,
       explanation.unit, explanation.pass.name, explanation.pass.function, explanation.pass.limit,
       explanation.reproducer, explanation.reduced});
  saveParts(database, added[0].integer("id"), explanation);
  transaction.commit();
}

Explanations loadExplanations(Connection& database, std::int64_t regression) {
  Explanations found;
  for (const Row& row : database.query(R"(
           SELECT explanation.* FROM explanation
           JOIN change USING (regression_id, job, test, metric, good, bad)
           WHERE regression_id = $1 ORDER BY explanation.position)",
                                       {regression})) {
    found.push_back({.job = row.text("job"),
                     .target = row.text("target"),
                     .test = row.text("test"),
                     .metric = row.text("metric"),
                     .good = row.text("good"),
                     .bad = row.text("bad"),
                     .unit = row.text("unit"),
                     .pass = {row.text("pass"), row.text("pass_function"),
                              static_cast<int>(row.integer("pass_limit"))},
                     .reproducer = row.text("reproducer"),
                     .reduced = row.text("reduced")});
    loadParts(database, row.integer("id"), found.back());
  }
  return found;
}

} // namespace nightjar
