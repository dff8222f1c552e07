#include "gui/features/tuning/StoredScan.h"

#include "gui/model/JsonValues.h"

namespace tracklens::gui {

/// For toJson() and fromJson().
void visit(Measurement& measurement, const auto& field) {
    constexpr double most = 1e15;
    Score& score = measurement.score;
    field("events", score.events, 0, most);
    field("particles", score.particles, 0, most);
    field("particlesFound", score.particlesFound, 0, most);
    field("tracks", score.tracks, 0, most);
    field("fakes", score.fakes, 0, most);
    field("duplicates", score.duplicates, 0, most);
    field("collisions", score.collisions, 0, most);
    field("collisionsFound", score.collisionsFound, 0, most);
    field("vertices", score.vertices, 0, most);
    field("fakeVertices", score.fakeVertices, 0, most);
    field("leadingRight", score.leadingRight, 0, most);
    field("milliseconds", measurement.milliseconds, 0, most);
    field("failure", measurement.failure);
}

QJsonObject storeScan(const Scan& scan) {
    QJsonArray cuts;
    for (const VariedCut& cut : scan.cuts)
        cuts << toQString(cut.text());
    QJsonArray points;
    for (const ScanPoint& point : scan.points)
        points << (point.measurement ? toJson(*point.measurement) : QJsonValue());
    return {{"cuts", cuts}, {"values", toJson(scan.axes)}, {"points", points}};
}

Scan restoreScan(const QJsonObject& stored, const Parameters& start, const Detector& detector) {
    Scan scan;
    std::vector<std::string> texts;
    fromJson(stored["cuts"], "cuts", texts);
    for (const std::string& text : texts)
        std::ranges::copy(parseVariedCuts(text, start, detector), std::back_inserter(scan.cuts));
    validate(scan.cuts);
    fromJson(stored["values"], "values", scan.axes);
    const QJsonArray points = stored["points"].toArray();
    const auto isAxis = [](const CutValues& axis) { return axis.size() > 1 && std::ranges::is_sorted(axis); };
    if (scan.cuts.size() > 2 || scan.axes.size() != scan.cuts.size() || !std::ranges::all_of(scan.axes, isAxis) ||
        std::cmp_not_equal(points.size(), scan.axes[0].size() * (scan.axes.size() == 2 ? scan.axes[1].size() : 1)))
        throw Error("the cuts, values and points do not belong together");
    for (const QJsonValue measured : points) {
        ScanPoint point;
        std::size_t place = scan.points.size(); // the first cut changes fastest
        for (const CutValues& axis : scan.axes) {
            point.values.push_back(axis[place % axis.size()]);
            place /= axis.size();
        }
        if (!measured.isNull()) {
            fromJson(measured, "points", point.measurement.emplace());
            ++scan.measured;
        }
        scan.points.push_back(std::move(point));
    }
    return scan;
}

} // namespace tracklens::gui
