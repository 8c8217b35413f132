// The machine passes that only x86 has. Each is described in the file of its name.
#pragma once

#include "compiler/machine/function.h"

namespace nj::x86 {

void dropExtensions(Function& function);
void delaySteps(Function& function);
void foldSpills(Function& function);
void useIdioms(Function& function);

} // namespace nj::x86
