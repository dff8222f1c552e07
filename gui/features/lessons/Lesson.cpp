#include "gui/features/lessons/Lesson.h"

#include "engine/config/ParameterAccess.h"
#include "engine/io/DetectorFile.h"
#include "engine/io/GeneratorFile.h"
#include "engine/io/Samples.h"
#include "engine/io/text/Numbers.h"
#include "engine/io/text/Toml.h"

#include <QRegularExpression>

namespace tracklens::gui {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

constexpr int formatVersion = 2;
constexpr std::size_t mostSteps = 200;
constexpr std::size_t longestText = 1500; // bytes

TomlValue parseFile(const fs::path& file) {
    return parseVersionedToml(readText({file}, limits::tomlBytes), file.string(), formatVersion, 1);
}

/// Gives an Error of `action` the place of `value`.
auto atLineOf(const TomlValue& value, const auto& action) {
    try {
        return action();
    } catch (const Error& error) {
        value.fail(printable(error.what()));
    }
}

std::size_t indexAmong(const TomlValue& value, const Names& names) {
    const auto found = std::ranges::find(names, value.asText());
    if (found == names.end())
        value.fail(value.key, " must be one of ", joined(names), ", not ", excerpt(value.text));
    return found - names.begin();
}

unsigned bitsAmong(const TomlValue& list, const Names& names) {
    unsigned bits = 0;
    for (const TomlValue& element : list.asArray())
        bits |= bit(indexAmong(element, names));
    return bits;
}

QString textOf(const TomlValue& value) {
    if (value.asText().size() > longestText)
        value.fail(value.key, " is longer than the limit of ", longestText, " bytes");
    return toQString(printable(value.text)).simplified();
}

/// As --set takes it.
std::string cutText(const TomlValue& value) {
    if (value.kind == TomlValue::Kind::Bool)
        return value.number != 0 ? "true" : "false";
    if (value.kind != TomlValue::Kind::Array)
        return exactText(value.asNumber(-1e18, 1e18));
    Names elements;
    for (const TomlValue& element : value.children)
        elements.push_back(exactText(element.asNumber(-1e18, 1e18)));
    return "[" + joined(elements) + "]";
}

void applyCuts(const TomlValue& table, const std::string& prefix, Parameters& parameters) {
    if (table.kind != TomlValue::Kind::Table)
        table.fail("cuts must be a table, such as { z0Cut = 10 }");
    for (const TomlValue& value : table.children) {
        if (value.kind == TomlValue::Kind::Table)
            applyCuts(value, prefix + value.key + ".", parameters);
        else
            atLineOf(value, [&, text = cutText(value)] { setParameter(parameters, prefix + value.key, text); });
    }
}

StepCondition conditionOf(const TomlValue& value) {
    static const std::pair<QString, bool (*)(double, double)> comparisons[]{
        {"<=", [](double a, double b) { return a <= b; }}, {">=", [](double a, double b) { return a >= b; }},
        {"<", [](double a, double b) { return a < b; }},   {">", [](double a, double b) { return a > b; }},
        {"=", [](double a, double b) { return a == b; }},  {"!=", [](double a, double b) { return a != b; }}};
    static const QRegularExpression form(R"(^([\w.-]+) ?(<=|>=|!=|<|>|=) ?([^ =]+)$)");
    const QRegularExpressionMatch parts = form.match(textOf(value));
    if (!parts.hasMatch())
        value.fail(excerpt(value.text), " is not a condition, such as \"cells < 1000\"");
    StepCondition condition{atLineOf(value, [&] { return findMeasure(parts.captured(1).toStdString()); })};
    for (const auto& [sign, compare] : comparisons) {
        if (sign == parts.captured(2))
            condition.compare = compare;
    }
    const Names& names = condition.measure.valueNames;
    const std::string word = parts.captured(3).toStdString();
    const auto named = std::ranges::find(names, word);
    condition.value = named != names.end() ? static_cast<double>(named - names.begin())
                      : names.empty()      ? parseReal(word).value_or(NAN)
                                           : NAN;
    if (!std::isfinite(condition.value))
        value.fail(excerpt(word), names.empty() ? " is not a number" : " is not one of " + joined(names));
    return condition;
}

class LessonReader {
public:
    LessonReader(const fs::path& file, const Model& model, Shell& shell) : m_folder(fs::absolute(file).parent_path()) {
        for (const ColourMode& mode : model.scene.colourModes())
            m_colours.push_back(mode.id);
        for (const QString& id : shell.panels().tabIds())
            m_tabs.push_back(id.toStdString());
    }

