// Undoes what a careless parent may have left to this process.
#pragma once

namespace nightjar {

/// Call it before anything is opened.
void prepareDescriptors();

} // namespace nightjar
