#pragma once

#include "engine/analysis/PreparedTruth.h"
#include "engine/cli/Command.h"

namespace tracklens {

/// What every command that compares with truth takes, beyond the events: the selection and the rule for a match.
struct TruthArguments : EventArguments {
    TruthSelection selection;

    void addWithTruthTo(CLI::App& app);
};

} // namespace tracklens