    Lesson read(const TomlValue& root) {
        root.allowOnly({"version", "title", "detector", "step"});
        Lesson lesson{textOf(root.at("title")), loadDetector("cms-phase1"), {}};
        if (const TomlValue* detector = root.find("detector"))
            lesson.detector = atLineOf(*detector, [name = located(*detector)] { return loadDetector(name); });
        m_detector = lesson.detector;
        m_stage.generator.realModules = root.at("version").number > 1; // version 1 was written for generic ones
        m_stage.cuts.settings = defaultSettings(*m_detector);
        atLineOf(root, [&] { usePreset(m_detector->defaultPreset); });
        const TomlValue& steps = root.at("step");
        if (steps.asArray().empty() || steps.children.size() > mostSteps)
            steps.fail("a lesson has from 1 to ", mostSteps, " steps");
        for (const TomlValue& step : steps.children)
            lesson.steps.push_back(readStep(step));
        return lesson;
    }

private:
    /// A file beside the lesson, or else a bundled name.
    std::string located(const TomlValue& value) const {
        const fs::path beside = m_folder / value.asText();
        std::error_code ignored;
        return fs::is_regular_file(beside, ignored) ? beside.string() : value.text;
    }

    void usePreset(const std::string& name) { m_stage.cuts = withPreset(m_stage.cuts, name, *m_detector); }

    static QString proseOf(const TomlValue& value) {
        QString text = textOf(value);
        for (const std::string& name : measuresNamedIn(text))
            atLineOf(value, [&] { return findMeasure(name); });
        return text;
    }

    LessonStep readStep(const TomlValue& table) {
        table.allowOnly({"title", "text",   "task", "until",   "done",   "focus", "select", "generator", "event",
                         "field", "preset", "cuts", "views",   "camera", "zoom",  "centre", "show",      "colour",
                         "truth", "panels", "tab",  "fitPage", "draw",   "minPt", "ranks"});
        LessonStep step;
        step.title = textOf(table.at("title"));
        step.text = proseOf(table.at("text"));
        if (table.find("task") || table.find("until") || table.find("done")) {
            step.task = proseOf(table.at("task"));
            for (const TomlValue& condition : table.at("until").asArray()) {
                step.until.push_back(conditionOf(condition));
                step.asksForNumber |= step.until.back().measure.isAnswer;
            }
            if (step.until.empty())
                table.at("until").fail("until needs at least one condition");
        }
        if (const TomlValue* done = table.find("done"))
            step.done = proseOf(*done);
        if (const TomlValue* focus = table.find("focus")) {
            step.focus = textOf(*focus);
            if (step.focus != "field" && !step.focus.startsWith("cut.") && !step.focus.startsWith("generator."))
                focus->fail("focus must be field, cut.KEY or generator.KEY");
            atLineOf(*focus, [&] { return findMeasure(focus->text); });
        }
        if (const TomlValue* select = table.find("select"))
            step.selectsTrack = indexAmong(*select, {"nothing", "track"}) == 1;
        if (const TomlValue* draw = table.find("draw")) {
            draw->allowOnly({"cut", "from", "to"});
            const TomlValue& cut = draw->at("cut");
            const ParameterSpec* spec = atLineOf(cut, [name = cut.asText()] { return &findParameter(name); });
            if (spec->shape != ParameterShape::Scalar || spec->type == ParameterType::Bool)
                cut.fail("only a cut of one number can be drawn");
            const double from = draw->at("from").asNumber(-1e9, 1e9);
            step.drawn = {spec, noIndex, from, draw->at("to").asNumber(from, 1e9)};
        }
        readEventAndCuts(table);
        readPicture(table);
        readPanels(table);
        step.stage = m_stage;
        return step;
    }

