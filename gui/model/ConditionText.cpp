#include "gui/model/ConditionText.h"

#include "gui/model/Text.h"

namespace tracklens::gui {

QString sourceText(Source source, const AppState& state) {
    if (source == Source::File)
        return state.events().isTemporary() ? "generated" : "from file";
    return toQString(sourceName(source));
}

QString sourceHelp(Source source, const AppState& state) {
    switch (source) {
    case Source::Given:
        return "You gave it, here or on the command line";
    case Source::File:
        return state.events().isTemporary() ? "The event was generated with it" : "The event's files state it";
    case Source::Measured:
        return "It was measured from the sample's first events";
    default:
        return "Nothing states it, so the usual value is taken";
    }
}

QString unitText(double cmPerUnit) {
    for (const auto& [cm, name] : {std::pair(1e-4, "µm"), {0.1, "mm"}, {1.0, "cm"}, {100.0, "m"}}) {
        if (qFuzzyCompare(cm, cmPerUnit))
            return name;
    }
    return QString::number(cmPerUnit) + " cm";
}

QString findingTitle(FindingKind kind) {
    switch (kind) {
    case FindingKind::BeamSpot:
        return "The beam is elsewhere";
    case FindingKind::Field:
        return "The field does not fit the truth";
    case FindingKind::NoBending:
        return "The tracks do not bend";
    case FindingKind::MomentumUnit:
        return "The momenta seem to be in another unit";
    case FindingKind::VertexUnit:
        return "The true vertices seem to be in another unit";
    case FindingKind::HitErrors:
        return "The hits' errors seem wrong";
    case FindingKind::ClusterLengths:
        return "The cluster lengths seem wrong";
    case FindingKind::Truth:
        return "The truth does not line up with the hits";
    case FindingKind::Detector:
        return "The hits fit a known detector";
    case FindingKind::Preset:
        return "The cuts do not suit this detector";
    case FindingKind::Occupancy:
        return "The preset is for emptier events";
    case FindingKind::Layer:
        return "A layer stands out";
    case FindingKind::Selector:
        return "The selector was trained on other events";
    }
    return {};
}

QString mendText(const Mend& mend) {
    if (!mend.detector.empty())
        return "Read as " + toQString(mend.detector);
    if (!mend.columns.empty())
        return "Read them so";
    if (mend.fieldTesla)
        return "Use " + significantText(*mend.fieldTesla, 6) + " T";
    if (mend.beamSpot)
        return "Move the beam spot";
    if (!mend.preset.empty())
        return "Use " + toQString(mend.preset);
    return mend.masks.empty() ? "Change the cuts" : mend.masks[0].kind == MaskKind::Shift ? "Shift it back" : "Mask it";
}

} // namespace tracklens::gui
