#include "compiler/ir/trim_bitcode.h"

#include <llvm/Bitcode/LLVMBitCodes.h>
#include <llvm/Bitstream/BitstreamReader.h>

namespace nj {
namespace {

using llvm::BitstreamCursor;
using llvm::BitstreamEntry;
namespace bitc = llvm::bitc;

constexpr std::string_view magic = "BC\xC0\xDE";
/// Up to here the reader's lists cost less than a copy of the bitcode.
constexpr std::uint64_t mostParameters = 64;

/// Enters the next block with this id, unless the present block ends first.
bool enter(BitstreamCursor& cursor, unsigned blockId) {
  for (;;) {
    const auto entry = llvm::expectedToOptional(cursor.advance());
    if (entry && entry->Kind == BitstreamEntry::SubBlock) {
      if (entry->ID == blockId)
        return !llvm::errorToBool(cursor.EnterSubBlock(blockId));
      if (llvm::errorToBool(cursor.SkipBlock()))
        return false;
    } else if (!entry || entry->Kind != BitstreamEntry::Record ||
               !llvm::expectedToOptional(cursor.skipRecord(entry->ID))) {
      return false;
    }
  }
}

/// A group is its id, the number of its parameter, and a kind and a key for each attribute.
bool isNeedless(llvm::ArrayRef<std::uint64_t> group) {
  return group.size() == 4 && group[1] > mostParameters && group[2] == 0 &&
         group[3] == bitc::ATTR_KIND_IN_REG;
}

} // namespace

std::optional<std::string> trimBitcode(std::string_view bitcode) {
  BitstreamCursor cursor{llvm::StringRef(bitcode)};
  if (!bitcode.starts_with(magic) || llvm::errorToBool(cursor.JumpToBit(8 * magic.size())) ||
      !enter(cursor, bitc::MODULE_BLOCK_ID) || !enter(cursor, bitc::PARAMATTR_GROUP_BLOCK_ID))
    return std::nullopt;
  std::optional<std::string> trimmed;
  for (llvm::SmallVector<std::uint64_t, 64> group;; group.clear()) {
    const auto entry = llvm::expectedToOptional(cursor.advance());
    if (!entry || entry->Kind != BitstreamEntry::Record || entry->ID != bitc::UNABBREV_RECORD)
      return trimmed;
    const std::uint64_t codeBit = cursor.GetCurrentBitNo();
    const auto code = llvm::expectedToOptional(cursor.readRecord(entry->ID, group));
    if (!code)
      return std::nullopt;
    if (*code != bitc::PARAMATTR_GRP_CODE_ENTRY || !isNeedless(group))
      continue;
    // With another code the reader skips the record, and it takes a missing group as empty.
    if (!trimmed)
      trimmed.emplace(bitcode);
    char& byte = (*trimmed)[codeBit / 8];
    byte = static_cast<char>(byte ^ 1 << codeBit % 8);
  }
}

} // namespace nj
