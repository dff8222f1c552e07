#pragma once

#include "engine/simulation/GeneratorSettings.h"
#include "gui/model/ViewState.h"

#include <QJsonObject>

namespace tracklens::gui {

inline constexpr std::string_view sessionExtension = ".tracklens";

/// All that brings a piece of work back.
struct Session {
    std::vector<std::filesystem::path> inputs = {};
    std::string eventName = {};
    ReadOptions reading = {};
    QJsonObject cuts = {}; ///< see storeCuts(); they can be checked only once the detector is known
    SceneOptions scene = {};
    Framing framing = {};
    std::vector<Anchor> selection = {};
    QJsonObject layout = {}; ///< see SessionState::capturing
    QJsonObject trials = {}; ///< the results of the Scan and Tuner tabs, by the tab's name

    // No file holds these.
    std::optional<Loaded> loaded = {}; ///< the events and cuts themselves
    WorkParts unsaved = {};
    GeneratorSettings generator = {};
    bool isTruthHidden = false;

    /// Adds to the object under `key`, which others may add to as well.
    void addToLayout(const QString& key, const QJsonObject& values) {
        QVariantMap merged = layout.value(key).toObject().toVariantMap();
        merged.insert(values.toVariantMap());
        layout[key] = QJsonObject::fromVariantMap(merged);
    }
};

/// Whole or not at all. Throws Error.
void saveSession(const std::filesystem::path& file, const Session& session);

/// Throws Error, naming the file and the cause. An input is looked for beside the session, as it lay when that was
/// saved, and then at its full path; it may exist in neither place. A detector, preset or field map that lay in the
/// session's folder moves with it.
Session loadSession(const std::filesystem::path& file);

QJsonObject storeParameters(const Parameters& parameters);
/// Throws Error.
Parameters restoreParameters(const QJsonObject& stored, const Detector& detector);

QJsonObject storeCuts(const Cuts& cuts);
/// Reads the field map, if there is one. Throws Error.
Cuts restoreCuts(const QJsonObject& stored, const Detector& detector);

/// The part of that which no preset holds: the beam spot, the field and the masks. Restoring leaves what is not
/// stored as it is, and throws Error.
QJsonObject storeConditions(const Settings& settings, const std::vector<Mask>& masks);
void restoreConditions(const QJsonObject& stored, const Detector& detector, Settings& settings,
                       std::vector<Mask>& masks);

/// The --field-units under which the map's file gives this map; empty if it needs none. Throws Error.
std::string_view unitOfFieldMap(const FieldMap& map);

} // namespace tracklens::gui
