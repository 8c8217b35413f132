#include "compiler/ir/induction.h"

#include <llvm/IR/Constants.h>

namespace nj {

using namespace llvm;

Induction::Induction(const SimpleLoop& loop, const ControlFlow& flow, const IrTraits& traits)
    : loop_(loop), flow_(flow), traits_(traits), layout_(loop.header->getDataLayout()) {
  const auto isWord = [&](const Value& value) {
    return value.getType()->isPointerTy() || value.getType()->isIntegerTy(traits.wordBits);
  };
  for (PHINode& phi : loop.header->phis())
    if (isWord(phi) &&
        isa<BinaryOperator, GetElementPtrInst>(phi.getIncomingValueForBlock(loop.latch)))
      forms_[&phi] = {.variable = &phi, .scale = 1};
  if (forms_.empty())
    return;
  for (BasicBlock* block : loop.blocks)
    for (Instruction& instruction : *block)
      if (isa<BinaryOperator, GetElementPtrInst>(instruction) && isWord(instruction) &&
          any_of(instruction.operands(), [&](const Use& use) { return forms_.contains(use); }))
        if (std::optional<Affine> form = derive(instruction); form && form->scale != 0) {
          forms_[&instruction] = std::move(*form);
          derived_.push_back(&instruction);
        }
  for (PHINode& phi : loop.header->phis()) {
    Value* next = phi.getIncomingValueForBlock(loop.latch);
    const Affine* form = formOf(next);
    if (form && form->variable == &phi && form->scale == 1 && !form->factor)
      variables_.push_back({&phi,
                            phi.getIncomingValueForBlock(loop.entry),
                            cast<Instruction>(next),
                            {.terms = form->terms, .offset = form->offset}});
  }
}

bool Induction::isInvariant(const Value* value) const {
  const auto* instruction = dyn_cast<Instruction>(value);
  return !instruction || !flow_.loopContains(loop_.id, instruction->getParent());
}

Affine Induction::scaled(Affine form, std::int64_t scale) const {
  const auto multiply = [&](std::int64_t& value) {
    value = wrap(static_cast<std::uint64_t>(value) * scale);
  };
  multiply(form.scale);
  multiply(form.offset);
  for (Term& term : form.terms)
    multiply(term.scale);
  return form;
}

std::optional<Affine> Induction::operandForm(Value* value) const {
  if (const Affine* form = formOf(value))
    return *form;
  if (const auto* constant = dyn_cast<ConstantInt>(value))
    return Affine{.offset = constant->getSExtValue()};
  if (!isInvariant(value))
    return std::nullopt;
  // Fields of one array then differ by a constant, even where their addresses were hoisted.
  if (const std::optional<Address> field = splitAddress(value, layout_, traits_);
      field && field->indices.empty())
    return Affine{.terms = {{field->base, 1}}, .offset = field->offset};
  return Affine{.terms = {{value, 1}}};
}

bool Induction::add(Affine& sum, Value* value, std::int64_t scale) const {
  constexpr std::size_t mostTerms = 4;
  const std::optional<Affine> form = operandForm(value);
  if (!form)
    return false;
  const Affine part = scaled(*form, scale);
  if (part.variable) {
    if (sum.variable && (sum.variable != part.variable || sum.factor != part.factor))
      return false;
    sum.variable = part.variable;
    sum.factor = part.factor;
    sum.scale = wrap(static_cast<std::uint64_t>(sum.scale) + part.scale);
  }
  sum.terms.append(part.terms);
  sum.offset = wrap(static_cast<std::uint64_t>(sum.offset) + part.offset);
  return sum.terms.size() <= mostTerms;
}

std::optional<Affine> Induction::deriveProduct(Value* varying, Value* factor) const {
  const Affine* form = formOf(varying);
  if (!form || !isInvariant(factor))
    return std::nullopt;
  if (const auto* constant = dyn_cast<ConstantInt>(factor))
    return scaled(*form, constant->getSExtValue());
  if (form->factor || !form->terms.empty())
    return std::nullopt;
  Affine product{.variable = form->variable, .scale = form->scale, .factor = factor};
  if (form->offset != 0)
    product.terms.push_back({factor, form->offset});
  return product;
}

std::optional<Affine> Induction::derive(Instruction& instruction) const {
  Affine sum;
  const auto sumIf = [&](bool linear) { return linear ? std::optional(sum) : std::nullopt; };
  if (isa<GetElementPtrInst>(instruction)) {
    const std::optional<Address> address = splitAddress(&instruction, layout_, traits_);
    if (!address)
      return std::nullopt;
    sum.offset = address->offset;
    return sumIf(add(sum, address->base, 1) && all_of(address->indices, [&](const Term& index) {
                   return add(sum, index.value, index.scale);
                 }));
  }
  Value* left = instruction.getOperand(0);
  Value* right = instruction.getOperand(1);
  switch (instruction.getOpcode()) {
  case Instruction::Or:
    return sumIf(cast<PossiblyDisjointInst>(instruction).isDisjoint() && add(sum, left, 1) &&
                 add(sum, right, 1));
  case Instruction::Add:
    return sumIf(add(sum, left, 1) && add(sum, right, 1));
  case Instruction::Sub:
    return sumIf(add(sum, left, 1) && add(sum, right, -1));
  case Instruction::Xor: {
    const auto* mask = dyn_cast<ConstantInt>(right);
    return sumIf(mask && mask->isMinusOne() && add(sum, left, -1) && add(sum, right, 1));
  }
  case Instruction::Shl: {
    const auto* amount = dyn_cast<ConstantInt>(right);
    return sumIf(amount && amount->getValue().ult(traits_.wordBits) &&
                 add(sum, left, std::int64_t{1} << amount->getZExtValue()));
  }
  case Instruction::Mul:
    return formOf(left) ? deriveProduct(left, right) : deriveProduct(right, left);
  default:
    return std::nullopt;
  }
}

} // namespace nj
