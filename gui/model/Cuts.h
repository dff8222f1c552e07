#pragma once

#include "engine/cli/options/CommonOptions.h"
#include "engine/conditions/Findings.h"

#include <QString>

namespace tracklens::gui {

/// What one step of undo restores.
struct Cuts {
    Settings settings;
    QString presetName; ///< a bundled preset's name, or a file
    Parameters preset;  ///< its values, against which changes are marked
    std::vector<Mask> masks = {};
    Source fieldSource = Source::Assumed;
    Source beamSpotSource = Source::Assumed;

    bool operator==(const Cuts&) const = default;
};

/// Such as "cms-best" or "tuned.toml, 2 cuts changed".
QString cutsName(const Cuts& cuts);

/// With the field and the beam spot of the surveyed sample, except where they are given.
Cuts settled(Cuts cuts, const Survey& survey);

/// With the values of a bundled preset or a file, in place of all parameters. Throws Error.
Cuts withPreset(Cuts cuts, const std::string& nameOrFile, const Detector& detector);

/// With the mend's field, beam spot, preset, values and masks. Throws Error.
Cuts mended(Cuts cuts, const Mend& mend, const Detector& detector);

/// With the cuts, conditions and masks that the command line gives. Throws Error.
Cuts withOptions(Cuts cuts, const CommonOptions& options, const Detector& detector);

/// Takes a baseline along from one sample to another: a condition that it shared with `from` becomes that of `to`.
Settings carriedOver(Settings baseline, const Settings& from, const Settings& to);

} // namespace tracklens::gui
