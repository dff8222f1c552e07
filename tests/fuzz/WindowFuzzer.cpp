// The readers above engine/io. They need the whole window to be built, so they have a program of their own.

#include "engine/analysis/tables/Filter.h"
#include "engine/analysis/tables/ObjectTables.h"
#include "engine/io/DetectorFile.h"
#include "engine/tuning/SearchFile.h"
#include "gui/features/lessons/Lesson.h"
#include "gui/shell/MainWindow.h"
#include "tests/fuzz/Fuzzing.h"

#include <QApplication>

#include <sanitizer/lsan_interface.h>

namespace tracklens::fuzz {
namespace {

using namespace gui;

/// Lessons and sessions name other files, which could then be anywhere.
bool leavesItsFolder(const std::string& text) {
    return text.find('/') != std::string::npos || text.find("..") != std::string::npos ||
           text.find("\\u") != std::string::npos || text.find("\\U") != std::string::npos;
}

/// It knows the names of tabs and colours. It is never shown, and never ends.
MainWindow& window() {
    static int count = 3;
    static const char* words[] = {"WindowFuzzer", "-platform", "offscreen"};
    static MainWindow* const made = [] {
        const __lsan::ScopedDisabler keptOnPurpose;
        new QApplication(count, const_cast<char**>(words));
        return new MainWindow;
    }();
    return *made;
}

void fuzzLesson(const std::string& text) {
    if (leavesItsFolder(text))
        return;
    const Lesson lesson = loadLesson(fileWith(text), window().model(), window().shell());
    require(!lesson.steps.empty());
    for (const LessonStep& step : lesson.steps) {
        insist([&] { withMeasures(step.text + step.task + step.done, nullptr); });
        require(step.stage.views != 0 && std::ranges::all_of(step.until, [](const StepCondition& condition) {
                    return condition.compare && condition.measure.value && std::isfinite(condition.value);
                }));
    }
}

void fuzzSession(const std::string& text) {
    if (leavesItsFolder(text))
        return;
    const std::filesystem::path& file = fileWith(text);
    const Session session = loadSession(file);
    const Detector& detector = *bundledDetectors().front();
    const Cuts cuts = restoreCuts(session.cuts, detector);
    insist([&] { require(restoreCuts(storeCuts(cuts), detector).settings.parameters == cuts.settings.parameters); });
    saveSession(file, session);
    insist([&] { require(loadSession(file).cuts == session.cuts); });
}

void fuzzSearch(const std::string& text) {
    const Detector& detector = *bundledDetectors().front();
    const std::string saved = formatSearch(parseSearch(text, "search", detector), detector);
    insist([&] { require(formatSearch(parseSearch(saved, "saved", detector), detector) == saved); });
}

void fuzzFilter(const std::string& text) {
    static const DataTable table = [] {
        DataTable made{{0, 1, 2}};
        made.addNumbers("pt_gev", "pT", 2, [](Index row) { return row == 1 ? NAN : 2.F * static_cast<float>(row); });
        made.addFlags("found", "Found", [](Index row) { return row % 2; });
        made.addTexts("cause", "Cause", [](Index row) { return std::string(row, 'a'); });
        made.addIds("particle_id", "Particle", [](Index row) { return std::optional(~std::uint64_t{0} - row); });
        return made;
    }();
    const Filter filter(text);
    attempt([&] { filter.check(*emptyTable(TableKind::Tracks)); });
    require(filter.rowsOf(table).size() == table.rowCount());
}

} // namespace
} // namespace tracklens::fuzz

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace tracklens::fuzz;
    static const Readers readers{
        {"lesson", fuzzLesson}, {"session", fuzzSession}, {"search", fuzzSearch}, {"filter", fuzzFilter}};
    return feed(readers, data, size);
}
