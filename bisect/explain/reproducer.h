// An archive for a bug report: preprocessed sources, a script with the commands, and what was
// expected and what happened. The script is run with both compilers before anything is claimed for
// it.
#pragma once

#include "bisect/explain/inquiry.h"

namespace nightjar::explain {

/// Writes the archive into `folder`. Returns the step's note.
std::string writeReproducer(Inquiry& inquiry, const Path& folder);

/// Shrinks the source on which the bad compiler fails, with C-Vise, for at most `seconds`.
std::string reduce(Inquiry& inquiry, double seconds);

/// Writes a source as the bad compiler's preprocessor leaves it, or as it is if that is not
/// possible. Returns the file, whose name is `stem` with the ending that fits.
Path preprocess(Workshop& workshop, std::size_t source, const Path& stem);

} // namespace nightjar::explain
