#include "engine/analysis/explain/RecentResults.h"

#include <algorithm>

namespace tracklens {
namespace {

std::size_t bytesOf(const Result& result) {
    return (result.graph ? result.graph->cells.size() * sizeof(Cell) : 0) + result.tracks.size() * sizeof(Track) +
           (result.trackHits.size() + result.trackCells.size()) * sizeof(Index);
}

} // namespace

std::shared_ptr<const Result> RecentResults::get(const Settings& settings,
                                                 const std::function<std::shared_ptr<const Result>()>& run) {
    constexpr std::size_t mostBytes = 64 << 20;
    const auto known = std::ranges::find_if(m_results, [&](const auto& entry) { return entry.first == settings; });
    if (known != m_results.end())
        std::rotate(known, known + 1, m_results.end());
    else
        m_results.emplace_back(settings, run());
    const std::size_t fitting = mostBytes / (bytesOf(*m_results.back().second) + 1);
    while (m_results.size() > std::max<std::size_t>(std::min(fitting, m_mostKept), 1))
        m_results.erase(m_results.begin());
    return m_results.back().second;
}

} // namespace tracklens
