#pragma once

#include "engine/backend/MemoryBudget.h"
#include "engine/model/Stage.h"

namespace tracklens {

/// An allocation failed, and for which stage. It has no message, since there may be no memory for one yet.
struct OutOfMemory : std::bad_alloc {
    OutOfMemory(Stage failed, bool isBudget) : stage(failed), overBudget(isBudget) {}

    Stage stage;
    bool overBudget; ///< else the system refused
};

/// Calls work(), and puts a failed allocation down to `stage`.
template <class Work>
void allocatingFor(Stage stage, const Work& work) {
    try {
        work();
    } catch (const std::bad_alloc& failure) {
        throw OutOfMemory(stage, dynamic_cast<const OverBudget*>(&failure) != nullptr);
    }
}

} // namespace tracklens
