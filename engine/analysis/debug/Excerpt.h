#pragma once

// A few hits of an event as an event of their own, in which some of its tracks, vertices or losses come back.

#include "engine/analysis/explain/Explainer.h"

#include <stop_token>

namespace tracklens {

/// What is to come back, as indices into the whole event and its result.
struct ExcerptSubject {
    std::vector<Index> tracks = {};   ///< with the same hits, fit, quality and verdict
    std::vector<Index> vertices = {}; ///< with the same numbers
    std::vector<Index> cells = {};    ///< in the same state
    /// The hits of each particle: lost at the same stage for the same cause, or found as the same track.
    std::vector<std::vector<Index>> particles = {};
    std::vector<Index> hits = {}; ///< others that are only to be there
};

struct Excerpt {
    std::shared_ptr<const Event> event;
    std::size_t addedHits = 0; ///< beyond the subject's own
};

/// These hits under their ids and masks, with their particles and the frames of their modules. Hits of layers that
/// are not reconstructed are left out.
std::shared_ptr<const Event> excerptOf(const Event& event, std::vector<Index> hits);

/// The subject's hits, with as few rounds of their rivals, neighbours and vertices as make it come back; those alone
/// if nothing does. Throws as Pipeline::run() does.
Excerpt findExcerpt(const Explainer& whole, const ExcerptSubject& subject, const std::stop_token& stop = {});

/// Reconstructs an excerpt, and names the first part of the subject that does not come back; empty if all does.
std::string firstUnreproduced(const Explainer& whole, const ExcerptSubject& subject,
                              const std::shared_ptr<const Event>& excerpt, const Settings& settings,
                              const std::stop_token& stop = {});

} // namespace tracklens
