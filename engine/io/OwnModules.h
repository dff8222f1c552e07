#pragma once

#include "engine/io/event/FileCache.h"
#include "engine/model/Event.h"

namespace tracklens {

/// Lends a detector's own modules to events that came with none, where it has tilted ones in a barrel: the errors of
/// their hits do not lie along φ and z. Events of other detectors are left alone. Any thread may use it.
class OwnModules {
public:
    /// A hit gets the module that its id names if it lies there, and else the nearest one. Hit::module is kept.
    void attachTo(Event& event);

private:
    FileCache<std::vector<Module>> m_layouts; ///< by detector
};

} // namespace tracklens
