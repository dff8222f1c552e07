#pragma once

#include "engine/tuning/Scan.h"

#include <QJsonObject>

namespace tracklens::gui {

/// A scan in a session: its cuts, their values, and what was measured.
QJsonObject storeScan(const Scan& scan);
/// `start` holds the cuts that the scan began with. Throws Error.
Scan restoreScan(const QJsonObject& stored, const Parameters& start, const Detector& detector);

} // namespace tracklens::gui
