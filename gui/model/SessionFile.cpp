#include "gui/model/SessionFile.h"

#include "engine/analysis/tables/Filter.h"
#include "engine/analysis/tables/ObjectTables.h"
#include "engine/io/OutputFile.h"
#include "gui/model/JsonValues.h"

#include <QJsonDocument>

namespace tracklens::gui {
namespace {

namespace fs = std::filesystem;

constexpr auto formatName = "tracklens-session";
constexpr int formatVersion = 3;

/// The oldest version that holds its events, cuts and results, so that older programs open what they can.
int versionFor(const Session& session) {
    const QJsonValue analysis = session.layout["analysis"];
    const auto hasLaterMask = [](const QJsonValue& masks) {
        return std::ranges::any_of(masks.toVariant().toStringList(), [](const QString& text) {
            return parseMask(text.toStdString()).kind > MaskKind::Layer;
        });
    };
    if (!session.trials.isEmpty() || !session.reading.columns.empty() || !session.reading.collections.empty() ||
        analysis["tracksPath"].isString() || hasLaterMask(session.cuts["masks"]) ||
        hasLaterMask(analysis["baselineConditions"]["masks"]))
        return 3;
    return session.cuts.contains("masks") ? 2 : 1;
}

/// Files that lay in the folder where the session was saved are taken from the one where it is now.
QJsonObject withMovedFiles(QJsonObject json, const QString& before, const fs::path& now) {
    for (auto entry = json.begin(); entry != json.end(); ++entry) {
        const QString name = entry->toString();
        if (entry->isObject()) {
            *entry = withMovedFiles(entry->toObject(), before, now);
        } else if (QStringList{"detector", "presetName", "map", "tracksPath"}.contains(entry.key()) &&
                   name.startsWith(before + '/')) {
            const fs::path moved = now / toPath(name.mid(before.size() + 1));
            if (std::error_code ignored; fs::exists(moved, ignored))
                *entry = toQString(moved.string());
        }
    }
    return json;
}

Session parseSession(const QJsonObject& json, const fs::path& folder) {
    if (json["format"] != formatName)
        throw Error("this is not a TrackLens session");
    const int version = json["version"].toInt();
    if (version < 1 || version > formatVersion)
        throw Error("this session has version " + std::to_string(version) +
                    ", and this TrackLens reads versions 1 to " + std::to_string(formatVersion) +
                    (version > formatVersion ? "; it needs a newer TrackLens" : ""));
    Session session;
    for (const auto& input : json["inputs"].toArray()) {
        const fs::path beside = folder / toPath(input.toObject()["relative"].toString());
        std::error_code ignored;
        session.inputs.push_back(fs::exists(beside, ignored) ? beside : toPath(input.toObject()["path"].toString()));
    }
    if (session.inputs.empty())
        throw Error("the session names no event");
    fromJson(json["event"], "event", session.eventName);
    fromJson(json["detector"], "detector", session.reading.detector);
    if (json.contains("cmPerUnit"))
        fromJson(json["cmPerUnit"], "cmPerUnit", session.reading.cmPerUnit.emplace(), 1e-9);
    if (json.contains("nominalField"))
        fromJson(json["nominalField"], "nominalField", session.reading.fieldTesla.emplace());
    fromJson(json["columns"], "columns", session.reading.columns);
    fromJson(json["collections"], "collections", session.reading.collections);
    session.cuts = json["cuts"].toObject();
    // A session that does not say otherwise shows everything.
    session.scene = showingAll();
    session.scene.detector.otherLayers = true;
    fromJson(json["scene"], "scene", session.scene);
    Filter(session.scene.filter).check(*emptyTable(session.scene.filterTable));
    session.framing.views = 0;
    for (std::size_t view = 0; view < allViews.size(); ++view) {
        const QJsonValue stored = json["views"][toQString(viewNames[view])];
        fromJson(stored["camera"], "camera", session.framing.cameras[view]);
        session.framing.views |= stored["shown"].toBool() ? bit(view) : 0;
    }
    fromJson(json["selection"], "selection", session.selection);
    session.layout = json["layout"].toObject();
    session.framing.tabsShown = session.layout.value("tabsShown").toBool(true);
    fromJson(session.layout.value("workspace"), "workspace", session.framing.workspace, 0, 1);
    fromJson(session.layout.value("smallView"), "smallView", session.framing.smallView, 0, allViews.size() - 1);
    session.trials = json["trials"].toObject();
    return session;
}

} // namespace

void saveSession(const fs::path& file, const Session& session) {
    const fs::path folder = fs::absolute(file).lexically_normal().parent_path();
    QJsonArray inputs;
    for (const fs::path& input : session.inputs) {
        const fs::path relative = input.lexically_relative(folder);
        inputs << QJsonObject{{"path", toQString(input.string())}, {"relative", toQString(relative.string())}};
    }
    QJsonObject views;
    for (std::size_t view = 0; view < allViews.size(); ++view)
        views[toQString(viewNames[view])] = QJsonObject{{"shown", (session.framing.views & bit(view)) != 0},
                                                        {"camera", toJson(session.framing.cameras[view])}};
    QJsonObject layout = session.layout;
    layout["tabsShown"] = session.framing.tabsShown;
    layout["workspace"] = toJson(session.framing.workspace);
    layout["smallView"] = toJson(session.framing.smallView);
    QJsonObject json{{"format", formatName},
                     {"version", versionFor(session)},
                     {"folder", toQString(folder.string())},
                     {"inputs", inputs},
                     {"event", toJson(session.eventName)},
                     {"detector", locatable(session.reading.detector)},
                     {"cuts", session.cuts},
                     {"scene", toJson(session.scene)},
                     {"views", views},
                     {"selection", toJson(session.selection)},
                     {"layout", layout}};
    if (!session.trials.isEmpty())
        json["trials"] = session.trials;
    if (!session.reading.columns.empty())
        json["columns"] = toJson(session.reading.columns);
    if (!session.reading.collections.empty())
        json["collections"] = toJson(session.reading.collections);
    if (session.reading.cmPerUnit)
        json["cmPerUnit"] = *session.reading.cmPerUnit;
    if (session.reading.fieldTesla)
        json["nominalField"] = *session.reading.fieldTesla;
    writeFileAtomically(file, QJsonDocument(json).toJson().toStdString());
}

Session loadSession(const fs::path& file) {
    const QByteArray text = QByteArray::fromStdString(readText({file}));
    QJsonParseError problem;
    const QJsonDocument document = QJsonDocument::fromJson(text, &problem);
    if (problem.error != QJsonParseError::NoError)
        throw Error(file.string() + ":" + std::to_string(text.left(problem.offset).count('\n') + 1) +
                    ": this session is damaged: " + problem.errorString().toStdString());
    try {
        const fs::path folder = fs::absolute(file).lexically_normal().parent_path();
        const QJsonValue before = document["folder"];
        return parseSession(before.isString() ? withMovedFiles(document.object(), before.toString(), folder)
                                              : document.object(),
                            folder);
    } catch (const Error& error) {
        throw Error(file.string() + ": " + error.what());
    }
}

} // namespace tracklens::gui
