#include "bisect/explain/explain.h"

namespace nightjar {

Explanation explainChange(Runner&, const Job& job, const Program& program, const Change& change,
                          const ExplainOptions&) {
  return {job.name, job.target.name, program.test, change.metric, change.good, change.bad};
}

} // namespace nightjar
