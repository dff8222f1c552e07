#include "engine/io/event/PixelsFile.h"

#include <algorithm>
#include <cmath>

namespace tracklens {
namespace {

/// A cluster's first and last pixel column along v, with their charges.
struct Extent {
    Index first = noIndex;
    Index last = 0;
    double firstCharge = 0;
    double lastCharge = 0;

    void add(Index column, double charge) {
        if (column <= first)
            firstCharge = charge + (column == first ? firstCharge : 0);
        if (column >= last)
            lastCharge = charge + (column == last ? lastCharge : 0);
        first = std::min(first, column);
        last = std::max(last, column);
    }

    /// Y = 8n − ⌊8 · |Q_f − Q_l| / (Q_f + Q_l)⌋, at most 1023.
    std::int16_t eighths() const {
        const double sum = firstCharge + lastCharge;
        const double imbalance = sum > 0 ? std::floor(8 * std::fabs(firstCharge - lastCharge) / sum) : 0;
        return static_cast<std::int16_t>(std::min(8 * (last - first + 1.) - imbalance, 1023.));
    }
};

} // namespace

void applyPixels(std::string_view text, const std::string& origin, HitTable& hits, const std::vector<Module>* modules,
                 const TableOptions& options) {
    Table table(text, origin, {{"hit_id"}, {"ch1"}}, options);
    const Column hitId = table.require({"hit_id"});
    const Column column = table.require({"ch1"});
    const auto charge = table.find({"value"});
    std::vector<Extent> extents(hits.hits.size());
    while (table.next()) {
        // Rows of other hits are left from a selection of the hits.
        if (const auto hit = hits.indexOf(table.integer(hitId)))
            extents[*hit].add(table.index(column), charge ? std::max(table.real(*charge), 0.) : 1);
    }
    for (std::size_t i = 0; i < extents.size(); ++i) {
        const Extent& extent = extents[i];
        Hit& hit = hits.hits[i];
        if (extent.first == noIndex)
            continue;
        const Module* module = modules && hit.frame != noIndex ? &(*modules)[hit.frame] : nullptr;
        const bool atFarEdge = module && module->pitchV > 0 && extent.last + 1.5 >= 2 * module->halfV / module->pitchV;
        hit.sizeY = static_cast<std::int16_t>(extent.first == 0 || atFarEdge ? -extent.eighths() : extent.eighths());
    }
}

} // namespace tracklens
