#include "gui/model/Cuts.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/PresetFile.h"
#include "gui/model/ChangeText.h"
#include "gui/model/Text.h"
#include "gui/model/UnsavedWork.h"

#include <QFileInfo>

namespace tracklens::gui {

QString cutsName(const Cuts& cuts) {
    const QString preset = cuts.presetName.isEmpty() ? "defaults" : QFileInfo(cuts.presetName).fileName();
    const auto changed = std::ranges::count_if(differingParameters(cuts.preset, cuts.settings.parameters),
                                               [](auto* spec) { return spec->shape != ParameterShape::Learned; });
    QStringList parts{preset};
    if (changed > 0)
        parts << QString("%1 %2 changed").arg(changed).arg(changed == 1 ? "cut" : "cuts");
    if (hasOtherSelector(cuts.preset, cuts.settings.parameters))
        parts << "with its own selector";
    const auto shifts = std::ranges::count(cuts.masks, MaskKind::Shift, &Mask::kind);
    if (shifts < std::ssize(cuts.masks))
        parts << "with masks";
    if (shifts > 0)
        parts << "with a shift";
    return parts.join(", ");
}

Cuts settled(Cuts cuts, const Survey& survey) {
    Settings& settings = cuts.settings;
    const Conditions conditions = settleConditions(survey, valueIf(cuts.fieldSource == Source::Given, settings.field),
                                                   valueIf(cuts.beamSpotSource == Source::Given, settings.beamSpot));
    settings.field = conditions.field.value;
    settings.beamSpot = conditions.beamSpot.value;
    cuts.fieldSource = conditions.field.source;
    cuts.beamSpotSource = conditions.beamSpot.source;
    return cuts;
}

Cuts withPreset(Cuts cuts, const std::string& nameOrFile, const Detector& detector) {
    cuts.presetName = toQString(nameOrFile);
    cuts.settings.parameters = cuts.preset = loadPreset(nameOrFile, detector);
    validate(cuts.preset, detector);
    return cuts;
}

Cuts mended(Cuts cuts, const Mend& mend, const Detector& detector) {
    if (mend.fieldTesla) {
        cuts.settings.field = Field::alongZ(*mend.fieldTesla);
        cuts.fieldSource = Source::Given;
    }
    if (mend.beamSpot) {
        cuts.settings.beamSpot = *mend.beamSpot;
        cuts.beamSpotSource = Source::Given;
    }
    if (!mend.preset.empty())
        cuts = withPreset(cuts, mend.preset, detector);
    for (const std::string& assignment : mend.assignments)
        applyAssignment(cuts.settings.parameters, assignment);
    for (const Mask& mask : mend.masks) {
        if (mask.kind == MaskKind::Shift || std::ranges::count(cuts.masks, mask) == 0) // shifts add up
            cuts.masks.push_back(mask);
    }
    validate(cuts.masks, detector);
    return cuts;
}

Cuts withOptions(Cuts cuts, const CommonOptions& options, const Detector& detector) {
    if (options.field) {
        cuts.settings.field = *options.field;
        cuts.fieldSource = Source::Given;
    }
    if (!options.reading.masks.empty())
        cuts.masks = options.reading.masks;
    cuts = mended(cuts,
                  {.beamSpot = options.givenBeamSpot(), .preset = options.preset, .assignments = options.assignments},
                  detector);
    validate(cuts.settings.parameters, detector);
    return cuts;
}

Settings carriedOver(Settings baseline, const Settings& from, const Settings& to) {
    if (baseline.field == from.field)
        baseline.field = to.field;
    if (baseline.beamSpot == from.beamSpot)
        baseline.beamSpot = to.beamSpot;
    return baseline;
}

} // namespace tracklens::gui
