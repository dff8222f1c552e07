#pragma once

#include "engine/analysis/PreparedTruth.h"
#include "engine/cli/Command.h"
#include "engine/io/TracksFile.h"

namespace tracklens {

/// What every command that compares with truth takes, beyond the events: the selection and the rule for a match.
struct TruthArguments : EventArguments {
    TruthSelection selection;

    std::string tracks;

    void addWithTruthTo(CLI::App& app);
    void addTracksTo(CLI::App& app);
    /// Null without --tracks. Throws Error.
    std::unique_ptr<TrackFiles> trackFiles(const std::vector<EventSource>& sources) const;
};

} // namespace tracklens
