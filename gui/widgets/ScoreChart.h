#pragma once

#include "render/Snapshot.h"

#include <QString>

namespace tracklens::gui {

/// Rich text: a track's score, and a bar for each of the features that raised or lowered it most. Empty if the track
/// is noIndex or has no score.
QString scoreChart(const Snapshot& snapshot, Index track, const QString& heading);

} // namespace tracklens::gui
