// Gives every stretch its size, and so every symbol its place.
//
// Instructions start in their brief form and only ever grow. Each round judges all of them by the
// offsets of the round before, as llvm-mc does, so the two choose the same forms. An object without
// stretches, subsections or formulas costs one look at each section.
#pragma once

#include "compiler/mc/object.h"

namespace nj {

/// Afterwards there are no stretches and no subsections, and a named symbol with a formula has
/// become a label or a number if it can. Throws LateError, also if the stretches would add more
/// than `mostBytes`.
void layOut(Object& object, std::uint64_t mostBytes = ~std::uint64_t{0});

/// What an Alignment stretch takes at this offset.
std::uint64_t paddingAt(const Stretch& alignment, std::uint64_t offset);
/// `count` bytes of the stretch's pattern, or of no-operations.
void appendPadding(Section& section, const Stretch& stretch, std::uint64_t count,
                   const Object& object);

} // namespace nj
