#pragma once

#include "engine/config/Parameters.h"
#include "engine/model/Result.h"

#include <functional>

namespace tracklens {

/// The results of one event that were used last, by their settings. It keeps about 64 MiB of them, and at least one.
class RecentResults {
public:
    explicit RecentResults(std::size_t mostKept) : m_mostKept(mostKept) {}

    /// Calls `run`, which must not give null, unless the result is still known.
    std::shared_ptr<const Result> get(const Settings& settings,
                                      const std::function<std::shared_ptr<const Result>()>& run);
    void clear() { m_results.clear(); }

private:
    std::size_t m_mostKept;
    std::vector<std::pair<Settings, std::shared_ptr<const Result>>> m_results; ///< the latest last
};

} // namespace tracklens
