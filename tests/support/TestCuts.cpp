#include "tests/support/TestCuts.h"

#include "engine/io/DetectorFile.h"
#include "engine/io/PresetFile.h"
#include "engine/io/text/Strings.h"
#include "engine/model/Error.h"

#include <QRegularExpression>

namespace tracklens::test {

const Detector& cms() {
    return *loadDetector("cms-phase1");
}

Parameters withAssignments(Parameters parameters, const std::vector<std::string>& assignments) {
    for (const std::string& assignment : assignments)
        applyAssignment(parameters, assignment);
    return parameters;
}

Settings cmsSettings(const std::vector<std::string>& assignments) {
    Settings settings = defaultSettings(cms());
    settings.parameters = withAssignments(settings.parameters, assignments);
    return settings;
}

Settings presetSettings(const std::string& preset, const std::vector<std::string>& assignments,
                        const Detector& detector) {
    Settings settings = defaultSettings(detector);
    settings.parameters = withAssignments(loadPreset(preset, detector), assignments);
    return settings;
}

QString differences(const Parameters& a, const Parameters& b) {
    std::vector<std::string> keys;
    for (const ParameterSpec* spec : differingParameters(a, b))
        keys.emplace_back(spec->key);
    return QString::fromStdString(joined(keys));
}

Index pairNamed(const Detector& detector, const std::string& name) {
    for (Index pair = 0; pair < detector.pairs.size(); ++pair) {
        if (pairName(detector, pair) == name)
            return pair;
    }
    throw Error("there is no pair " + name);
}

std::string withoutComments(const std::string& text) {
    return QString::fromStdString(text).remove(QRegularExpression("#.*")).toStdString();
}

} // namespace tracklens::test