    void readEventAndCuts(const TomlValue& table) {
        if (const TomlValue* generator = table.find("generator")) {
            applyGeneratorTable(*generator, m_stage.generator);
            m_stage.event.reset();
        }
        if (const TomlValue* event = table.find("event")) {
            if (table.find("generator"))
                event->fail("a step has either an event or a generator");
            m_stage.event =
                atLineOf(*event, [file = m_folder / event->asText()] { return findEvents({file}).front(); });
        }
        if (const TomlValue* field = table.find("field")) {
            m_stage.cuts.settings.field = Field::alongZ(field->asNumber(-limits::fieldTesla, limits::fieldTesla));
            m_stage.cuts.fieldSource = Source::Given;
        }
        if (const TomlValue* preset = table.find("preset"))
            atLineOf(*preset, [&, name = located(*preset)] { usePreset(name); });
        if (const TomlValue* cuts = table.find("cuts")) {
            applyCuts(*cuts, "", m_stage.cuts.settings.parameters);
            atLineOf(*cuts, [&] { validate(m_stage.cuts.settings.parameters, *m_detector); });
        }
    }

    void readPicture(const TomlValue& table) {
        if (const TomlValue* views = table.find("views")) {
            m_stage.views = bitsAmong(*views, {viewNames.begin(), viewNames.end()});
            if (m_stage.views == 0)
                views->fail("views needs at least one view");
        }
        if (const TomlValue* camera = table.find("camera"))
            m_stage.camera = static_cast<CameraPreset>(indexAmong(*camera, {"overview", "side", "top", "beam"}));
        if (const TomlValue* zoom = table.find("zoom"))
            m_stage.zoom = zoom->asNumber(0.1, 1e4);
        if (const TomlValue* centre = table.find("centre")) {
            if (centre->asArray().size() != 3)
                centre->fail("centre must be [x, y, z]");
            const auto cm = [&](int axis) {
                return static_cast<float>(centre->children[axis].asNumber(-limits::lengthCm, limits::lengthCm));
            };
            m_stage.centre = {cm(0), cm(1), cm(2)};
        }
        if (const TomlValue* minPt = table.find("minPt"))
            m_stage.scene.minPt = minPt->asNumber(0, 1e4);
        if (const TomlValue* ranks = table.find("ranks"))
            m_stage.scene.ranks = ranks->asBool();
        if (const TomlValue* colour = table.find("colour"))
            m_stage.scene.colourMode = m_colours[indexAmong(*colour, m_colours)];
        if (const TomlValue* truth = table.find("truth"))
            m_stage.truth = truth->asBool();
        if (const TomlValue* show = table.find("show")) {
            SceneOptions& scene = m_stage.scene;
            bool allCells = false;
            const unsigned bits =
                bitsAmong(*show, {"hits", "cells", "all-cells", "links", "ntuplets", "tracks", "vertices", "lost"});
            for (int i = 0; bool* shown : {&scene.hits, &scene.cells, &allCells, &scene.links, &scene.ntuplets,
                                           &scene.tracks, &scene.vertices, &m_stage.lostParticles})
                *shown = bits & bit(i++);
            scene.cells |= allCells;
            scene.cellStates = allCells ? ~0U : SceneOptions().cellStates;
        }
    }

    void readPanels(const TomlValue& table) {
        if (const TomlValue* panels = table.find("panels")) {
            bitsAmong(*panels, {"cuts", "generator", "scene", "inspector"});
            m_stage.panels.clear();
            for (const TomlValue& panel : panels->children)
                m_stage.panels << toQString(panel.text);
        }
        if (const TomlValue* tab = table.find("tab"))
            m_stage.tab = indexAmong(*tab, m_tabs) == 0 ? QString() : toQString(tab->text);
        if (const TomlValue* page = table.find("fitPage"))
            m_stage.fitPage = static_cast<FitPage>(indexAmong(*page, {"riemann", "line", "kinks"}));
    }

    fs::path m_folder;
    Names m_colours;
    Names m_tabs{"none"};
    std::shared_ptr<const Detector> m_detector;
    LessonStage m_stage;
};

} // namespace

Lesson loadLesson(const fs::path& file, const Model& model, Shell& shell) {
    return LessonReader(file, model, shell).read(parseFile(file));
}

std::vector<BundledLesson> bundledLessons() {
    std::vector<BundledLesson> lessons;
    for (const fs::directory_entry& entry : fs::directory_iterator(findResource("lessons"))) {
        if (hasExtension(entry.path(), ".toml"))
            lessons.push_back({textOf(parseFile(entry.path()).at("title")), entry.path()});
    }
    std::ranges::sort(lessons, {}, &BundledLesson::file);
    return lessons;
}

} // namespace tracklens::gui
