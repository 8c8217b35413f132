// The labelled lines of which regressions and bisections are shown.
#pragma once

#include "harness/formats/table.h"
#include "harness/toolchain/revision.h"

namespace nightjar {

/// "  culprit  text", with further lines of the text indented to match.
std::string field(std::string_view label, std::string_view text, Tone tone, bool colour);
/// Hash, subject, author and day.
std::string describeRevision(const Revision& revision);
std::string listCandidates(const Strings& candidates);

} // namespace nightjar
