// The edits to an object file that splicing is made of. Only addJump() knows any machine.
#pragma once

#include "bisect/explain/pieces.h"

namespace nightjar::explain {

/// Gives a place in `definer` a hidden global name, and returns the index of that name in `user`.
std::uint32_t exportPlace(ObjectFile& definer, const ObjectFile::Symbol& place, ObjectFile& user);

/// Makes a definition a mere use of the name.
void undefine(ObjectFile::Symbol& symbol);

/// Keeps the linker from dropping sections because the other object has the same inline function.
void keepDuplicateSections(ObjectFile& object);

/// Overwrites the start of a function with a jump to `symbol`. False if there is no room, and an
/// Obstacle if the machine's jump is not known.
bool addJump(ObjectFile& object, const Piece& function, std::uint32_t symbol);

void emptySection(ObjectFile& object, std::size_t section);

} // namespace nightjar::explain
