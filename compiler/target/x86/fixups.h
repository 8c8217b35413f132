// x86-64's own kinds of fixup. The shared ones are @TPOFF, @GOTPCREL and @GOTTPOFF.
#pragma once

#include "compiler/mc/object.h"

#include <optional>

namespace nj::x86 {

enum FixupKind : std::uint8_t {
  /// An address that the processor extends with its sign.
  SignedFixup = Fixup::FirstOfTarget,
  /// The target of a call or a jump, without and with @PLT.
  BranchFixup,
  PltFixup,
  /// @GOTPCREL in an instruction that the linker may turn into one without the load.
  GotLoadFixup,
  RexGotLoadFixup,
  GotFixup,
  GotOffsetFixup,
  PltOffsetFixup,
  /// The distance to _GLOBAL_OFFSET_TABLE_.
  GotBaseFixup,
  SizeFixup,
  GeneralDynamicFixup,
  LocalDynamicFixup,
  ModuleOffsetFixup,
  DescriptorFixup,
  DescriptorCallFixup,
};

inline constexpr std::string_view globalOffsetTable = "_GLOBAL_OFFSET_TABLE_";

/// For `.reloc`; the name is such as R_X86_64_NONE.
std::optional<std::uint32_t> relocationNamed(std::string_view name);

} // namespace nj::x86
