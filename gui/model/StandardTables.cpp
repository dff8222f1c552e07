#include "gui/model/ObjectNames.h"
#include "gui/model/TableSpec.h"
#include "gui/model/Text.h"

namespace tracklens::gui {
namespace {

double indexOrNothing(Index index) {
    return index == noIndex ? NAN : static_cast<double>(index);
}

double rowNumber(const Snapshot&, Index row) {
    return row;
}

auto ofTrack(double (*value)(const Track&)) {
    return [value](const Snapshot& snapshot, Index row) { return value(snapshot.result->tracks[row]); };
}

auto ofFit(float (*value)(const TrackFit&)) {
    return [value](const Snapshot& snapshot, Index row) {
        const TrackFit& fit = snapshot.result->tracks[row].fit;
        return fit.valid() ? value(fit) : NAN;
    };
}

template <class Number>
auto ofVertex(Number Vertex::* member, int offset = 0) {
    return [=](const Snapshot& snapshot, Index row) { return double(snapshot.result->vertices[row].*member) + offset; };
}

auto ofHit(float (*value)(const Hit&)) {
    return [value](const Snapshot& snapshot, Index row) { return value(snapshot.event->hits[row]); };
}

TableSpec vertexTable() {
    return {.id = "vertices",
            .title = "Vertices",
            .kind = ObjectKind::Vertex,
            .rowCount = [](const Snapshot& snapshot) { return snapshot.result->vertices.size(); },
            .columns = {{"vertex", "Vertex", 0, rowNumber},
                        {"sum_pt2", "Σ pT² (GeV²)", 1, ofVertex(&Vertex::sumPt2)},
                        {"tracks", "Tracks", 0, ofVertex(&Vertex::ndof, 1)},
                        {"z_cm", "z (cm)", 4, ofVertex(&Vertex::z)},
                        {"sigma_z_cm", "σz (cm)", 4, ofVertex(&Vertex::sigmaZ)},
                        {"chi2", "χ²", 1, ofVertex(&Vertex::chi2)},
                        {"ndof", "ndof", 0, ofVertex(&Vertex::ndof)}},
            .example = "tracks > 10  |z| < 5"};
}

TableSpec hitTable() {
    const auto layerName = [](const Snapshot& snapshot, Index row) { return layerOfHit(*snapshot.event, row); };
    return {
        .id = "hits",
        .title = "Hits",
        .kind = ObjectKind::Hit,
        .rowCount = [](const Snapshot& snapshot) { return snapshot.event->hits.size(); },
        .columns = {{"hit_id",
                     "Hit",
                     0,
                     [](const Snapshot& snapshot, Index row) { return double(snapshot.event->hitIds[row]); },
                     {},
                     [](const Snapshot& snapshot, Index row) { return QString::number(snapshot.event->hitIds[row]); }},
                    {"layer", "Layer", 0, ofHit([](const Hit& hit) { return float(hit.layer); }), {}, layerName},
                    {"module", "Module", 0,
                     [](const Snapshot& snapshot, Index row) {
                         return indexOrNothing(snapshot.event->hits[row].module);
                     }},
                    {"x_cm", "x (cm)", 4, ofHit([](const Hit& hit) { return hit.position.x; })},
                    {"y_cm", "y (cm)", 4, ofHit([](const Hit& hit) { return hit.position.y; })},
                    {"z_cm", "z (cm)", 4, ofHit([](const Hit& hit) { return hit.position.z; })},
                    {"r_cm", "r (cm)", 4,
                     ofHit([](const Hit& hit) { return std::hypot(hit.position.x, hit.position.y); })},
                    {"phi", "φ", 4, ofHit([](const Hit& hit) { return std::atan2(hit.position.y, hit.position.x); })},
                    {"sigma_u_cm", "σu (cm)", 4, ofHit([](const Hit& hit) { return hit.sigmaU; })},
                    {"sigma_v_cm", "σv (cm)", 4, ofHit([](const Hit& hit) { return hit.sigmaV; })}},
        .example = "r < 5  |z| > 10, or a layer's name"};
}

TableSpec counterTableSpec() {
    QStringList names;
    QStringList helps;
    for (const CounterSpec& counter : counterTable) {
        names << toQString(counter.name);
        helps << toQString(counter.help);
    }
    const auto count = [](const Snapshot& snapshot, Index row) {
        const bool filled = snapshot.settings.parameters.quality.doStats;
        return filled ? double(snapshot.result->counters.*counterTable[row].member) : NAN;
    };
    return {.id = "counters",
            .title = "Counters",
            .rowCount = [](const Snapshot&) { return counterTable.size(); },
            .columns = {{"counter", "Counter", 0, rowNumber, names},
                        {"value", "Value", 0, count},
                        {"meaning", "Meaning", 0, rowNumber, helps}},
            .example = "cells"};
}

} // namespace

TableSpec trackTable() {
    QStringList qualities;
    for (const Quality quality : allQualities)
        qualities << toQString(qualityName(quality));
    return {"tracks",
            "Tracks",
            ObjectKind::Track,
            [](const Snapshot& snapshot) { return snapshot.result->tracks.size(); },
            {{"track", "Track", 0, rowNumber},
             {"vertex", "Vertex", 0, ofTrack([](const Track& track) { return indexOrNothing(track.vertex); })},
             {"quality", "Quality", 0, ofTrack([](const Track& track) { return double(track.quality); }), qualities},
             {"charge", "q", 0, ofFit([](const TrackFit& fit) { return float(fit.helix.charge()); })},
             {"pt_gev", "pT (GeV)", 3, ofFit([](const TrackFit& fit) { return fit.helix.pt(); })},
             {"eta", "η", 3, ofFit([](const TrackFit& fit) { return fit.helix.eta(); })},
             {"phi", "φ", 3, ofFit([](const TrackFit& fit) { return fit.helix.phi; })},
             {"tip_cm", "TIP (cm)", 4, ofFit([](const TrackFit& fit) { return fit.helix.tip; })},
             {"zip_cm", "ZIP (cm)", 4, ofFit([](const TrackFit& fit) { return fit.helix.zip; })},
             {"chi2_ndof", "χ²/ndof", 2, ofFit([](const TrackFit& fit) { return fit.chi2; })},
             {"hits", "Hits", 0, ofTrack([](const Track& track) { return double(track.hitCount); })}},
            "quality = highPurity",
            1,
            "pt > 2  |eta| < 1  quality >= tight"};
}

std::vector<TableSpec> standardTables() {
    return {trackTable(), vertexTable(), hitTable(), counterTableSpec()};
}

} // namespace tracklens::gui
