#pragma once

#include "engine/analysis/debug/Excerpt.h"
#include "gui/model/SessionFile.h"

namespace tracklens::gui {

/// A selection with all that gave it, as plain values for another thread.
struct ReproducerRequest {
    Snapshot snapshot; ///< finished
    std::vector<ObjectRef> selection;
    Cuts cuts; ///< those of the snapshot
    MatchRule rule;
    Session session; ///< for its scene, views and layout
};

struct SavedReproducer {
    std::filesystem::path session;
    std::size_t hits = 0;
    std::size_t addedHits = 0; ///< beyond the selection's own
    std::string difference;    ///< the first thing that does not come back from the saved files; empty if all does
};

/// Fills a new or empty folder with the selection as a small event, a session that opens it, and a script that
/// reconstructs it; then reads those back and compares. Throws Error, and then leaves nothing behind.
SavedReproducer saveReproducer(const std::filesystem::path& folder, const ReproducerRequest& request,
                               const std::stop_token& stop = {});

} // namespace tracklens::gui
